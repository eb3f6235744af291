"""Has the operating system start a command every hour, for the user who asks."""

import os
import shlex
import subprocess
import sys
from collections.abc import Sequence
from datetime import date
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape

from itsc.schemas.errors import ItscError


class TaskScheduler:
    def add(self, name: str, command: Sequence[str]) -> None:
        # On the command line, schtasks cannot lift the limits on time and on battery.
        task = (files(__package__) / "task.xml").read_text(encoding="utf-8")
        task = task.format(
            day=date.today(),
            program=escape(f'"{command[0]}"'),
            arguments=escape(subprocess.list2cmdline(command[1:])),
        )
        with TemporaryDirectory() as folder:
            path = Path(folder, "task.xml")
            path.write_text(task, encoding="utf-16")
            _output(_call("schtasks", "/Create", "/TN", name, "/XML", str(path), "/F"))

    def remove(self, name: str) -> None:
        if _call("schtasks", "/Query", "/TN", name).returncode == 0:
            _output(_call("schtasks", "/Delete", "/TN", name, "/F"))

    def has(self, name: str) -> bool:
        found = _call("schtasks", "/Query", "/TN", name, "/XML")
        return found.returncode == 0 and b"<Enabled>false" not in found.stdout


class Crontab:
    def add(self, name: str, command: Sequence[str]) -> None:
        # Cron ends a command at either, and its versions differ on how a quoted % is escaped.
        if {"%", "\n"} & set(line := shlex.join(command)):
            raise ItscError("daily.not_for_cron")
        self._replace(name, os.fsencode(f"0 * * * * {line} >/dev/null 2>&1 # {name}"))

    def remove(self, name: str) -> None:
        self._replace(name)

    def has(self, name: str) -> bool:
        return any(_is_named(line, name) and not line.startswith(b"#") for line in self._lines())

    def _replace(self, name: str, *new: bytes) -> None:
        old = self._lines()
        lines = [*(line for line in old if not _is_named(line, name)), *new]
        if lines != old:
            _output(_call("crontab", "-", given=b"".join(line + b"\n" for line in lines)))

    def _lines(self) -> list[bytes]:
        listed = _call("crontab", "-l")
        # Taking any other failure for an empty table would wipe out the user's own jobs.
        return [] if b"no crontab" in listed.stderr else _output(listed).splitlines()


def scheduler() -> TaskScheduler | Crontab:
    return TaskScheduler() if sys.platform == "win32" else Crontab()


def _is_named(line: bytes, name: str) -> bool:
    return line.endswith(f" # {name}".encode())


def _call(*command: str, given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(
            command,
            input=given,
            capture_output=True,
            env=os.environ | {"LC_ALL": "C"},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except FileNotFoundError:
        raise ItscError("daily.no_scheduler", program=command[0]) from None


def _output(done: subprocess.CompletedProcess[bytes]) -> bytes:
    if done.returncode:
        cause = done.stderr.decode("oem" if sys.platform == "win32" else "utf-8", "replace")
        raise ItscError("daily.refused", program=done.args[0], cause=cause.strip())
    return done.stdout
