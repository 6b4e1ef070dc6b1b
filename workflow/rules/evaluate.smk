# A rule for each entry of the registry in plan/stages/tables.py.
for name, table in TABLES.items():

    rule:
        name:
            name
        input:
            unedited(plan, *table.sheets),
            files(*table.reads, view=table.view),
            unpack(recipes.inputs(name)),
        output:
            table.outputs,
        log:
            log_of(table.outputs[0]),
        conda:
            "../envs/conceptbag.yaml"
        resources:
            mem_mb=memory.tables,
            runtime=minutes,
            edits=still_unedited(plan, *table.sheets),
        params:
            recipe=recipes.declare("write_table", uses.table(table)),
        script:
            "../scripts/write_table.py"
