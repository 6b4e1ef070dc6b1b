# snakemake --workflow-profile profiles/slurm, or conceptbag run CONFIG --workflow-profile slurm
# Name an account or partition with: --default-resources slurm_account=NAME slurm_partition=NAME
# It needs snakemake-executor-plugin-slurm 2.0.1 or later, which the extra `slurm` installs.
executor: slurm
jobs: 100
cores: 8  # the most that one job asks for
latency-wait: 60
max-jobs-per-timespan: 10/1s
rerun-incomplete: true
scheduler: conceptbag
rerun-triggers: [mtime]

# Most jobs take a second or two, so many go into one submission. A group holds one stage only: a
# job's memory comes from the size of its inputs, which must exist when it is submitted.
groups:
  take_training_part: split
  take_test_part: split
  take_training_vectors: words
  weight_words: words
  build_concepts: concepts
  rank_features: rank
  fit_representation: features
  fit_models: learn
  tune_on_test: learn
  score_models: score
  score_auto: score
  score_study: tabulate
  collect_predictions: tabulate
  collect_tuning: tabulate
group-components:
  split: 16
  words: 8
  concepts: 8
  rank: 8
  features: 8
  learn: 4
  score: 16
  tabulate: 4

# The executor runs a group's jobs in turn, but Snakemake would reserve cores, memory and time as if
# they ran side by side. So each takes the one turn that a submission has.
resources:
  turns: 1
set-resource-scopes:
  turns: local
set-resources:
  take_training_part: &in_turn
    turns: 1
  take_test_part: *in_turn
  take_training_vectors: *in_turn
  weight_words: *in_turn
  build_concepts: *in_turn
  rank_features: *in_turn
  fit_representation: *in_turn
  fit_models: *in_turn
  tune_on_test: *in_turn
  score_models: *in_turn
  score_auto: *in_turn
  score_study: *in_turn
  collect_predictions: *in_turn
  collect_tuning: *in_turn
