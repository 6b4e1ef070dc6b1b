AUTO_MODELS = fill(layout.MODELS, representation="auto", learner="auto")
AUTO_FIT = fill(AUTO_MODELS, fold=layout.ALL)


rule evaluate_auto:
    """Fit the automatic model on one fold's training part, and score its test part."""
    input:
        corpus=files.corpus,
        prebuild=files.prebuild_corpus,
        tokens=layout.TOKENS,
        embeddings=files.auto_embeddings,
        vocabulary=files.models_vocabulary,
        split=layout.SPLIT,
        chosen=layout.CHOSEN_PREPROCESSING,
        changed=changed("fit_auto", AUTO_MODELS),
    output:
        AUTO_MODELS,
    log:
        log_of(AUTO_MODELS),
    wildcard_constraints:
        fold=r"\d+",
    conda:
        "../envs/conceptbag.yaml"
    threads: threads_by_size
    resources:
        mem_mb=memory.auto,
        runtime=minutes,
    params:
        settings=settings_for("fit_auto"),
    script:
        "../scripts/fit_auto.py"


rule train_auto:
    """Fit the automatic model on all labelled documents, as on any fold."""
    input:
        corpus=files.corpus,
        prebuild=files.prebuild_corpus,
        tokens=layout.TOKENS,
        embeddings=files.auto_embeddings,
        vocabulary=files.models_vocabulary,
        split=fill(layout.SPLIT, fold=layout.ALL),
        chosen=layout.CHOSEN_PREPROCESSING,
        changed=changed("fit_auto", AUTO_FIT),
    output:
        AUTO_FIT,
    log:
        log_of(AUTO_FIT),
    conda:
        "../envs/conceptbag.yaml"
    threads: threads_by_size
    resources:
        mem_mb=memory.auto,
        runtime=minutes,
    params:
        settings=settings_for("fit_auto"),
    script:
        "../scripts/fit_auto.py"


rule save_auto:
    """Save the automatic model. The one before it stays in place while it is fitted."""
    input:
        AUTO_FIT,
        changed=changed("save_auto", layout.MODEL),
    output:
        directory(layout.MODEL),
    log:
        log_of(layout.MODEL),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory_by_input(3),
        runtime=minutes,
        foreign_files=replaceable(workflow, layout.MODEL, layout.is_model_file),
    params:
        settings=settings_for("save_auto"),
    script:
        "../scripts/save_auto.py"


rule export_candidate:
    """Save one candidate, fitted on all labelled documents, as a model."""
    input:
        corpus=files.corpus,
        prebuild=files.prebuild_corpus,
        tokens=layout.TOKENS,
        bow=files.exported_bag,
        embeddings=files.exported_embeddings,
        vocabulary=files.models_vocabulary,
        split=fill(layout.SPLIT, fold=layout.ALL),
        features=fill(layout.FEATURES, fold=layout.ALL),
        models=fill(layout.MODELS, fold=layout.ALL),
        changed=changed("export_candidate", layout.EXPORT),
    output:
        directory(layout.EXPORT),
    log:
        log_of(layout.EXPORT),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory_by_input(3),
        runtime=minutes,
        foreign_files=replaceable(workflow, layout.EXPORT, layout.is_model_file),
    params:
        settings=settings_for("export_candidate"),
    script:
        "../scripts/export_candidate.py"
