"""Several programmes together."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from itsc._arguments import ProgrammeFolder, checked
from itsc._programme import Day
from itsc.flows.national import NationalPicture, run_national
from itsc.tasks.national.share import write_share

NationalFolder = Annotated[
    Path | str, Field(description="A folder of programme folders, shared files, or both.")
]
Today = Annotated[Day, Field(description="The day from which silence is judged. Default: today.")]
Destination = Annotated[
    Path | str | None,
    Field(description="The file or folder to write to. Default: the programme's reports folder."),
]


@checked
def national(folder: NationalFolder, as_of: Today = None) -> NationalPicture:
    """Put the regions' counts together, advise each, alert and report."""
    assert not isinstance(as_of, str)
    return run_national(Path(folder), as_of)


@checked
def share(folder: ProgrammeFolder, output: Destination = None) -> Path:
    """Write one file of counts, for the national team."""
    return write_share(Path(folder), Path(output) if output else None)
