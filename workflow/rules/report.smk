from conceptbag.plan.report_inputs import ReportInputs

report_inputs = ReportInputs(plan)


report: "../report/workflow.rst"


rule write_report:
    """Write the page to decide from, and its figures as files."""
    input:
        unpack(report_inputs.files),
        summary="results/{study}/summary.csv",
        scores="results/{study}/scores.parquet",
        tuning="results/{study}/tuning.parquet",
        costs="results/{study}/costs.csv",
        preprocessing="results/{study}/preprocessing.csv",
        folds="results/{study}/folds.parquet",
        tokens="results/{study}/tokens.parquet",
    output:
        page=report(
            "results/{study}/report.html",
            caption="../report/page.rst",
            category="{study}",
            subcategory="Report",
        ),
        figures=report(
            directory("results/{study}/figures"),
            patterns=["{figure}.svg", "{figure}.png"],
            caption="../report/figure.rst",
            category="{study}",
            subcategory="Figures",
        ),
    log:
        "results/{study}/logs/report.log",
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=report_inputs.memory,
        runtime=minutes,
    params:
        settings=report_inputs.settings,
    script:
        "../scripts/write_report.py"
