# Here a fold's parts meet again: what was fitted on the one scores the other.


rule score_models:
    """Score the test part with each learner's model of one representation."""
    input:
        unpack(files.of_needs(needs.transforming)),
        unpack(recipes.inputs("score_models")),
        unpack(files.of_learners()),
        test=layout.TEST,
    output:
        layout.TEST_SCORES,
    log:
        log_of(layout.TEST_SCORES),
    wildcard_constraints:
        fold=r"\d+",
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory.scoring,
        runtime=minutes,
    params:
        recipe=recipes.declare("score_models", uses.representation, uses.learners),
    script:
        "../scripts/score_models.py"


rule score_auto:
    """Score the test part with the automatic model."""
    input:
        unpack(files.of_needs(needs.auto_scoring)),
        unpack(recipes.inputs("score_auto")),
        test=layout.TEST,
        model=layout.AUTO_MODEL,
    output:
        layout.AUTO_SCORES,
    log:
        log_of(layout.AUTO_SCORES),
    wildcard_constraints:
        fold=r"\d+",
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory.auto,
        runtime=minutes,
    params:
        recipe=recipes.declare("score_auto", uses.auto),
    script:
        "../scripts/score_auto.py"


rule score_curve_point:
    """Score the test part with the model of one share."""
    input:
        unpack(files.of_needs(needs.stored)),
        unpack(recipes.inputs("score_curve_point")),
        test=layout.TEST,
        model=layout.CURVE_MODEL,
    output:
        layout.CURVE_SCORES,
    log:
        log_of(layout.CURVE_SCORES),
    wildcard_constraints:
        fold=r"\d+",
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory.refitting,
        runtime=minutes,
    params:
        recipe=recipes.declare("score_curve_point", uses.described_candidate),
    script:
        "../scripts/score_curve_point.py"


rule tune_on_test:
    """The slides' unfair tuning on the test part: an upper bound, which yields no model."""
    input:
        unpack(files.of_needs(needs.transforming)),
        unpack(recipes.inputs("tune_on_test")),
        training=layout.TRAINING,
        test=layout.TEST,
    output:
        layout.UPPER_BOUND,
    log:
        log_of(layout.UPPER_BOUND),
    wildcard_constraints:
        fold=r"\d+",
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory.learning,
        runtime=minutes,
    params:
        recipe=recipes.declare("tune_on_test", uses.representation, uses.learner, uses.tuning),
    script:
        "../scripts/tune_on_test.py"
