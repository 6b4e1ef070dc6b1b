rule fetch_corpus:
    """Download a public archive or the results of a PubMed query, if it is not there yet."""
    output:
        str(plan.download_folder / "{file}"),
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
        settings=settings_for("fetch_corpus"),
    script:
        "../scripts/fetch_corpus.py"


rule read_corpus:
    """Read a corpus in any format into one table."""
    input:
        files.raw_files,
        changed=changed("read_corpus", layout.CORPUS),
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
        settings=settings_for("read_corpus"),
        paths=files.raw_paths,
    script:
        "../scripts/read_corpus.py"


rule read_vocabulary:
    """Read the classes' names, synonyms and broader classes, in the study's language."""
    input:
        files.side_files,
        chosen=layout.CHOSEN_PREPROCESSING,
        changed=changed("read_vocabulary", layout.VOCABULARY),
    output:
        layout.VOCABULARY,
    log:
        log_of(layout.VOCABULARY),
    wildcard_constraints:
        study=one_of(filter(files.has_vocabulary, plan.studies)),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory.vocabulary,
        runtime=minutes,
    params:
        settings=settings_for("read_vocabulary"),
        paths=files.side_paths,
    script:
        "../scripts/read_vocabulary.py"
