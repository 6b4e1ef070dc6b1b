report: "../report/workflow.rst"


rule write_report:
    """Write the page to decide from, and its figures as files."""
    input:
        files.report_sources,
        files.next_steps,
        files.comparisons,
        files.corpus,
        files.prebuild_corpus,
        models=files.models,
        splits=files.splits,
        warnings=layout.WARNINGS,
        summary=layout.SUMMARY,
        scores=layout.SCORES,
        classes=layout.CLASSES,
        by_examples=layout.BY_EXAMPLES,
        vocabulary=files.vocabulary,
        tuning=layout.TUNING,
        costs=layout.COSTS,
        preprocessing=layout.PREPROCESSING,
        folds=layout.FOLDS,
        tokens=layout.TOKENS,
        changed=changed("write_report", layout.REPORT),
    output:
        page=report(
            layout.REPORT,
            caption="../report/page.rst",
            category="{study}",
            subcategory="Report",
        ),
        figures=report(
            directory(layout.FIGURES),
            patterns=["{figure}.svg", "{figure}.png"],
            caption="../report/figure.rst",
            category="{study}",
            subcategory="Figures",
        ),
    log:
        log_of(layout.REPORT),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory.tables,
        runtime=minutes,
        foreign_files=replaceable(workflow, layout.FIGURES, layout.is_figure_file),
    params:
        settings=settings_for("write_report"),
        mesh_tree=files.mesh_tree,
    script:
        "../scripts/write_report.py"
