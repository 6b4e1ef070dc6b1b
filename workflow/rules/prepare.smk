rule make_folds:
    """Deal the labelled documents into stratified folds, keeping related texts together."""
    input:
        unpack(recipes.inputs("make_folds")),
        unpack(files(corpora=layout.CORPUS)),
        tokens=layout.TOKENS,
    output:
        layout.FOLDS,
    log:
        log_of(layout.FOLDS),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory_by_input(25),
        runtime=minutes,
    params:
        recipe=recipes.declare(
            "make_folds", "evaluation.split", "evaluation.folds", "evaluation.keep_related", "seed"
        ),
        # Every fit waits for this job. The limit is not in the recipe, so a change reruns nothing.
        class_limit=lambda wildcards: plan.class_limit(wildcards.study),
        has_names=lambda wildcards: bool(plan.source_of(wildcards.study).vocabulary),
    script:
        "../scripts/make_folds.py"


rule check_study:
    """Refuse a study that would not fit in memory, before anything is fitted."""
    input:
        unpack(recipes.inputs("check_study")),
        folds=layout.FOLDS,
    output:
        layout.CHECKED,
    log:
        log_of(layout.CHECKED),
    priority: 100
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory_by_input(20),
        runtime=minutes,
    params:
        recipe=recipes.declare("check_study", "representations", "learners"),
    script:
        "../scripts/check_study.py"


rule take_training_part:
    """Set out all that may be learned from in one fold, with its inner folds."""
    input:
        unpack(recipes.inputs("take_training_part")),
        unpack(files(corpora=layout.CORPUS)),
        unpack(files(test_texts=layout.TEST_TEXTS)),
        tokens=layout.TOKENS,
        chosen=layout.CHOSEN_PREPROCESSING,
        folds=layout.FOLDS,
    output:
        layout.TRAINING,
    log:
        log_of(layout.TRAINING),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory_by_input(12),
        runtime=minutes,
    params:
        recipe=recipes.declare("take_training_part", uses.splitting, "preprocessing", "fit_on"),
    script:
        "../scripts/take_training_part.py"


rule take_test_part:
    """Set aside one fold's test documents."""
    input:
        unpack(recipes.inputs("take_test_part")),
        unpack(files(corpora=layout.CORPUS)),
        tokens=layout.TOKENS,
        folds=layout.FOLDS,
    output:
        layout.TEST,
    log:
        log_of(layout.TEST),
    wildcard_constraints:
        fold=r"\d+",
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory_by_input(12),
        runtime=minutes,
    params:
        recipe=recipes.declare("take_test_part", uses.splitting),
    script:
        "../scripts/take_test_part.py"
