"""Files as programmes save them, for the readers' tests."""

from io import BytesIO

import openpyxl
import pytest

from itsc.readers.programme import read_export
from itsc.schemas.errors import RefusedFileError
from itsc.schemas.scores import UNIT
from itsc.schemas.settings import Settings

CAD4TB = {"product": "CAD4TB", "version": "6", "scale": 100, "threshold": 70}
QXR = {"product": "qXR", "version": "3", "scale": 1, "threshold": 0.5}
SCREENED = "person_id,screened_on,score"
TESTED = "person_id,tested_on,result"


def settings_with(**changes):
    plain = {"name": "Test", "goal": {"sensitivity": 0.9}, "cad": [CAD4TB]}
    return Settings.model_validate(plain | changes)


def text(*lines):
    return "".join(f"{line}\n" for line in lines)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book)


def saved(book):
    book.save(buffer := BytesIO())
    return buffer.getvalue()


def write(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read_in(folder, content, name="export.csv", source=None, **changes):
    if source is not None:
        changes["sources"] = {"ours": source}
    return read_export(write(folder / name, content), settings_with(**changes))


def scores(export):
    return [units / UNIT for units in export.screenings["score"]]


def faults(export):
    return dict(export.problems.select("line", "code").rows())


def refusal(read, *arguments, **changes):
    with pytest.raises(RefusedFileError) as raised:
        read(*arguments, **changes)
    return str(raised.value)


def outcomes(export):
    return export.results.select("person_id", "outcome").rows()


def block(patient="0042", result="MTB NOT DETECTED", start="14/03/26 09:30:00", **more):
    """One test, as GeneXpert Dx writes it. An empty field is the bare label."""
    fields = {
        "Sample ID": "S-1",
        "Patient ID": patient,
        "Assay": "Xpert MTB-RIF Ultra",
        "Test Result": result,
        "Status": "Done",
        "Error Status": "OK",
        "Start Time": start,
        "Cartridge S/N": "700000001",
        **{label.replace("_", " "): value for label, value in more.items()},
    }
    return text(
        "\ufeffRESULT TABLE",
        *(f"{label},{value}" if value else label for label, value in fields.items()),
        "",
        "Analyte Result",
        "Analyte Name,Ct,EndPt,Analyte Result",
        "SPC,24.1,200,PASS",
        "Messages",
        '1,"Note\nRESULT TABLE\nPatient ID,in a message",x',
        "OPTICAL DATA",
        "Sample ID,optical",
        "Patient ID,optical",
    )


def genexpert(*blocks):
    preamble = text("GeneXpert Dx System", "Analysis Settings", "Patient ID,settings", "")
    return (preamble + "".join(blocks)).replace("\n", "\r\n").encode("utf-16-le")
