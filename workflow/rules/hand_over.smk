# What comes of the fold "all", which trains on every labelled document and tests none.


rule save_auto:
    """Save the automatic model. The one before it stays in place while it is fitted."""
    input:
        unpack(recipes.inputs("save_auto")),
        model=fill(layout.AUTO_MODEL, fold=layout.ALL),
    output:
        directory(layout.MODEL),
    log:
        log_of(layout.MODEL),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory_by_input(3),
        runtime=minutes,
        edits=edits.in_folder(layout.MODEL, layout.is_model_file),
    params:
        recipe=recipes.declare("save_auto"),
    script:
        "../scripts/save_auto.py"


rule export_candidate:
    """Save one candidate as a model."""
    input:
        unpack(files.of_needs(needs.transforming)),
        unpack(recipes.inputs("export_candidate")),
        unpack(files(vocabulary=layout.NAMES)),
        training=fill(layout.TRAINING, fold=layout.ALL),
        models=fill(layout.MODELS, fold=layout.ALL),
    output:
        directory(layout.EXPORT),
    log:
        log_of(layout.EXPORT),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory_by_input(3),
        runtime=minutes,
        edits=edits.in_folder(layout.EXPORT, layout.is_model_file),
    params:
        recipe=recipes.declare(
            "export_candidate", uses.exported_representation, "thresholds", "evaluation"
        ),
    script:
        "../scripts/export_candidate.py"


rule choose_to_label:
    """List the unlabelled documents whose labels would teach the most."""
    input:
        unpack(edits.in_sheets_at_once(layout.LABEL_NEXT)),
        unpack(files.of_needs(needs.stored)),
        unpack(recipes.inputs("choose_to_label")),
        unpack(files(corpora=layout.CORPUS)),
        unpack(files(model=layout.SAVED_FIT)),
        unpack(files(best=layout.BEST)),
        unpack(files(vocabulary=layout.NAMES)),
        tokens=layout.TOKENS,
        training=fill(layout.TRAINING, fold=layout.ALL),
    output:
        layout.LABEL_NEXT,
    log:
        log_of(layout.LABEL_NEXT),
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory.choosing,
        runtime=minutes,
        edits=edits.in_sheets(layout.LABEL_NEXT),
    params:
        recipe=recipes.declare("choose_to_label", uses.described_candidate, uses.label_separator),
    script:
        "../scripts/choose_to_label.py"
