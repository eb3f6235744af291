"""Every `sh` and `python` block in the manual runs, in order, beside a fresh demo."""

import re
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest

from itsc.cli.main import app, main
from itsc.schemas.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def text_of(page):
    return page.read_text(encoding="utf-8")


def blocks(page, languages):
    return re.findall(rf"^```({languages})\n(.*?)^```", text_of(page), re.DOTALL | re.MULTILINE)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual") / "itsc-demo"
    assert main(["demo", str(folder)]) == 0
    return folder


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "sh|python")], ids=lambda p: p.name)
def test_the_examples_run(page, demo, cli, tmp_path, monkeypatch):
    shutil.copytree(demo, tmp_path / demo.name)
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, code in blocks(page, "sh|python"):
        if language == "python":
            exec(code, names)
            continue
        for line in code.replace("\\\n", " ").splitlines():
            if words := shlex.split(line, comments=True):
                done = cli(*words[1:])
                assert (words[0], done.code) == ("itsc", 0), f"{line}\n{done.err}"


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "toml")], ids=lambda p: p.name)
def test_the_example_settings_are_accepted(page):
    cad = {"product": "CAD4TB", "version": "7", "scale": 100, "threshold": 50}
    least = {"name": "", "goal": {"sensitivity": 0.9}, "cad": [cad], "subgroups": ["prior_tb"]}
    for _, code in blocks(page, "toml"):
        assert Settings.model_validate(least | tomllib.loads(code)).cad


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    def targets(page):
        links = re.findall(r"\]\((?!http)([^)#]+)", text_of(page))
        return {(page.parent / link).resolve() for link in links}

    assert [path for page in PAGES for path in targets(page) if not path.exists()] == []
    assert set(PAGES[1:]) <= targets(PAGES[0])


def anchors(page):
    """As GitHub makes them from headings."""
    prose = re.sub(r"^```.*?^```", "", text_of(page), flags=re.DOTALL | re.MULTILINE)
    headings = re.findall(r"^#+ (.+)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_to_a_section_find_its_heading():
    links = [
        (page, path, anchor)
        for page in PAGES
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#([^)]+)\)", text_of(page))
    ]
    astray = [
        f"{page.name}: {path}#{anchor}"
        for page, path, anchor in links
        if anchor not in anchors(page.parent / (path or page.name))
    ]
    assert links
    assert astray == []


def test_the_reference_has_every_command_and_setting():
    commands, settings = (
        text_of(ROOT / "docs/reference" / name) for name in ("commands.md", "settings.md")
    )
    assert [name for name in app if name[0] != "-" and f"itsc {name}" not in commands] == []
    schema = Settings.model_json_schema()
    keys = {key for table in [schema, *schema["$defs"].values()] for key in table["properties"]}
    assert [key for key in keys if not re.search(rf"[`\[.]{key}[`\].]", settings)] == []
