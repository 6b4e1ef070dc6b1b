rule weight_words:
    """Fit one fold's vocabulary and idf, and weight its documents."""
    input:
        tokens=layout.TOKENS,
        split=layout.SPLIT,
        chosen=layout.CHOSEN_PREPROCESSING,
        changed=changed("weight_words", layout.BAG),
    output:
        layout.BAG,
    log:
        log_of(layout.BAG),
    wildcard_constraints:
        bag=plan.names(by="bag_name"),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory.representing,
        runtime=minutes,
    params:
        settings=settings_for("weight_words"),
    script:
        "../scripts/weight_words.py"


rule build_concepts:
    """Collect the contexts that each term occurs in."""
    input:
        files.bag_of_concepts,
        split=layout.SPLIT,
        changed=changed("build_concepts", layout.CONCEPTS),
    output:
        layout.CONCEPTS,
    log:
        log_of(layout.CONCEPTS),
    wildcard_constraints:
        concepts=plan.names(lambda r: r.kind == "boc" and not r.is_pretrained, by="concepts_name"),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory.representing,
        runtime=minutes,
    params:
        settings=settings_for("build_concepts"),
    script:
        "../scripts/build_concepts.py"


rule keep_unreduced:
    """Take the words or the concepts as features, all of them."""
    input:
        unpack(files.feature_sources),
        split=layout.SPLIT,
        changed=changed("keep_unreduced", layout.FEATURES),
    output:
        layout.FEATURES,
    log:
        log_of(layout.FEATURES),
    wildcard_constraints:
        representation=plan.names(lambda r: r.kind in ("bow", "boc") and r.reduce == "none"),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory.representing,
        runtime=minutes,
    params:
        settings=settings_for("keep_unreduced"),
    script:
        "../scripts/keep_unreduced.py"


rule cluster_words:
    """Cluster the words by their classes, with the information bottleneck."""
    input:
        unpack(files.feature_sources),
        split=layout.SPLIT,
        changed=changed("cluster_words", layout.FEATURES),
    output:
        layout.FEATURES,
    log:
        log_of(layout.FEATURES),
    wildcard_constraints:
        representation=plan.names(lambda r: r.kind == "ib"),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory.representing,
        runtime=minutes,
    params:
        settings=settings_for("cluster_words"),
    script:
        "../scripts/cluster_words.py"
