rule encode_corpus:
    """Embed every document with a pretrained sentence model, once for all studies and folds."""
    input:
        "results/corpora/{corpus}.parquet",
    output:
        "results/corpora/{corpus}/{encoder}.npz",
    log:
        "results/corpora/logs/{corpus}/{encoder}.log",
    wildcard_constraints:
        encoder=plan.names(lambda r: r.kind == "encoder"),
    conda:
        "../envs/conceptbag.yaml"
    threads: 8
    resources:
        mem_mb=memory(10, 1500),
        runtime=1440,
    params:
        settings=settings_for("encode_corpus"),
    script:
        "../scripts/encode_corpus.py"


rule gather_embeddings:
    """Take one fold's embeddings as features."""
    input:
        embeddings=files.embeddings,
        tokens="results/{study}/tokens.parquet",
        split="results/{study}/fold-{fold}/split.npz",
    output:
        "results/{study}/fold-{fold}/features/{representation}.npz",
    log:
        "results/{study}/logs/fold-{fold}/features/{representation}.log",
    wildcard_constraints:
        representation=plan.names(lambda r: r.kind == "encoder"),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory(3),
        runtime=minutes,
    params:
        settings=settings_for("gather_embeddings"),
    script:
        "../scripts/gather_embeddings.py"
