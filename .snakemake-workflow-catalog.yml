usage:
  mandatory-flags:
    desc: Install the package first, with `pip install ".[example]"` in a checkout. No flag is needed.
  software-stack-deployment:
    conda: true
  report: true
