rule weight_words:
    """Fit one fold's vocabulary and idf, and weight its documents."""
    input:
        tokens="results/{study}/tokens.parquet",
        split="results/{study}/fold-{fold}/split.npz",
    output:
        "results/{study}/fold-{fold}/{bag}.npz",
    log:
        "results/{study}/logs/fold-{fold}/{bag}.log",
    wildcard_constraints:
        bag=plan.names(by="bag_name"),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory(40),
        runtime=minutes,
    params:
        settings=settings_for("weight_words"),
    script:
        "../scripts/weight_words.py"


rule build_concepts:
    """Collect the contexts that each term occurs in."""
    input:
        files.bag_of_concepts,
    output:
        "results/{study}/fold-{fold}/concepts/{concepts}.npz",
    log:
        "results/{study}/logs/fold-{fold}/concepts/{concepts}.log",
    wildcard_constraints:
        concepts=plan.names(lambda r: r.kind == "boc", by="concepts_name"),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory(4, 300),
        runtime=minutes,
    params:
        settings=settings_for("build_concepts"),
    script:
        "../scripts/build_concepts.py"


rule keep_unreduced:
    """Take the words or the concepts as features, all of them."""
    input:
        unpack(files.feature_sources),
        split="results/{study}/fold-{fold}/split.npz",
    output:
        "results/{study}/fold-{fold}/features/{representation}.npz",
    log:
        "results/{study}/logs/fold-{fold}/features/{representation}.log",
    wildcard_constraints:
        representation=plan.names(lambda r: r.kind in ("bow", "boc") and r.reduce == "none"),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=dense_memory,
        runtime=minutes,
    params:
        settings=settings_for("keep_unreduced"),
    script:
        "../scripts/keep_unreduced.py"


rule cluster_words:
    """Cluster the words by their classes, with the information bottleneck."""
    input:
        unpack(files.feature_sources),
        split="results/{study}/fold-{fold}/split.npz",
    output:
        "results/{study}/fold-{fold}/features/{representation}.npz",
    log:
        "results/{study}/logs/fold-{fold}/features/{representation}.log",
    wildcard_constraints:
        representation=plan.names(lambda r: r.kind == "ib"),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory(4),
        runtime=minutes,
    params:
        settings=settings_for("cluster_words"),
    script:
        "../scripts/cluster_words.py"
