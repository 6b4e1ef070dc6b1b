rule find_word_vectors:
    """Look up or embed each word of a study, once for all folds."""
    input:
        corpus=files.corpus,
        prebuild=files.prebuild_corpus,
        tokens=layout.TOKENS,
        model=files.vector_file,
        chosen=layout.CHOSEN_PREPROCESSING,
        changed=changed("find_word_vectors", layout.WORD_VECTORS),
    output:
        layout.WORD_VECTORS,
    log:
        log_of(layout.WORD_VECTORS),
    wildcard_constraints:
        vectors=plan.names(lambda r: r.is_pretrained, by="vectors_name"),
    conda:
        "../envs/conceptbag.yaml"
    threads: word_vector_threads(plan, workflow)
    resources:
        mem_mb=memory.word_vectors,
        runtime=240,
    params:
        settings=settings_for("find_word_vectors"),
    script:
        "../scripts/find_word_vectors.py"


rule average_spellings:
    """Give each of a fold's terms the mean vector of its spellings."""
    input:
        bow=files.bag_of_concepts,
        words=files.word_vectors,
        tokens=layout.TOKENS,
        split=layout.SPLIT,
        changed=changed("average_spellings", layout.CONCEPTS),
    output:
        layout.CONCEPTS,
    log:
        log_of(layout.CONCEPTS),
    wildcard_constraints:
        concepts=plan.names(lambda r: r.is_pretrained, by="concepts_name"),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory.representing,
        runtime=minutes,
    params:
        settings=settings_for("average_spellings"),
    script:
        "../scripts/average_spellings.py"
