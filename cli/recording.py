"""Commands that tell the store something: a threshold changed, or a file should not count."""

from typing import Annotated

from cyclopts import Parameter

from itsc.cli.arguments import Day, Folder, InboxFile
from itsc.cli.output import tell
from itsc.schemas.errors import UsageError
from itsc.tasks.programme import saves
from itsc.tasks.programme.applying import apply_threshold


def apply(
    folder: Folder,
    /,
    *,
    threshold: Annotated[float, Parameter(help="The new threshold.")],
    start: Annotated[Day, Parameter(name="--from", help="The first day on which it was in force.")],
    site: Annotated[tuple[str, ...], Parameter(help="Only at this site. Repeat for more.")] = (),
    group: Annotated[
        tuple[str, ...],
        Parameter(help="Only for this subgroup level, written as prior_tb=yes. Repeat for more."),
    ] = (),
    product: Annotated[
        str | None, Parameter(help="The CAD product, if there is more than one.")
    ] = None,
    version: Annotated[
        str | None, Parameter(help="Its version, if more than one is in use.")
    ] = None,
) -> None:
    if (site and group) or not all("=" in each for each in group):
        raise UsageError("programme.site_or_group")
    groups = [("site", name) for name in site] + [each.partition("=")[::2] for each in group]
    for change in apply_threshold(
        folder, threshold, start, groups=groups, product=product, version=version
    ):
        tell("programme.recorded_for_group" if groups else "programme.recorded", **vars(change))
    tell("programme.run_again", folder=folder)


def withdraw(
    folder: Folder,
    file: InboxFile,
    /,
    *,
    every_save: Annotated[
        bool, Parameter(help="Also what was loaded earlier under the same name.")
    ] = False,
    undo: Annotated[bool, Parameter(help="Put the rows back.")] = False,
) -> None:
    tell(saves.withdraw(folder, file, every_save=every_save, undo=undo))
    tell("programme.run_again", folder=folder)
