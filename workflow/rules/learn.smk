rule fit_models:
    """Tune and fit a binary model for each class, or a label tree, and score the fold's test part."""
    input:
        features=layout.FEATURES,
        split=layout.SPLIT,
        changed=changed("fit_models", layout.MODELS),
    output:
        layout.MODELS,
    log:
        log_of(layout.MODELS),
    conda:
        "../envs/conceptbag.yaml"
    threads: learner_threads(plan)
    resources:
        mem_mb=memory.learning,
        runtime=minutes,
    params:
        settings=settings_for("fit_models"),
    script:
        "../scripts/fit_models.py"


rule tune_on_test:
    """The slides' unfair tuning on the test part: an upper bound, which yields no model."""
    input:
        features=layout.FEATURES,
        split=layout.SPLIT,
        changed=changed("tune_on_test", layout.UPPER_BOUND),
    output:
        layout.UPPER_BOUND,
    log:
        log_of(layout.UPPER_BOUND),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory.learning,
        runtime=minutes,
    params:
        settings=settings_for("tune_on_test"),
    script:
        "../scripts/tune_on_test.py"
