# A rule for each entry of the registry in plan/stages/tables.py.
for name, table in TABLES.items():

    rule:
        name:
            name
        input:
            unpack(edits.in_sheets_at_once(*table.sheets)),
            unpack(files(*table.reads, view=table.view)),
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
            edits=edits.in_sheets(*table.sheets),
        params:
            recipe=recipes.declare("write_table", uses.table(table)),
        script:
            "../scripts/write_table.py"
