"""What an .xlsx sheet shows, where that is not the value in the cell.

The library that reads the values gives none of this, so it is taken from the workbook's XML.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

from itsc.readers.formats.number_formats import changes_meaning, shown_as

Place = tuple[int, int]  # row and column, from 0
_BUILT_IN = {"9": "0%", "10": "0.00%"}
_ON = (None, "1", "true")
_TAG = rb"<(?:\w+:)?"
_AT = rb'(?=[^>]*\br="(?P<at>[A-Z]+\d+)")'
_VALUE = rb"(?:%bv>(?P<value>[^<]*))?" % _TAG
_FORMULA = rb"%bf\b[^>]*(?:/>|>[^<]*</[\w:]+>)\s*" % _TAG
_CELL = rb'%bc(?=\s)%b(?=(?:[^>]*\bt="(?P<kind>\w+)")?)' % (_TAG, _AT)
_MERGED = re.compile(rb'mergeCell ref="([A-Z]+\d+):([A-Z]+\d+)"')


@dataclass
class Looks:
    merged: list[tuple[Place, Place]] = field(default_factory=list)  # first and last cells
    shown: dict[Place, str] = field(default_factory=dict)
    struck: set[Place] = field(default_factory=set)
    uncalculated: set[int] = field(default_factory=set)  # columns


def place_of(cell: bytes) -> Place:
    letters = cell.rstrip(b"0123456789")
    column = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))
    return int(cell[len(letters) :]) - 1, column - 1


@dataclass(frozen=True)
class Xlsx:
    archive: ZipFile

    @property
    def from_1904(self) -> bool:
        return self._is_set("workbookPr", "date1904")

    def sheet_xml(self, name: str) -> bytes:
        links = {
            each.get("Id"): each.get("Target", "") for each in self._xml("_rels/workbook.xml.rels")
        }
        for sheet in self._book.iterfind("{*}sheets/*"):
            if sheet.get("name") == name:
                link = next(value for key, value in sheet.items() if key.endswith("}id"))
                return self.archive.read("xl/" + links[link].removeprefix("/").removeprefix("xl/"))
        return b""

    def looks(self, xml: bytes) -> Looks:
        start, end = xml.find(b"sheetData"), max(xml.rfind(b"sheetData>"), 0)
        after_cells = xml[end:]
        looks = Looks(
            [(place_of(first), place_of(last)) for first, last in _MERGED.findall(after_cells)]
        )
        formats, struck = self._styles
        if styles := b"|".join({*formats, *struck}):
            for cell in _cells(xml, rb'(?=[^>]*\bs="(?P<style>%b)")' % styles):
                at, style = place_of(cell["at"]), cell["style"]
                if style in struck:
                    looks.struck.add(at)
                elif cell["kind"] in (None, b"n") and cell["value"]:
                    looks.shown[at] = shown_as(cell["value"].decode(), formats[style])
        for cell in _cells(xml, rb'(?=[^>]*\bt="e")') if b'"e' in xml else ():
            looks.shown[place_of(cell["at"])] = (cell["value"] or b"").decode()
        # One letter is far quicker to look for, and cells without formulas seldom have it.
        if xml.find(b"f", start, end) >= 0 and b"f>" in xml:
            self._note_formulas(xml, looks)
        return looks

    def _note_formulas(self, xml: bytes, looks: Looks) -> None:
        formulas = [cell for cell in _cells(xml, b"") if cell["formula"]]
        # A program that does not calculate saves no value, or 0 and a request to calculate.
        is_zero = self._is_set("calcPr", "fullCalcOnLoad") and all(
            cell["value"] == b"0" for cell in formulas
        )
        hides_zeros = b'showZeros="0"' in xml or b'showZeros="false"' in xml
        for cell in formulas:
            if is_zero or (not cell["value"] and cell["kind"] not in (b"str", b"inlineStr")):
                looks.uncalculated.add(place_of(cell["at"])[1])
            elif hides_zeros and cell["value"] == b"0":
                looks.shown[place_of(cell["at"])] = ""

    @cached_property
    def _styles(self) -> tuple[dict[bytes, str], set[bytes]]:
        """The styles whose number format changes what a cell says, and those that strike it out."""
        styles = self._xml("styles.xml")
        codes = _BUILT_IN | {
            each.get("numFmtId", ""): each.get("formatCode", "")
            for each in styles.iterfind("{*}numFmts/*")
        }
        struck_fonts = {
            str(number)
            for number, font in enumerate(styles.iterfind("{*}fonts/*"))
            if any(strike.get("val") in _ON for strike in font.iterfind("{*}strike"))
        }
        formats, struck = {}, set()
        for number, style in enumerate(styles.iterfind("{*}cellXfs/*")):
            if changes_meaning(code := codes.get(style.get("numFmtId", ""), "General")):
                formats[b"%d" % number] = code
            if style.get("fontId") in struck_fonts:
                struck.add(b"%d" % number)
        return formats, struck

    @cached_property
    def _book(self) -> Element:
        return self._xml("workbook.xml")

    def _is_set(self, tag: str, name: str) -> bool:
        return any(each.get(name, "0") in _ON for each in self._book.iterfind(f"{{*}}{tag}"))

    def _xml(self, part: str) -> Element:
        is_there = f"xl/{part}" in self.archive.namelist()
        return fromstring(self.archive.read(f"xl/{part}")) if is_there else Element("none")


def _cells(xml: bytes, such_that: bytes) -> Iterator[re.Match[bytes]]:
    """The cells that hold anything, and whose attributes pass a look-ahead."""
    return re.finditer(
        rb"%b%b[^>]*(?<!/)>\s*(?P<formula>%b)?%b" % (_CELL, such_that, _FORMULA, _VALUE), xml
    )
