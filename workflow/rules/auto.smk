rule evaluate_auto:
    """Fit the automatic model on one fold's training part, and score its test part."""
    input:
        corpus=files.corpus,
        tokens="results/{study}/tokens.parquet",
        embeddings=files.auto_embeddings,
        split="results/{study}/fold-{fold}/split.npz",
    output:
        "results/{study}/fold-{fold}/models/auto/auto.npz",
    log:
        "results/{study}/logs/fold-{fold}/models/auto/auto.log",
    conda:
        "../envs/conceptbag.yaml"
    threads: threads_by_size
    resources:
        mem_mb=memory(35, 600),
        runtime=minutes,
    params:
        settings=settings_for("evaluate_auto"),
    script:
        "../scripts/evaluate_auto.py"


rule train_auto:
    """Fit the automatic model on all labelled documents, and save it."""
    input:
        corpus=files.corpus,
        tokens="results/{study}/tokens.parquet",
        embeddings=files.auto_embeddings,
        split="results/{study}/fold-all/split.npz",
    output:
        directory("results/{study}/model"),
    log:
        "results/{study}/logs/model.log",
    conda:
        "../envs/conceptbag.yaml"
    threads: threads_by_size
    resources:
        mem_mb=memory(35, 600),
        runtime=minutes,
    params:
        settings=settings_for("train_auto"),
    script:
        "../scripts/train_auto.py"


rule export_candidate:
    """Save one candidate, fitted on all labelled documents, as a model."""
    input:
        tokens="results/{study}/tokens.parquet",
        bow=files.exported_bag,
        split="results/{study}/fold-all/split.npz",
        features="results/{study}/fold-all/features/{representation}.npz",
        models="results/{study}/fold-all/models/{representation}/{learner}.npz",
    output:
        directory("results/{study}/export/{representation}/{learner}"),
    log:
        "results/{study}/logs/export/{representation}/{learner}.log",
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory(3),
        runtime=minutes,
    params:
        settings=settings_for("export_candidate"),
    script:
        "../scripts/export_candidate.py"
