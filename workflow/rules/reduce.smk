rule project_features:
    """Project words or concepts to k dimensions, at random or by LSI."""
    input:
        unpack(files.feature_sources),
        split=layout.SPLIT,
        changed=changed("project_features", layout.FEATURES),
    output:
        layout.FEATURES,
    log:
        log_of(layout.FEATURES),
    wildcard_constraints:
        representation=plan.names(lambda r: r.reduce in ("random", "lsi")),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory.representing,
        runtime=minutes,
    params:
        settings=settings_for("project_features"),
    script:
        "../scripts/project_features.py"


rule rank_features:
    """Rank the words or concepts for each class, once for every share kept."""
    input:
        unpack(files.ranking_sources),
        split=layout.SPLIT,
        changed=changed("rank_features", layout.RANKING),
    output:
        layout.RANKING,
    log:
        log_of(layout.RANKING),
    wildcard_constraints:
        ranking=plan.names(lambda r: r.selects, by="ranking_name"),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory.representing,
        runtime=minutes,
    params:
        settings=settings_for("rank_features"),
    script:
        "../scripts/rank_features.py"


rule select_features:
    """Keep the best features of a ranking."""
    input:
        unpack(files.feature_sources),
        split=layout.SPLIT,
        changed=changed("select_features", layout.FEATURES),
    output:
        layout.FEATURES,
    log:
        log_of(layout.FEATURES),
    wildcard_constraints:
        representation=plan.names(lambda r: r.selects),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory.representing,
        runtime=minutes,
    params:
        settings=settings_for("select_features"),
    script:
        "../scripts/select_features.py"
