rule fetch_corpus:
    """Download a public archive or the results of a PubMed query, if it is not there yet."""
    output:
        local(str(plan.download_folder / "{file}")),
    log:
        layout.FETCH_LOG,
    wildcard_constraints:
        file=one_of(each.paths[0].name for each in plan.sources.values() if each.needs_fetch),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory_by_input(0),
        runtime=240,
        downloads=1,
    params:
        recipe=recipes.declare("fetch_corpus", uses.download),
    script:
        "../scripts/fetch_corpus.py"


rule read_corpus:
    """Read a corpus in any format into one table."""
    input:
        unpack(recipes.inputs("read_corpus")),
    output:
        layout.CORPUS,
    log:
        log_of(layout.CORPUS),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory.corpus,
        runtime=minutes,
    params:
        recipe=recipes.declare("read_corpus", uses.corpus),
        source=lambda wildcards: plan.sources[wildcards.corpus],
    script:
        "../scripts/read_corpus.py"


rule read_vocabulary:
    """Read the classes' names, synonyms and broader classes, in the study's language."""
    input:
        unpack(recipes.inputs("read_vocabulary")),
        chosen=layout.CHOSEN_PREPROCESSING,
    output:
        layout.VOCABULARY,
    log:
        log_of(layout.VOCABULARY),
    wildcard_constraints:
        study=one_of(filter(plan.has_vocabulary, plan.studies)),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory.vocabulary,
        runtime=minutes,
    params:
        recipe=recipes.declare("read_vocabulary", uses.vocabulary),
        source=lambda wildcards: plan.source_of(wildcards.study),
    script:
        "../scripts/read_vocabulary.py"


rule tokenize_documents:
    """Recognise the language, split into words, drop stop words, and stem."""
    input:
        unpack(recipes.inputs("tokenize_documents")),
        unpack(files(corpora=layout.CORPUS)),
    output:
        tokens=layout.TOKENS,
        chosen=layout.CHOSEN_PREPROCESSING,
    log:
        log_of(layout.TOKENS),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory_by_input(25),
        runtime=minutes,
    params:
        recipe=recipes.declare(
            "tokenize_documents", "corpus", "prebuild_from", "preprocessing", uses.stop_list
        ),
        stop_words=lambda wildcards: plan.own_stop_words[wildcards.study],
    script:
        "../scripts/tokenize_documents.py"
