rule review_mistakes:
    """List the confusions and the suspect labels, and try deciding at a precision."""
    input:
        unedited(plan, layout.SUSPECTS, layout.CONFLICTS),
        corpus=files.corpus,
        tokens=layout.TOKENS,
        folds=layout.FOLDS,
        splits=files.first_splits,
        models=files.describable_models,
        summary=files.deciding_summary,
        vocabulary=files.models_vocabulary,
        changed=changed("review_mistakes", layout.OVERVIEW),
    output:
        overview=layout.OVERVIEW,
        confusions=layout.CONFUSIONS,
        suspects=layout.SUSPECTS,
        conflicts=layout.CONFLICTS,
        coverage=layout.COVERAGE,
    log:
        log_of(layout.CONFUSIONS),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory.tables,
        runtime=minutes,
        edits=still_unedited(plan, layout.SUSPECTS, layout.CONFLICTS),
    params:
        settings=settings_for("review_mistakes"),
    script:
        "../scripts/review_mistakes.py"


rule fit_curve_point:
    """Fit on a share of one fold's training part, and score its test part."""
    input:
        unpack(files.refitting_sources),
        split=layout.SPLIT,
        changed=changed("fit_curve_point", layout.CURVE_POINT),
    output:
        layout.CURVE_POINT,
    log:
        log_of(layout.CURVE_POINT),
    wildcard_constraints:
        fold=r"\d+",
        share=r"0\.\d+",
    conda:
        "../envs/conceptbag.yaml"
    threads: threads_by_size
    resources:
        mem_mb=memory.refitting,
        runtime=minutes,
    params:
        settings=settings_for("fit_curve_point"),
    script:
        "../scripts/fit_curve_point.py"


rule score_curve:
    """Tabulate the learning curve, and what each class gained."""
    input:
        points=files.curve_points,
        folds=layout.FOLDS,
        splits=files.first_splits,
        models=files.describable_models,
        summary=files.deciding_summary,
        vocabulary=files.vocabulary,
        changed=changed("score_curve", layout.CURVE),
    output:
        curve=layout.CURVE,
        classes=layout.CURVE_CLASSES,
    log:
        log_of(layout.CURVE),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory.tables,
        runtime=minutes,
    params:
        settings=settings_for("score_curve"),
    script:
        "../scripts/score_curve.py"


rule choose_to_label:
    """List the unlabelled documents whose labels would teach the most."""
    input:
        unedited(plan, layout.LABEL_NEXT),
        unpack(files.refitting_sources),
        model=files.saved_fit,
        splits=files.first_splits,
        changed=changed("choose_to_label", layout.LABEL_NEXT),
    output:
        layout.LABEL_NEXT,
    log:
        log_of(layout.LABEL_NEXT),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory.choosing,
        runtime=minutes,
        edits=still_unedited(plan, layout.LABEL_NEXT),
    params:
        settings=settings_for("choose_to_label"),
    script:
        "../scripts/choose_to_label.py"
