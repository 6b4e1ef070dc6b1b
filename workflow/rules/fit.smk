# Each rule here learns from one fold's training part, and has no other documents to see.

# A rule for each class of step in use: weight_words, build_concepts, rank_features,
# take_training_vectors and fit_representation. The class declares its file and its needs.
for kind, names in plan.step_names().items():

    rule:
        name:
            kind.rule
        input:
            unpack(files.of_needs(needs.of_step(kind))),
            unpack(recipes.inputs(kind.rule)),
            training=layout.TRAINING,
        output:
            kind.file,
        log:
            log_of(kind.file),
        wildcard_constraints:
            **{layout.last_wildcard(kind.file): one_of(names)},
        conda:
            "../envs/conceptbag.yaml"
        resources:
            mem_mb=memory.step(kind),
            runtime=minutes,
        params:
            recipe=recipes.declare("fit_step", uses.step_of(kind)),
        script:
            "../scripts/fit_step.py"


rule fit_models:
    """Tune and fit a binary model for each class, or a label tree."""
    input:
        unpack(recipes.inputs("fit_models")),
        training=layout.TRAINING,
        features=layout.FEATURES,
    output:
        layout.MODELS,
    log:
        log_of(layout.MODELS),
    conda:
        "../envs/conceptbag.yaml"
    threads: learner_threads(plan)
    resources:
        mem_mb=memory.learning,
        runtime=minutes,
    params:
        recipe=recipes.declare("fit_models", uses.learner, uses.tuning),
    script:
        "../scripts/fit_models.py"


rule fit_auto:
    """Fit the automatic model."""
    input:
        unpack(files.of_needs(needs.auto_fitting)),
        unpack(recipes.inputs("fit_auto")),
        unpack(files(vocabulary=layout.NAMES)),
        training=layout.TRAINING,
    output:
        layout.AUTO_MODEL,
    log:
        log_of(layout.AUTO_MODEL),
    conda:
        "../envs/conceptbag.yaml"
    threads: threads_by_size
    resources:
        mem_mb=memory.auto,
        runtime=minutes,
    params:
        recipe=recipes.declare("fit_auto", uses.auto),
    script:
        "../scripts/fit_auto.py"


rule fit_curve_point:
    """Fit the automatic model, or else the study's best candidate, on a share of the part."""
    input:
        unpack(files.of_needs(needs.refitting)),
        unpack(recipes.inputs("fit_curve_point")),
        unpack(files(vocabulary=layout.NAMES)),
        unpack(files(best=layout.BEST)),
        training=layout.TRAINING,
    output:
        layout.CURVE_MODEL,
    log:
        log_of(layout.CURVE_MODEL),
    wildcard_constraints:
        fold=r"\d+",
    conda:
        "../envs/conceptbag.yaml"
    threads: threads_by_size
    resources:
        mem_mb=memory.refitting,
        runtime=minutes,
    params:
        recipe=recipes.declare("fit_curve_point", uses.splitting, uses.described_candidate),
    script:
        "../scripts/fit_curve_point.py"
