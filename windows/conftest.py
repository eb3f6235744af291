"""The zip, unpacked in a fresh Wine. What Wine lacks is made up for here, and not in the zip."""

import os
import shutil
import subprocess
from pathlib import Path, PureWindowsPath
from zipfile import ZipFile

import pytest
from listeners import Mail

ROOT = Path(__file__).parents[1]
# With a space, an accent, an apostrophe and what cmd takes for punctuation.
HOME = PureWindowsPath(r"C:\users\Aïcha N'Diaye (R&D)")
# Wine 8 lacks the library from which Rust takes random numbers.
EXPORTS = "LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
# Wine's own C++ libraries are turned off, so that one missing from the zip is noticed.
LIBRARIES = (
    "mscoree,mshtml=;ucrtbase=n,b;msvcp140,msvcp140_1,vcruntime140,vcruntime140_1,vcomp140=n"
)
DESKTOP = "import ctypes; ctypes.windll.user32.GetDesktopWindow(); input('ready\\n')"


class Wine:
    def __init__(self, prefix, archive):
        self.prefix, self.home = prefix, HOME
        self.unzipped = HOME / "Downloads" / f"{archive.stem} (1)"
        self.python = self.unzipped / "python" / "python.exe"
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(prefix),
            "LANG": "C.UTF-8",
            "WINEPREFIX": str(prefix),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": LIBRARIES,
        }

    def path(self, path):
        """Where a Windows path is on this machine."""
        return self.prefix.joinpath("drive_c", *PureWindowsPath(path).parts[1:])

    def start(self, *command, folder=HOME, **variables):
        return subprocess.Popen(
            ["wine", *map(str, command)],
            cwd=self.path(folder),
            env=self.environment | variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )

    def run(self, *command, **named):
        process = self.start(*command, **named)
        said, _ = process.communicate(timeout=600)
        assert process.returncode == 0, said
        return said

    def itsc(self, *arguments, **variables):
        return self.run(self.python, "-m", "itsc.cli", *arguments, **variables)

    def server(self, option):
        """The server of this prefix alone."""
        subprocess.run(["wineserver", option], env=self.environment, check=False)


@pytest.fixture(scope="session")
def archive():
    [path] = (ROOT / "dist").glob("itsc-*-windows.zip")
    return path


@pytest.fixture(scope="session")
def wine(archive, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("wine")
    wine = Wine(scratch / "prefix", archive)
    with ZipFile(archive) as files:
        files.extractall(wine.path(wine.unzipped))
    wine.server("--persistent")
    try:
        subprocess.run(["wine", "winecfg", "-v", "win10"], env=wine.environment, check=True)
        _fill_gaps(wine, scratch)
        # Wine's desktop would otherwise be started by some command, and keep its pipes open.
        desktop = wine.start(wine.python, "-c", DESKTOP)
        assert desktop.stdout.readline() == "ready\n"
        yield wine
    finally:
        wine.server("--kill")


def _fill_gaps(wine, scratch):
    system = wine.path(r"C:\windows\system32")
    # Wine 8 has stubs for WMI and CopyFile2, which end the process. Python can do without both.
    python = wine.path(wine.python.parent)
    (python / "DLLs" / "_wmi.pyd").unlink()
    with (python / "Lib" / "shutil.py").open("a") as source:
        source.write("del _winapi.CopyFile2\n")
    (scratch / "exports.def").write_text(EXPORTS)
    link = ["x86_64-w64-mingw32-ld", "--shared", "--entry=0", scratch / "exports.def", "-o"]
    subprocess.run([*link, system / "bcryptprimitives.dll"], check=True)
    # NumPy needs more of the C runtime than Wine has.
    conda = ["micromamba", "create", "-qy", "--platform", "win-64", "--override-channels"]
    subprocess.run([*conda, "-c", "conda-forge", "-p", scratch / "ucrt", "ucrt"], check=True)
    (system / "ucrtbase.dll").unlink()
    shutil.copy(scratch / "ucrt" / "ucrtbase.dll", system)


@pytest.fixture
def mail():
    server = Mail()
    server.start()
    yield server
    server.stop()
