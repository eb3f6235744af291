"""From a message to its words. `files.empty` is the entry `empty` of `WORDING` in files.py.

An entry is a sentence with a gap for each figure or, where the figures choose among sentences, a
function. Either may be given more figures than it uses.
"""

import inspect
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

from pydantic import validate_call
from pydantic_core import to_jsonable_python

from itsc.schemas.messages import Message
from itsc.text.formats import fill
from itsc.text.language import Plural

Entry = str | Plural | Callable[..., str]


def say(message: str | Message, /, **figures: Any) -> str:
    """The words for a message, or for a code with these figures."""
    if isinstance(message, Message):
        return say(message.code, **message.figures | figures)
    entry = entry_for(message)
    # New figures are made as plain as stored ones, so that both are worded by the same path.
    plain = to_jsonable_python(figures)
    if callable(entry):
        return _typed(entry)(**{k: v for k, v in plain.items() if k in figures_of(entry)})
    return fill(entry, **{name: _nested(figure) for name, figure in plain.items()})


def entry_for(code: str) -> Entry:
    topic, _, name = code.partition(".")
    entry: Entry = import_module(f"itsc.text.{topic}").WORDING[name]
    return entry


@cache
def figures_of(function: Callable[..., str]) -> frozenset[str]:
    return frozenset(inspect.signature(function).parameters)


@cache
def _typed(function: Callable[..., str]) -> Callable[..., str]:
    """The same function, given its figures back in the types that it declares."""
    return validate_call(function)


def _nested(figure: Any) -> Any:
    """A figure that is itself a message, or a list of them, as words."""
    if isinstance(figure, list):
        return [_nested(each) for each in figure]
    if isinstance(figure, dict) and figure.keys() == {"code", "figures"}:
        return say(figure["code"], **figure["figures"])
    return figure
