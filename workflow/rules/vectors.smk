# Vectors that are looked up for each document or word by itself. Nothing here is fitted.


rule encode_corpus:
    """Embed every document with a pretrained sentence model, once for all studies and folds."""
    input:
        unpack(recipes.inputs("encode_corpus")),
        corpus=layout.CORPUS,
    output:
        layout.EMBEDDINGS,
    log:
        log_of(layout.EMBEDDINGS),
    wildcard_constraints:
        encoder=one_of(plan.encoders()),
    conda:
        "../envs/conceptbag.yaml"
    threads: encoding_threads(given_cores(workflow))
    resources:
        mem_mb=memory.encoding,
        runtime=1440,
    params:
        recipe=recipes.declare("encode_corpus", uses.encoder),
    script:
        "../scripts/encode_corpus.py"


rule read_own_vectors:
    """Match document vectors that were made elsewhere to the corpus, by their ids."""
    input:
        unpack(recipes.inputs("read_own_vectors")),
        unpack(files(corpora=layout.CORPUS)),
        folds=layout.FOLDS,
    output:
        layout.OWN_VECTORS,
    log:
        log_of(layout.OWN_VECTORS),
    wildcard_constraints:
        vectors=one_of(own.name for own in plan.needs(OwnVectors)),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory_by_input(5, 300),
        runtime=minutes,
    params:
        recipe=recipes.declare("read_own_vectors", uses.own_vectors),
    script:
        "../scripts/read_own_vectors.py"


rule find_word_vectors:
    """Look up or embed each word of a study, once for all folds."""
    input:
        unpack(recipes.inputs("find_word_vectors")),
        unpack(files(corpora=layout.CORPUS)),
        tokens=layout.TOKENS,
    output:
        layout.WORD_VECTORS,
    log:
        log_of(layout.WORD_VECTORS),
    wildcard_constraints:
        vectors=one_of(own.name for own in plan.needs(WordTable)),
    conda:
        "../envs/conceptbag.yaml"
    threads: word_vector_threads(plan, given_cores(workflow))
    resources:
        mem_mb=memory.word_vectors,
        runtime=240,
    params:
        recipe=recipes.declare("find_word_vectors", uses.word_source, "preprocessing"),
    script:
        "../scripts/find_word_vectors.py"
