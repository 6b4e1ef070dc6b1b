# A study's model labels the corpora in its `predict`. No other result waits for these jobs, so
# their priorities let the rest of the study go first.


rule cut_file:
    """Read a large file once, into a form of which each job can read its own piece."""
    input:
        unpack(recipes.inputs("cut_file")),
    output:
        temp(layout.CUT_FILE),
    log:
        log_of(layout.CUT_FILE),
        notes=notes_of(layout.CUT_FILE),
    wildcard_constraints:
        file=FILE_PATTERN,
    priority: -2
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory.reading,
        runtime=minutes,
    params:
        recipe=recipes.declare("cut_file", uses.corpus_file),
        file=lambda wildcards: file_of(plan, wildcards),
    script:
        "../scripts/cut_file.py"


rule label_part:
    """Label one file of a corpus, or one piece of a large file."""
    input:
        unpack(recipes.inputs("label_part")),
        unpack(labelled.cut_file()),
        model=layout.MODEL,
    output:
        layout.PART,
    log:
        log_of(layout.PART),
        notes=notes_of(layout.PART),
    wildcard_constraints:
        file=FILE_PATTERN,
        piece=PIECE_PATTERN,
    priority: -1
    conda:
        "../envs/conceptbag.yaml"
    threads: labelling_threads(plan, given_cores(workflow))
    resources:
        mem_mb=memory.labelling,
        runtime=labelling_minutes,
    params:
        recipe=recipes.declare("label_part", uses.file_or_piece),
        file=lambda wildcards: file_of(plan, wildcards),
    script:
        "../scripts/label_part.py"


rule remove_stale_parts:
    """Delete the parts of files that have gone, or are now cut into another number of pieces."""
    input:
        unpack(labelled.mark_of_stale(recipes.markers)),
    output:
        layout.REMOVED_PARTS,
    log:
        layout.REMOVAL_LOG,
    priority: 1
    localrule: True
    conda:
        "../envs/conceptbag.yaml"
    resources:
        mem_mb=memory_by_input(0),
    params:
        recipe=recipes.declare("remove_stale_parts"),
        stale=lambda wildcards: labelled.stale(**wildcards),
    script:
        "../scripts/remove_stale_parts.py"


# A folder cannot be an output beside its files. So a rule of its name lets one ask for it.
for folder in labelled.folders:

    rule:
        name:
            folder
        input:
            unpack(labelled.targets(folder)),
