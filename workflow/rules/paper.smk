rule write_paper:
    """Write the main tables and a paragraph of methods, as LaTeX and as Markdown."""
    input:
        unpack(files(layout.CORPUS, layout.TOKENS, layout.CHOSEN_PREPROCESSING, layout.FOLDS)),
        unpack(files(layout.VOCABULARY, layout.TRAINING)),
        unpack(files.of_tables("score_study", "collect_costs", "compare_pairs")),
        unpack(recipes.inputs("write_paper")),
    output:
        layout.PAPER_TEXTS,
    log:
        log_of(layout.PAPER),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory_by_input(20, 300),
        runtime=minutes,
        edits=edits.in_texts(*layout.PAPER_TEXTS),
    params:
        recipe=recipes.declare("write_paper", uses.results, uses.methods),
    script:
        "../scripts/write_paper.py"


rule rank_across_studies:
    """Put the candidates that all studies share side by side, with their mean ranks."""
    input:
        unpack(recipes.inputs("rank_across_studies")),
        summaries=expand(layout.SUMMARY, study=list(plan.studies)),
        folds=expand(layout.FOLDS, study=list(plan.studies)),
    output:
        table=layout.RANKS,
        latex=layout.LATEX_RANKS,
        markdown=layout.MARKDOWN_RANKS,
    log:
        log_of(layout.RANKS),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory_by_input(20, 300),
        runtime=minutes,
        edits=edits.in_texts(layout.LATEX_RANKS, layout.MARKDOWN_RANKS),
    params:
        recipe=recipes.declare("rank_across_studies", uses.studies),
    script:
        "../scripts/rank_across_studies.py"
