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


rule read_own_vectors:
    """Match document vectors that were made elsewhere to the corpus, by their ids."""
    input:
        files.own_vector_file,
        corpus=files.corpus,
        folds=layout.FOLDS,
        changed=changed("read_own_vectors", layout.OWN_VECTORS),
    output:
        layout.OWN_VECTORS,
    log:
        log_of(layout.OWN_VECTORS),
    wildcard_constraints:
        representation=plan.names(lambda r: r.kind == "vectors"),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory_by_input(5, 300),
        runtime=minutes,
    params:
        settings=settings_for("read_own_vectors"),
    script:
        "../scripts/read_own_vectors.py"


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
        representation=plan.names(lambda r: r.is_embedded),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory_by_input(3),
        runtime=minutes,
    params:
        settings=settings_for("gather_embeddings"),
    script:
        "../scripts/gather_embeddings.py"
