# Snakemake reads this by itself in a checkout, and `conceptbag run` passes it.
__use_yte__: true
__definitions__:
  - import psutil

# Jobs declare their memory, and together they stay within what the machine has.
resources:
  mem_mb: ?int(0.85 * psutil.virtual_memory().total / 1e6)
  downloads: 1  # NCBI limits the requests a second
# The default scheduler solves an integer program for each job, which takes longer than many jobs.
scheduler: greedy
# It also works out the resources of every waiting job anew each time, unless told to look at a few.
scheduler-subsample: ?2 * psutil.cpu_count() + 4
# What a killed run left unfinished is made again without asking.
rerun-incomplete: true
cores: all
