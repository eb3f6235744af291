import doctest
from importlib import import_module

import pytest


@pytest.mark.parametrize("name", ["accuracy.auc", "accuracy.intervals", "planning.study_size"])
def test_the_examples_in_docstrings_hold(name):
    failed, tried = doctest.testmod(import_module(f"itsc.stats.{name}"))
    assert (failed, tried > 0) == (0, True)
