# Snakemake reads this by itself in a checkout, and `conceptbag run` passes it.
__use_yte__: true
__definitions__:
  - import argparse, os, psutil, yte
  - from snakemake.cli import get_profile_dir
  # Snakemake lets this file override a --profile, so it leaves out the keys that one has.
  - |
    def users_keys():
        parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
        parser.add_argument("--profile", action="append")
        names = parser.parse_known_args()[0].profile or [os.getenv("SNAKEMAKE_PROFILE")]
        files = [found[1] for name in names if name and (found := get_profile_dir(name))]
        own = [file.read_text() for file in files if "users_keys" not in file.read_text()]
        return {key for text in own for key in yte.process_yaml(text, require_use_yte=True) or ()}
  - taken = users_keys()

# The default scheduler solves an integer program for each job, which takes longer than many jobs.
?if "scheduler" not in taken:
  scheduler: greedy
# It also works out the resources of every waiting job anew each time, unless told to look at a few.
?if not taken & {"scheduler-subsample", "jobs", "executor"}:
  scheduler-subsample: ?2 * psutil.cpu_count() + 4
# What a killed run left unfinished is made again without asking.
?if not taken & {"rerun-incomplete", "ignore-incomplete"}:
  rerun-incomplete: true
# A result's recipe covers its settings, source and libraries, and knows a comment from a change.
?if "rerun-triggers" not in taken:
  rerun-triggers: [mtime]
?if not taken & {"cores", "jobs"}:
  cores: all
