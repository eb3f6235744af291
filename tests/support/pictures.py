"""Takes the pictures in docs/guide/app.md, of a made-up programme.

python tests/support/pictures.py
"""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from awkward import CAD, LAB, REGISTER, awkward_files
from chromium import chromium
from officer import Officer, app_in_thread

from itsc.tasks.programme.synthetic import COMMUNITY

PICTURES = Path(__file__).parents[2] / "docs" / "guide" / "pictures"
WIDTH = 1000


def take(officer, name, last):
    """From the top of the page to the end of an element."""
    box = officer.tab.evaluate(
        "last => document.querySelector(last).getBoundingClientRect().bottom + scrollY", last
    )
    area = {"x": 0, "y": 0, "width": WIDTH, "height": box + 8}
    officer.tab.mouse.move(0, 0)
    officer.tab.screenshot(path=PICTURES / f"{name}.png", full_page=True, clip=area)


def walk_through(officer, files):
    officer.go("Start a programme")
    officer.fill({"Name of": "North region", "CAD product": "CAD4TB", "Version": "7"})
    officer.fill({"Threshold at": "70", "People who score": True})
    officer.press("Create")
    officer.add(*files.paths)
    for name in (REGISTER, CAD):
        officer.match(name)
        officer.press("Save and load")
    take(officer, "files", "section")
    officer.match(LAB)
    take(officer, "match", ".tiles")
    officer.press("Save and load")
    officer.go("Fix")
    take(officer, "fix", "#near")
    officer.go("Decide")
    take(officer, "decide", ".headline .columns")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch, chromium() as browser:
        os.environ["ITSC_HOME"] = scratch
        with app_in_thread(None) as server:
            context = browser.new_context(viewport={"width": WIDTH, "height": 640})
            made = awkward_files(Path(scratch, "files"), 3000, range(1, 7), COMMUNITY)
            walk_through(Officer(context, server.launch.link), made)
