rule compare_pairs:
    """Test the pairs that the study names, overall and for each class."""
    input:
        models=files.compared_models,
        splits=files.splits,
        folds=layout.FOLDS,
        classes=layout.CLASSES,
        vocabulary=files.vocabulary,
        changed=changed("compare_pairs", layout.COMPARISONS),
    output:
        layout.COMPARISONS,
    log:
        log_of(layout.COMPARISONS),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory.tables,
        runtime=minutes,
    params:
        settings=settings_for("compare_pairs"),
    script:
        "../scripts/compare_pairs.py"


rule write_paper:
    """Write the main tables and a paragraph of methods, as LaTeX and as Markdown."""
    input:
        files.corpus,
        files.comparisons,
        summary=layout.SUMMARY,
        scores=layout.SCORES,
        classes=layout.CLASSES,
        folds=layout.FOLDS,
        tokens=layout.TOKENS,
        vocabulary=files.vocabulary,
        chosen=layout.CHOSEN_PREPROCESSING,
        changed=changed("write_paper", layout.LATEX_TABLES),
    output:
        latex_tables=layout.LATEX_TABLES,
        markdown_tables=layout.MARKDOWN_TABLES,
        latex_methods=layout.LATEX_METHODS,
        markdown_methods=layout.MARKDOWN_METHODS,
        references=layout.REFERENCES,
    log:
        log_of(layout.PAPER),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory_by_input(20, 300),
        runtime=minutes,
        edits=keeping_edits(workflow, *layout.PAPER_TEXTS),
    params:
        settings=settings_for("write_paper"),
    script:
        "../scripts/write_paper.py"


rule rank_across_studies:
    """Put the candidates that all studies share side by side, with their mean ranks."""
    input:
        summaries=files.of_every_study(layout.SUMMARY),
        folds=files.of_every_study(layout.FOLDS),
        changed=changed("rank_across_studies", layout.RANKS),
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
        edits=keeping_edits(workflow, layout.LATEX_RANKS, layout.MARKDOWN_RANKS),
    params:
        settings=settings_for("rank_across_studies"),
    script:
        "../scripts/rank_across_studies.py"
