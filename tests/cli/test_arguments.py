import inspect

import pytest

import itsc
from itsc.cli.main import FAMILIES, SECTIONS, app

COMMANDS = [
    [home.partition(":")[2].replace("_", "-")] for each in SECTIONS.values() for home in each
]
COMMANDS += [
    [name, home.partition(":")[2].replace("_", "-")]
    for (_, name, _), each in FAMILIES.items()
    for home in each
]


@pytest.mark.parametrize("words", COMMANDS, ids=" ".join)
def test_each_command_explains_every_option_and_has_all_that_its_function_takes(cli, words):
    assert cli(*words, "--help").code == 0
    command = app[words[0]][words[1]] if words[1:] else app[words[0]]
    options = command.assemble_argument_collection(parse_docstring=True)
    assert [each.name for each in options if each.show and not each.parameter.help] == []
    if "_".join(words) in itsc.__all__:
        function = inspect.signature(getattr(itsc, "_".join(words))).parameters
        offered = inspect.signature(command.default_command).parameters
        for name in function.keys() - {"source", "progress", "notify"}:
            assert offered[name].default == function[name].default


def test_a_wrong_call_from_python_is_a_type_error_and_a_wrong_value_a_usage_error():
    with pytest.raises(TypeError, match="scroe"):
        itsc.evaluate_risk("study.csv", scroe="score")
    with pytest.raises(TypeError, match="sensitivity"):
        itsc.plan_study(precision=0.05)
    with pytest.raises(itsc.UsageError) as refusal:
        itsc.plan_study(sensitivity=[0.9, 95], precision=0.05)
    assert refusal.value.message.figures == {
        "name": "sensitivity",
        "rule": "lt",
        "bound": 1,
        "given": 95,
    }
    with pytest.raises(itsc.UsageError, match="indicators"):
        itsc.export(".", "indicator")
