"""Formats that are not read, told by how their files begin, so that a refusal can name them."""

import re
from collections.abc import Sequence

from itsc.schemas.errors import RefusedFileError

_BINARY = {
    "Stata": rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01[\x00-\x1f]",
    "SPSS": rb"\$FL[23]|.{0,500}SPSS PORT FILE",
    "SAS": rb"\x00{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}",
    "R": rb"RD[AX][23]\n|X\n\x00\x00\x00[\x02\x03]",
    "Microsoft Access": rb"\x00\x01\x00\x00Standard (?:Jet|ACE) DB",
    "SQLite": rb"SQLite format 3\x00",
    "dBase": rb"[\x03\x30\x83\x8b\xf5].[\x01-\x0c][\x01-\x1f].{3}\x00",
    "Arrow": rb"ARROW1|FEA1",
    "DICOM": rb".{128}DICM",
    "PDF": rb"%PDF",
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff",
}
_PACKED = {
    "gzip (or R's .rds)": rb"\x1f\x8b",
    "7z": rb"7z\xbc\xaf",
    "RAR": rb"Rar!\x1a",
    "xz": rb"\xfd7zXZ",
    "bzip2": rb"BZh[1-9]1AY",
}
# Many systems save a web page, or XML, under a name that ends in .xls.
_TEXT = {
    "HTML": rb"(?i:\s*(?=<).*?<(?:!doctype html|html|table|meta|style|div)\b|MIME-Version:)",
    "XML": rb"\s*<(?:\?xml|[A-Za-z][\w:]*[ >].*</)",
    "JSON": rb"\s*(?:\[\s*)?\{\s*\"",
    "RTF": rb"\{\\rtf",
    "HL7": rb"\x0b?MSH\|\^~",
    "Epi Info or EpiData": rb"\d+ \d+(?: VLAB)?[^\n,;\t]*\n[_#]\w+ +\d+ +\d+ +\d+",
}
_ZIPPED = {"word/": "Word", "ppt/": "PowerPoint", "Index/": "Apple Numbers"}
_WORKBOOK_PARTS = ("xl/", "content.xml")
_TOP_BYTES = 2_000


def refuse_foreign_bytes(data: bytes) -> None:
    _refuse(data, _BINARY, "files.foreign_format")
    _refuse(data, _PACKED, "files.packed")


def refuse_foreign_text(utf8: bytes) -> None:
    _refuse(utf8, _TEXT, "files.foreign_format")
    if re.search(rb"[\x01-\x08\x0e-\x19]", utf8[:_TOP_BYTES]):
        raise RefusedFileError("files.unknown_format")


def refuse_foreign_zip(parts: Sequence[str]) -> None:
    if any(part.startswith(_WORKBOOK_PARTS) for part in parts):
        return
    for folder, name in _ZIPPED.items():
        if any(part.startswith(folder) for part in parts):
            raise RefusedFileError("files.foreign_format", format=name)
    raise RefusedFileError("files.packed", format="zip")


def _refuse(data: bytes, beginnings: dict[str, bytes], code: str) -> None:
    for name, beginning in beginnings.items():
        if re.match(beginning, data[:_TOP_BYTES], re.DOTALL):
            raise RefusedFileError(code, format=name)
