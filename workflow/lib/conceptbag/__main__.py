from conceptbag.cli.main import main

main()
