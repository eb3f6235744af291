"""Builds dist/itsc-VERSION-windows.zip: Python, itsc and a launcher, to unzip and double-click.

    python windows/make_zip.py

Run it on Linux, with uv and micromamba on the PATH. Their caches keep the downloads.
"""

import json
import subprocess
from collections.abc import Iterator
from fnmatch import fnmatchcase
from importlib.metadata import Distribution, PackageMetadata
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

ROOT = Path(__file__).resolve().parents[1]
CONTENTS = ROOT / "windows" / "contents"
PYTHON = "3.14"  # also in the name of the ._pth file
SITE = "python/Lib/site-packages"
# Windows allows 259 characters, which leaves 89 for the folder that it is unzipped in.
LONGEST_PATH = 170

# Conda's packages that are left out whole. Windows 10 has its own C runtime and certificates.
UNUSED_PACKAGES = {
    *("pip", "setuptools", "wheel", "packaging", "tk", "tzdata"),
    *("ucrt", "vc", "vcomp14", "ca-certificates"),
}
RUNTIME = ("python*.exe", "*.dll", "DLLs/*.pyd", "Lib/*")
UNUSED_IN_PYTHON = (
    *(f"Lib/{name}/*" for name in ("idlelib", "tkinter", "turtledemo", "ensurepip", "venv")),
    *(f"Lib/{name}/*" for name in ("lib2to3", "test", "site-packages")),
    *("DLLs/*test*", "DLLs/_tkinter.pyd", "*.pyc", "vcamp*", "vccorlib*"),
)
UNUSED_IN_SITE = (
    # Polars prefers its build that needs no AVX2 whenever that is installed.
    "*polars_runtime_32*",
    *(f"{name}/*tests/*" for name in ("numpy", "scipy", "pandas")),
    *("bin/*", "pythonwin/*", "*.chm", "*.h", "*.lib", "*.pxd", "*.pyc", ".lock"),
    # These say where the build took place.
    *("*.dist-info/direct_url.json", "*.dist-info/uv_*.json"),
)

Entry = tuple[str, Path]  # a name in the zip, and the file to put there


def main() -> None:
    with TemporaryDirectory() as scratch:
        python, site = Path(scratch, "python"), Path(scratch, "site")
        version = install(python, site, Path(scratch))
        packages = conda_packages(python)
        files = dict([*runtime(packages, python), *libraries(site), *licences(packages)])
        if too_long := [name for name in files if len(name) > LONGEST_PATH]:
            raise SystemExit(f"These paths are too long for Windows: {too_long}")
        texts = {name: path.read_text(encoding="utf-8") for name, path in within(CONTENTS)}
        texts["licences/index.txt"] = "\n".join(licence_index(packages, site)) + "\n"
        target = ROOT / "dist" / f"itsc-{version}-windows.zip"
        target.parent.mkdir(exist_ok=True)
        with ZipFile(target, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
            for name, text in texts.items():
                archive.writestr(name, text.replace("\n", "\r\n"))
            for name, path in sorted(files.items()):
                archive.write(path, name)
            sizes = [each.file_size for each in archive.infolist()]
    print(
        f"{target}: {target.stat().st_size / 1e6:.0f} MB, "
        f"or {sum(sizes) / 1e6:.0f} MB in {len(sizes):,} files when unzipped"
    )


def install(python: Path, site: Path, scratch: Path) -> str:
    """Gives the version of itsc."""
    conda = ("--platform", "win-64", "--override-channels", "-c", "conda-forge")
    run("micromamba", "create", "-qy", "-p", python, *conda, f"python={PYTHON}")
    # By way of a source archive, so that nothing left in build/ gets in.
    run("uv", "build", "-q", "--out-dir", scratch, ROOT)
    [wheel] = scratch.glob("*.whl")
    windows = ("--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON)
    wanted = ("--only-binary", ":all:", wheel, "polars[rtcompat]")
    run("uv", "pip", "install", "-q", "--target", site, *windows, *wanted)
    return wheel.name.split("-")[1]


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True)


def conda_packages(python: Path) -> list[dict]:
    records = (json.loads(path.read_bytes()) for path in sorted(python.glob("conda-meta/*.json")))
    return [record for record in records if record["name"] not in UNUSED_PACKAGES]


def runtime(packages: list[dict], python: Path) -> Iterator[Entry]:
    """Laid out as Python's own installer does it, so that it needs nothing on the PATH."""
    for name in (name for package in packages for name in package["files"]):
        if not matches(name, RUNTIME) or matches(name, UNUSED_IN_PYTHON):
            continue
        base = Path(name).name
        if not name.startswith("Library/"):
            yield f"python/{name}", python / name
        elif name.startswith("Library/bin/") and not (python / base).exists():
            yield f"python/DLLs/{base}", python / name


def libraries(site: Path) -> Iterator[Entry]:
    for name, path in within(site):
        if name.startswith("pywin32_system32/"):
            yield f"python/{path.name}", path
        elif not matches(name, UNUSED_IN_SITE):
            yield f"{SITE}/{name}", path


def licences(packages: list[dict]) -> Iterator[Entry]:
    """Of Python and what it links to. Each library's are in its own folders."""
    yield "licences/itsc/LICENSE", ROOT / "LICENSE"
    for package in packages:
        for name, path in within(Path(package["link"]["source"], "info", "licenses")):
            yield f"licences/{package['name']}/{name}", path


def licence_index(packages: list[dict], site: Path) -> Iterator[str]:
    yield "Python and the libraries it links to. The texts are in this folder."
    for package in packages:
        yield f"  {package['name']} {package['version']}: {package['license']}"
    yield f"\nPython packages. The texts are in each one's .dist-info folder, under {SITE}."
    for folder in sorted(site.glob("*.dist-info")):
        if not matches(folder.name, UNUSED_IN_SITE):
            about = Distribution.at(folder).metadata
            yield f"  {about['Name']} {about['Version']}: {licence_of(about)}"


def licence_of(about: PackageMetadata) -> str:
    classes = [each for each in about.get_all("Classifier", []) if each.startswith("License")]
    names = about.get_all("License-Expression") or [each.split(" :: ")[-1] for each in classes]
    return ", ".join(names or about.get_all("License", ["see its text"])).splitlines()[0]


def within(folder: Path) -> Iterator[Entry]:
    for path in sorted(folder.rglob("*")):
        if path.is_file():
            yield path.relative_to(folder).as_posix(), path


def matches(name: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


if __name__ == "__main__":
    main()
