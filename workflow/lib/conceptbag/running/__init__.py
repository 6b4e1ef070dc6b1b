"""What goes on around a run of Snakemake: locks, warm jobs, progress and the last words."""
