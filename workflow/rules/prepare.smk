rule tokenize_documents:
    """Recognise the language, split into words, drop stop words, and stem."""
    input:
        corpus=files.corpus,
        prebuild=files.prebuild_corpus,
        changed=changed("tokenize_documents", layout.TOKENS),
    output:
        tokens=layout.TOKENS,
        chosen=layout.CHOSEN_PREPROCESSING,
    log:
        log_of(layout.TOKENS),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory_by_input(25),
        runtime=minutes,
    params:
        settings=settings_for("tokenize_documents"),
    script:
        "../scripts/tokenize_documents.py"


rule count_terms:
    """Tabulate what preprocessing removed, as in Table 6.1 of the thesis."""
    input:
        tokens=layout.TOKENS,
        chosen=layout.CHOSEN_PREPROCESSING,
        changed=changed("count_terms", layout.PREPROCESSING),
    output:
        layout.PREPROCESSING,
    log:
        log_of(layout.PREPROCESSING),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory_by_input(0),
        runtime=minutes,
    params:
        settings=settings_for("count_terms"),
    script:
        "../scripts/count_terms.py"


rule make_folds:
    """Deal the labelled documents into stratified folds, keeping related texts together."""
    input:
        tokens=layout.TOKENS,
        corpus=files.corpus,
        changed=changed("make_folds", layout.FOLDS),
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
        settings=settings_for("make_folds"),
        # Every fit waits for this job. Snakemake compares no dataclass, so a change reruns nothing.
        class_limit=lambda wildcards: plan.class_limit(wildcards.study),
    script:
        "../scripts/make_folds.py"


rule check_study:
    """Refuse a study that would not fit in memory, before anything is fitted."""
    input:
        layout.FOLDS,
        changed=changed("check_study", layout.CHECKED),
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
        settings=settings_for("check_study"),
    script:
        "../scripts/check_study.py"


rule split_fold:
    """Set out one fold's training part, inner folds and test part."""
    input:
        layout.FOLDS,
        changed=changed("split_fold", layout.SPLIT),
    output:
        layout.SPLIT,
    log:
        log_of(layout.SPLIT),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory_by_input(20),
        runtime=minutes,
    params:
        settings=settings_for("split_fold"),
    script:
        "../scripts/split_fold.py"
