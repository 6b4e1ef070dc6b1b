# Snakemake reads this by itself in a checkout, and `conceptbag run` passes it.
# In a checkout these keys override a --profile, so cores and resources get their defaults in
# running/hooks.py.

# Snakemake's default solves an integer program for each job, which takes longer than many jobs.
scheduler: conceptbag
# What a killed run left unfinished is made again without asking.
rerun-incomplete: true
# A result's recipe covers its settings, source and libraries, and knows a comment from a change.
rerun-triggers: [mtime]
