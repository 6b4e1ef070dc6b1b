report: "../report/workflow.rst"


rule write_report:
    """Write the page to decide from, and its figures as files."""
    input:
        unpack(files(layout.CORPUS, layout.TOKENS, layout.FOLDS, layout.VOCABULARY)),
        unpack(files(layout.TEST, layout.TEST_SCORES, layout.LABEL_NEXT, layout.MODEL)),
        unpack(files.of_first_fold()),
        unpack(files.of_tables(*TABLES)),
        unpack(recipes.inputs("write_report")),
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
        edits=edits.in_folder(layout.FIGURES, layout.is_figure_file),
    params:
        recipe=recipes.declare("write_report", uses.results, uses.page),
        source=lambda wildcards: plan.source_of(wildcards.study),
    script:
        "../scripts/write_report.py"
