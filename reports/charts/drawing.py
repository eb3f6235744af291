"""Vega-Lite to SVG, without a browser."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from multiprocessing import Pipe
from multiprocessing.connection import Connection, wait
from threading import Thread

from loky import ProcessPoolExecutor
from vl_convert import svg_to_pdf, svg_to_png, vegalite_to_svg

from itsc.reports.charts.theme import Spec, local_theme

# From SVG, by a file name's ending.
PICTURE_FORMATS: dict[str, Callable[[str], bytes]] = {
    ".svg": str.encode,
    ".png": partial(svg_to_png, scale=2),
    ".pdf": svg_to_pdf,
}

_drawer: ContextVar[Executor | None] = ContextVar("drawer", default=None)


def svg(spec: Spec) -> str:
    """A chart in the shared theme. Its data must be inline."""
    draw = partial(vegalite_to_svg, spec, config=local_theme(), allowed_base_urls=[])
    drawer = _drawer.get()
    return drawer.submit(draw).result() if drawer else draw()


@contextmanager
def drawing_in_background() -> Iterator[None]:
    """Within this, charts are drawn by another process, which starts up meanwhile.

    vl-convert holds the GIL for the half second or more that it takes to start. Unlike the standard
    library's pool, loky's does not run the user's script again in the new process.
    """
    theirs, ours = Pipe(duplex=False)
    drawer = ProcessPoolExecutor(max_workers=1, initializer=_end_with_parent, initargs=(theirs,))
    drawer.submit(vegalite_to_svg, {"mark": "point"})
    token = _drawer.set(drawer)
    try:
        yield
    finally:
        _drawer.reset(token)
        drawer.shutdown()
        ours.close()


def _end_with_parent(pipe: "Connection[None, None]") -> None:
    """A pool's worker would otherwise wait for ever once a run is killed."""

    def watch() -> None:
        wait([pipe])  # which returns when the other end closes
        os._exit(0)

    Thread(target=watch, daemon=True).start()
