rule score_study:
    """Score every candidate by class, by fold and by training examples, and summarise."""
    input:
        models=files.models,
        splits=files.splits,
        folds=layout.FOLDS,
        tokens=layout.TOKENS,
        vocabulary=files.vocabulary,
        checked=layout.CHECKED,
        changed=changed("score_study", layout.SCORES),
    output:
        scores=layout.SCORES,
        folds=layout.FOLD_SCORES,
        summary=layout.SUMMARY,
        classes=layout.CLASSES,
        by_examples=layout.BY_EXAMPLES,
    log:
        log_of(layout.SCORES),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory.tables,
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
        folds=layout.FOLDS,
        changed=changed("collect_predictions", layout.PREDICTIONS),
    output:
        layout.PREDICTIONS,
    log:
        log_of(layout.PREDICTIONS),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory.tables,
        runtime=minutes,
    params:
        settings=settings_for("collect_predictions"),
    script:
        "../scripts/collect_predictions.py"


rule collect_tuning:
    """Gather the parameters that each search tried."""
    input:
        models=files.models,
        splits=files.splits,
        folds=layout.FOLDS,
        changed=changed("collect_tuning", layout.TUNING),
    output:
        layout.TUNING,
    log:
        log_of(layout.TUNING),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory_by_input(1, 300),
        runtime=minutes,
    params:
        settings=settings_for("collect_tuning"),
    script:
        "../scripts/collect_tuning.py"


rule list_warnings:
    """Say what a reader must know before trusting the scores."""
    input:
        folds=layout.FOLDS,
        summary=layout.SUMMARY,
        tuning=layout.TUNING,
        words=files.all_word_vectors,
        models=files.models,
        splits=files.splits,
        changed=changed("list_warnings", layout.WARNINGS),
    output:
        layout.WARNINGS,
    log:
        log_of(layout.WARNINGS),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory_by_input(100),
        runtime=minutes,
    params:
        settings=settings_for("list_warnings"),
    script:
        "../scripts/list_warnings.py"


rule collect_costs:
    """Gather the time and memory that each candidate took, from the logs."""
    input:
        files.models,
        changed=changed("collect_costs", layout.COSTS),
    output:
        layout.COSTS,
    log:
        log_of(layout.COSTS),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory_by_input(0),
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
        folds=layout.FOLDS,
        changed=changed("score_upper_bounds", layout.UPPER_BOUNDS),
    output:
        layout.UPPER_BOUNDS,
    log:
        log_of(layout.UPPER_BOUNDS),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory.tables,
        runtime=minutes,
    params:
        settings=settings_for("score_upper_bounds"),
    script:
        "../scripts/score_upper_bounds.py"
