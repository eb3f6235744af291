"""Every sentence is translated. `python tests/support/catalogues.py` lists those that are not."""

from typing import get_args

import pytest
from catalogues import TRANSLATED, faults, read

from itsc.schemas.languages import LanguageCode


@pytest.mark.parametrize("code", get_args(LanguageCode)[1:])
def test_the_catalogue_matches_the_english(code):
    assert code in TRANSLATED
    assert faults(read(code)) == []


def test_the_check_sees_each_kind_of_fault():
    catalogue = read("fr")
    before = set(faults(catalogue))
    catalogue.delete("Threshold")
    catalogue["Sensitivity"].flags.add("fuzzy")
    catalogue.add("A sentence that is gone.", "Une phrase disparue.")
    catalogue["As of {day:day}"].string = "Au {day}"
    catalogue["--to comes before --from."].string = "--à précède --de."
    assert set(faults(catalogue)) - before == {
        ("missing", "Threshold"),
        ("fuzzy", "Sensitivity"),
        ("obsolete", "A sentence that is gone."),
        ("other gaps", "As of {day:day}"),
        ("a command or setting is changed", "--to comes before --from."),
    }
