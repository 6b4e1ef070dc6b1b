# snakemake --workflow-profile profiles/slurm, or conceptbag run CONFIG --workflow-profile slurm
# Name an account or partition with: --default-resources slurm_account=NAME slurm_partition=NAME
executor: slurm
jobs: 100
cores: 8  # the most that one submission asks for
latency-wait: 60
max-jobs-per-timespan: 10/1s
rerun-incomplete: true
scheduler: greedy
resources:
  downloads: 1

# Most jobs take a second or two, so many go into one submission.
groups:
  read_corpus: prepare
  tokenize_documents: prepare
  make_folds: prepare
  count_terms: prepare
  check_study: prepare
  split_fold: represent
  weight_words: represent
  build_concepts: represent
  keep_unreduced: represent
  project_features: represent
  rank_features: represent
  select_features: represent
  cluster_words: represent
  gather_embeddings: represent
  fit_models: learn
  tune_on_test: learn
  score_study: tabulate
  collect_predictions: tabulate
  collect_tuning: tabulate
  collect_costs: tabulate
group-components:
  learn: 16
  tabulate: 4
