"""`itsc correct`: what the programme knows better than its files."""

from typing import Annotated

from cyclopts import Parameter

from itsc.cli.arguments import Day, Folder, InboxFile
from itsc.cli.output import tell
from itsc.schemas.messages import Message
from itsc.tasks.programme import corrections, saves

On = Annotated[Day | None, Parameter(help="Only the result of this day.")]


def match(
    folder: Folder,
    lab_id: Annotated[str, Parameter(help="The ID as the result or the register has it.")],
    person_id: Annotated[
        str | None, Parameter(help="The ID on the X-ray. Leave it out to accept the near match.")
    ] = None,
    /,
    *,
    on: On = None,
    site: Annotated[str | None, Parameter(help="Where that person was screened.")] = None,
) -> None:
    _done(folder, corrections.match(folder, lab_id, person_id, on=on, site=site))


def accept(folder: Folder, /) -> None:
    _done(folder, corrections.accept_respelt(folder))


def not_ours(
    folder: Folder,
    lab_id: Annotated[str, Parameter(help='An ID, or a pattern in quotes such as "OPD-*".')],
    /,
    *,
    on: On = None,
) -> None:
    _done(folder, corrections.not_ours(folder, lab_id, on=on))


def wrong(
    folder: Folder,
    file: InboxFile,
    line: Annotated[int, Parameter(help="Its line, as of the last run.")],
    /,
    *,
    sheet: Annotated[str | None, Parameter(help="Its sheet, in a workbook with several.")] = None,
    person: Annotated[
        str | None, Parameter(help="The ID on it, for a line of an earlier save.")
    ] = None,
) -> None:
    _done(folder, corrections.wrong(folder, file, line, sheet=sheet, person=person))


def undo(
    folder: Folder,
    number: Annotated[int | None, Parameter(help="Its number. The default is the latest.")] = None,
    /,
) -> None:
    _done(folder, corrections.undo(folder, number))


def keep(folder: Folder, file: InboxFile, /) -> None:
    _done(folder, saves.answer(folder, file, "keep"))


def drop(folder: Folder, file: InboxFile, /) -> None:
    _done(folder, saves.answer(folder, file, "drop"))


def _done(folder: Folder, message: Message) -> None:
    tell(message)
    tell("programme.run_again", folder=folder)
