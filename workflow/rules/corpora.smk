rule fetch_corpus:
    """Download a public archive or the results of a PubMed query, if it is not there yet."""
    output:
        str(plan.corpora_dir / "{file}"),
    log:
        "results/corpora/logs/fetch/{file}.log",
    wildcard_constraints:
        file=one_of(source.path.name for source in plan.sources.values() if source.needs_fetch),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory(0),
        runtime=240,
        downloads=1,
    params:
        settings=settings_for("fetch_corpus"),
    script:
        "../scripts/fetch_corpus.py"


rule read_corpus:
    """Read a corpus in any format into one table."""
    input:
        unpack(files.raw_corpus),
    output:
        "results/corpora/{corpus}.parquet",
    log:
        "results/corpora/logs/{corpus}.log",
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory(3),
        runtime=minutes,
    params:
        settings=settings_for("read_corpus"),
    script:
        "../scripts/read_corpus.py"
