rule score_study:
    """Score every candidate by class and by fold, and summarise."""
    input:
        models=files.models,
        splits=files.splits,
        folds="results/{study}/folds.parquet",
        tokens="results/{study}/tokens.parquet",
        checked="results/{study}/checked.txt",
    output:
        scores="results/{study}/scores.parquet",
        folds="results/{study}/fold_scores.csv",
        summary="results/{study}/summary.csv",
        classes="results/{study}/classes.csv",
    log:
        "results/{study}/logs/scores.log",
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory(1, 300),
        runtime=minutes,
    params:
        settings=settings_for("score_study"),
    script:
        "../scripts/score_study.py"


rule collect_predictions:
    """Gather each document's held-out scores."""
    input:
        models=files.models,
        splits=files.splits,
        folds="results/{study}/folds.parquet",
    output:
        "results/{study}/predictions.parquet",
    log:
        "results/{study}/logs/predictions.log",
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory(1, 300),
        runtime=minutes,
    params:
        settings=settings_for("collect_predictions"),
    script:
        "../scripts/collect_predictions.py"


rule collect_tuning:
    """Gather the parameters that each search tried."""
    input:
        models=files.models,
        folds="results/{study}/folds.parquet",
    output:
        "results/{study}/tuning.parquet",
    log:
        "results/{study}/logs/tuning.log",
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory(1, 300),
        runtime=minutes,
    params:
        settings=settings_for("collect_tuning"),
    script:
        "../scripts/collect_tuning.py"


rule collect_costs:
    """Gather the time and memory that each candidate took, from the logs."""
    input:
        files.models,
    output:
        "results/{study}/costs.csv",
    log:
        "results/{study}/logs/costs.log",
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory(0),
        runtime=minutes,
    params:
        settings=settings_for("collect_costs"),
    script:
        "../scripts/collect_costs.py"


rule score_upper_bounds:
    """Summarise the unfair tuning, in a table of its own."""
    input:
        models=files.upper_bounds,
        splits=files.splits,
    output:
        "results/{study}/upper_bounds.csv",
    log:
        "results/{study}/logs/upper_bounds.log",
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory(2),
        runtime=minutes,
    params:
        settings=settings_for("score_upper_bounds"),
    script:
        "../scripts/score_upper_bounds.py"
