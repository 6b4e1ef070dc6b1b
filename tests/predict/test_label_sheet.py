import io
from zipfile import ZipFile

import openpyxl

from conceptbag.predict.label_sheet import write_sheet


def test_a_sheet_holds_no_time_of_writing():
    file = io.BytesIO()
    write_sheet(file, ["id", "labels"], [["1", "a"]])
    assert {entry.date_time[0] for entry in ZipFile(file).infolist()} == {1980}
    properties = openpyxl.load_workbook(file).properties
    assert properties.created.year == properties.modified.year == 1980
