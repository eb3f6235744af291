"""A command's options, from the signature and docstring of its Python function."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from inspect import Parameter as Argument
from pathlib import Path
from types import GenericAlias, UnionType
from typing import Annotated, Any, get_args, get_origin, get_type_hints

from cyclopts import Parameter, Token
from pydantic.fields import FieldInfo

from itsc._arguments import DataOptions
from itsc.text.catalogue import say

Command = Callable[..., int | None]
Arguments = dict[str, Any]


def _day(_: object, tokens: Sequence[Token]) -> date:
    try:
        return date.fromisoformat(tokens[0].value)
    except ValueError:
        raise ValueError(say("arguments.not_a_day")) from None


Day = Annotated[date, Parameter(converter=_day)]
Folder = Annotated[Path, Parameter(help="The programme's folder.")]
InboxFile = Annotated[Path, Parameter(help="The file's name in the inbox.")]

POSITIONAL = ("data", "folder", "table")
PYTHON_ONLY = ("progress", "notify")
# Python takes these in more forms than a shell can give.
_TYPED_AS = {"data": Path, "folder": Path, "as_of": Day}


def sharing_arguments(function: Callable[..., object]) -> Callable[[Command], Command]:
    """Gives a command the function's arguments, in its first parameter, beside any of its own."""

    def decorate(command: Command) -> Command:
        shared = [_as_option(each) for each in _arguments(function) if each.name not in PYTHON_ONLY]
        _, *own = inspect.signature(command).parameters.values()
        signature = inspect.Signature([*shared, *own])

        def call(*ordered: object, **named: object) -> int | None:
            bound = signature.bind(*ordered, **named)
            bound.apply_defaults()
            given = bound.arguments
            return command({each.name: given.pop(each.name) for each in shared}, **given)

        call.__doc__ = function.__doc__
        call.__annotations__ = {each.name: each.annotation for each in (*shared, *own)}
        vars(call)["__signature__"] = signature
        return call

    return decorate


def _arguments(function: Callable[..., object]) -> Iterator[Argument]:
    for argument in inspect.signature(function).parameters.values():
        if argument.kind is not Argument.VAR_KEYWORD:
            yield argument
            continue
        for name, hint in get_type_hints(DataOptions, include_extras=True).items():
            default = 100 if name == "scale" else None
            yield Argument(name, Argument.KEYWORD_ONLY, default=default, annotation=hint)


def _as_option(argument: Argument) -> Argument:
    typed = _TYPED_AS.get(argument.name) or _plain(argument.annotation)
    if argument.default is None:
        typed |= None
    for note in getattr(argument.annotation, "__metadata__", ()):
        if isinstance(note, FieldInfo) and note.description:
            typed = Annotated[typed, Parameter(help=note.description)]
    kind = Argument.POSITIONAL_ONLY if argument.name in POSITIONAL else Argument.KEYWORD_ONLY
    return argument.replace(kind=kind, annotation=typed)


def _plain(hint: Any) -> Any:
    """Without limits, which the function checks. One value or many becomes a repeated option."""
    origin, parts = get_origin(hint), get_args(hint)
    if origin in (Annotated, UnionType):
        return _plain(parts[0])
    if origin is Sequence:
        return GenericAlias(tuple, (_plain(parts[0]), ...))
    return GenericAlias(tuple, tuple(map(_plain, parts))) if origin is tuple else hint
