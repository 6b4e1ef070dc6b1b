rule encode_corpus:
    """Embed every document with a pretrained sentence model, once for all studies and folds."""
    input:
        layout.CORPUS,
        changed=changed("encode_corpus", layout.EMBEDDINGS),
    output:
        layout.EMBEDDINGS,
    log:
        log_of(layout.EMBEDDINGS),
    wildcard_constraints:
        encoder=one_of(plan.encoders()),
    conda:
        "../envs/conceptbag.yaml"
    threads: encoding_threads(workflow)
    resources:
        mem_mb=memory_by_input(10, 3000),
        runtime=1440,
    params:
        settings=settings_for("encode_corpus"),
    script:
        "../scripts/encode_corpus.py"


rule gather_embeddings:
    """Take one fold's embeddings as features."""
    input:
        embeddings=files.embeddings,
        tokens=layout.TOKENS,
        split=layout.SPLIT,
        changed=changed("gather_embeddings", layout.FEATURES),
    output:
        layout.FEATURES,
    log:
        log_of(layout.FEATURES),
    wildcard_constraints:
        representation=plan.names(lambda r: r.kind == "encoder"),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory_by_input(3),
        runtime=minutes,
    params:
        settings=settings_for("gather_embeddings"),
    script:
        "../scripts/gather_embeddings.py"
