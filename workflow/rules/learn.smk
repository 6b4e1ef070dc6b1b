rule fit_models:
    """Tune and fit a binary model for each class, and score the fold's test part."""
    input:
        features="results/{study}/fold-{fold}/features/{representation}.npz",
        split="results/{study}/fold-{fold}/split.npz",
    output:
        "results/{study}/fold-{fold}/models/{representation}/{learner}.npz",
    log:
        "results/{study}/logs/fold-{fold}/models/{representation}/{learner}.log",
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=model_memory,
        runtime=minutes,
    params:
        settings=settings_for("fit_models"),
    script:
        "../scripts/fit_models.py"


rule tune_on_test:
    """The slides' unfair tuning on the test part: an upper bound, which yields no model."""
    input:
        features="results/{study}/fold-{fold}/features/{representation}.npz",
        split="results/{study}/fold-{fold}/split.npz",
    output:
        "results/{study}/fold-{fold}/upper-bounds/{representation}/{learner}.npz",
    log:
        "results/{study}/logs/fold-{fold}/upper-bounds/{representation}/{learner}.log",
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=model_memory,
        runtime=minutes,
    params:
        settings=settings_for("tune_on_test"),
    script:
        "../scripts/tune_on_test.py"
