"""Draws charts in a child process, one line of JSON each way.

vl-convert takes a second to start and draw a brief, and holds the GIL throughout. In a child it
works on another core while the rest of the run goes on. The child ends when its parent does.
"""

import atexit
import json
import sys
from contextlib import suppress
from functools import cache
from subprocess import DEVNULL, PIPE, Popen
from threading import RLock
from typing import Any

_TURN = RLock()


def draw(spec: dict[str, Any], config: dict[str, Any]) -> str:
    with _TURN:
        child = start()
        assert child.stdin
        assert child.stdout
        try:
            print(json.dumps([spec, config]), file=child.stdin, flush=True)
            answer = json.loads(child.stdout.readline() or '{"error": "the drawing process ended"}')
        except BaseException:
            stop()  # or a late answer would be taken for the next chart's
            raise
    if "error" in answer:
        raise ValueError(f"A chart could not be drawn: {answer['error']}")
    return str(answer["svg"])


def start() -> Popen[str]:
    """Call this as soon as charts are known to be needed, so that the child is ready for them."""
    with _TURN:
        if _child().poll() is not None:
            stop()
        return _child()


@atexit.register
def stop() -> None:
    if _child.cache_info().currsize:
        with suppress(OSError), _child() as child:
            _child.cache_clear()
            child.kill()


@cache
def _child() -> Popen[str]:
    command = [sys.executable, "-P", __file__]
    # Windows cannot delete a folder while it is the working directory of any process.
    return Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, text=True, cwd=sys.prefix)


def _serve() -> None:
    from vl_convert import vegalite_to_svg

    vegalite_to_svg({"mark": "point"})
    for line in sys.stdin:
        spec, config = json.loads(line)
        try:
            answer = {"svg": vegalite_to_svg(spec, config=config, allowed_base_urls=[])}
        except ValueError as error:
            answer = {"error": str(error)}
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    _serve()
