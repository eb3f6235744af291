"""Vega-Lite to SVG, without a browser."""

import faulthandler
import os
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from multiprocessing import Pipe
from multiprocessing.connection import Connection, wait
from threading import Thread

from loky import ProcessPoolExecutor
from vl_convert import svg_to_pdf, svg_to_png, vegalite_to_svg

from itsc.reports.charts.theme import Spec, local_theme
from itsc.schemas.errors import ItscError

# From SVG, by a file name's ending.
PICTURE_FORMATS: dict[str, Callable[[str], bytes]] = {
    ".svg": str.encode,
    ".png": partial(svg_to_png, scale=2),
    ".pdf": svg_to_pdf,
}

_drawer: ContextVar[Executor | None] = ContextVar("drawer", default=None)


class NotDrawnError(ItscError):
    """As when memory is limited, and the JavaScript engine cannot reserve its many gigabytes."""


def svg(spec: Spec) -> str:
    """A chart in the shared theme. Its data must be inline."""
    draw = partial(vegalite_to_svg, spec, config=local_theme(), allowed_base_urls=[])
    drawer = _drawer.get()
    try:
        return drawer.submit(draw).result() if drawer else draw()
    except Exception as error:
        raise NotDrawnError("charts.not_drawn", kind=type(error).__name__) from error


@contextmanager
def drawing_in_background() -> Iterator[None]:
    """Within this, charts are drawn by another process, which starts up meanwhile.

    vl-convert holds the GIL for the half second or more that it takes to start. Unlike the standard
    library's pool, loky's does not run the user's script again in the new process. A crash of
    vl-convert then also ends that process alone.
    """
    if _drawer.get():
        yield
        return
    theirs, ours = Pipe(duplex=False)
    drawer = ProcessPoolExecutor(max_workers=1, initializer=_start_drawer, initargs=(theirs,))
    with suppress(OSError):
        drawer.submit(vegalite_to_svg, {"mark": "point"})
    token = _drawer.set(drawer)
    try:
        yield
    finally:
        _drawer.reset(token)
        drawer.shutdown()
        ours.close()


def _start_drawer(pipe: Connection[None, None]) -> None:
    def watch() -> None:
        """A pool's worker would otherwise wait for ever once a run is killed."""
        wait([pipe])  # which returns when the other end closes
        os._exit(0)

    # A crash would print pages of native stack, where the report has a plain note.
    faulthandler.disable()
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    Thread(target=watch, daemon=True).start()
