rule tabulate_breakeven:
    """Set the break-even point against the number of features."""
    input:
        layout.SUMMARY,
        changed=changed("tabulate_breakeven", layout.BREAKEVEN),
    output:
        layout.BREAKEVEN,
    log:
        log_of(layout.BREAKEVEN),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory_by_input(0),
        runtime=minutes,
    params:
        settings=settings_for("tabulate_breakeven"),
    script:
        "../scripts/tabulate_breakeven.py"


rule list_best_words:
    """List each class's three best words, and the break-even that they reach alone."""
    input:
        unpack(files.best_words_sources),
        splits=files.first_splits,
        folds=layout.FOLDS,
        changed=changed("list_best_words", layout.BEST_WORDS),
    output:
        layout.BEST_WORDS,
    log:
        log_of(layout.BEST_WORDS),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory.tables,
        runtime=minutes,
    params:
        settings=settings_for("list_best_words"),
    script:
        "../scripts/list_best_words.py"


rule list_clusters:
    """List each cluster's most frequent words and main class, in the first fold."""
    input:
        unpack(files.feature_sources),
        features=fill(layout.FEATURES, fold=0),
        split=fill(layout.SPLIT, fold=0),
        changed=changed("list_clusters", layout.CLUSTERS),
    output:
        layout.CLUSTERS,
    log:
        log_of(layout.CLUSTERS),
    wildcard_constraints:
        representation=plan.names(lambda r: r.kind == "ib"),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory_by_input(3),
        runtime=minutes,
    params:
        settings=settings_for("list_clusters"),
    script:
        "../scripts/list_clusters.py"
