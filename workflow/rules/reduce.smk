rule project_features:
    """Project words or concepts to k dimensions, at random or by LSI."""
    input:
        unpack(files.feature_sources),
    output:
        "results/{study}/fold-{fold}/features/{representation}.npz",
    log:
        "results/{study}/logs/fold-{fold}/features/{representation}.log",
    wildcard_constraints:
        representation=plan.names(lambda r: r.reduce in ("random", "lsi")),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory(4),
        runtime=minutes,
    params:
        settings=settings_for("project_features"),
    script:
        "../scripts/project_features.py"


rule rank_features:
    """Rank the words or concepts for each class, once for every share kept."""
    input:
        unpack(files.ranking_sources),
        split="results/{study}/fold-{fold}/split.npz",
    output:
        "results/{study}/fold-{fold}/rankings/{ranking}.npz",
    log:
        "results/{study}/logs/fold-{fold}/rankings/{ranking}.log",
    wildcard_constraints:
        ranking=plan.names(lambda r: r.selects, by="ranking_name"),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory(4, 600),
        runtime=minutes,
    params:
        settings=settings_for("rank_features"),
    script:
        "../scripts/rank_features.py"


rule select_features:
    """Keep the best features of a ranking."""
    input:
        unpack(files.feature_sources),
        split="results/{study}/fold-{fold}/split.npz",
    output:
        "results/{study}/fold-{fold}/features/{representation}.npz",
    log:
        "results/{study}/logs/fold-{fold}/features/{representation}.log",
    wildcard_constraints:
        representation=plan.names(lambda r: r.selects),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=dense_memory,
        runtime=minutes,
    params:
        settings=settings_for("select_features"),
    script:
        "../scripts/select_features.py"
