rule tabulate_breakeven:
    """Set the break-even point against the number of features."""
    input:
        "results/{study}/summary.csv",
    output:
        "results/{study}/breakeven_by_features.csv",
    log:
        "results/{study}/logs/breakeven_by_features.log",
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory(0),
        runtime=minutes,
    params:
        settings=settings_for("tabulate_breakeven"),
    script:
        "../scripts/tabulate_breakeven.py"


rule list_best_words:
    """List each class's three best words, and the break-even that they reach alone."""
    input:
        unpack(files.best_words_sources),
        splits=files.splits,
    output:
        "results/{study}/best_words.csv",
    log:
        "results/{study}/logs/best_words.log",
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory(1),
        runtime=minutes,
    params:
        settings=settings_for("list_best_words"),
    script:
        "../scripts/list_best_words.py"


rule list_clusters:
    """List each cluster's most frequent words and main class, in the first fold."""
    input:
        unpack(files.feature_sources),
        features="results/{study}/fold-0/features/{representation}.npz",
        split="results/{study}/fold-0/split.npz",
    output:
        "results/{study}/clusters/{representation}.csv",
    log:
        "results/{study}/logs/clusters/{representation}.log",
    wildcard_constraints:
        representation=plan.names(lambda r: r.kind == "ib"),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory(3),
        runtime=minutes,
    params:
        settings=settings_for("list_clusters"),
    script:
        "../scripts/list_clusters.py"
