rule tokenize_documents:
    """Split into words, drop stop words and short documents, and stem."""
    input:
        corpus=files.corpus,
        prebuild=files.prebuild_corpus,
    output:
        "results/{study}/tokens.parquet",
    log:
        "results/{study}/logs/tokens.log",
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory(25),
        runtime=minutes,
    params:
        settings=settings_for("tokenize_documents"),
    script:
        "../scripts/tokenize_documents.py"


rule count_terms:
    """Tabulate what preprocessing removed, as in Table 6.1 of the thesis."""
    input:
        "results/{study}/tokens.parquet",
    output:
        "results/{study}/preprocessing.csv",
    log:
        "results/{study}/logs/preprocessing.log",
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory(0),
        runtime=minutes,
    params:
        settings=settings_for("count_terms"),
    script:
        "../scripts/count_terms.py"


rule make_folds:
    """Deal the labelled documents into stratified folds."""
    input:
        "results/{study}/tokens.parquet",
    output:
        "results/{study}/folds.parquet",
    log:
        "results/{study}/logs/folds.log",
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory(25),
        runtime=minutes,
    params:
        settings=settings_for("make_folds"),
    script:
        "../scripts/make_folds.py"


rule check_study:
    """Refuse a study that would not fit in memory, before anything is fitted."""
    input:
        "results/{study}/folds.parquet",
    output:
        "results/{study}/checked.txt",
    log:
        "results/{study}/logs/checked.log",
    priority: 100
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory(20),
        runtime=minutes,
    params:
        settings=settings_for("check_study"),
    script:
        "../scripts/check_study.py"


rule split_fold:
    """Set out one fold's training part, inner folds and test part."""
    input:
        "results/{study}/folds.parquet",
    output:
        "results/{study}/fold-{fold}/split.npz",
    log:
        "results/{study}/logs/fold-{fold}/split.log",
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory(20),
        runtime=minutes,
    params:
        settings=settings_for("split_fold"),
    script:
        "../scripts/split_fold.py"
