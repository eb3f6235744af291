import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextvars import Context, copy_context
from pathlib import Path

import pytest
import reported
from pypdf import PdfReader

from itsc.reports.charts.drawing import NotDrawnError, drawing_in_background, svg


def titled(title):
    return {"mark": "point", "title": title}


def test_threads_each_get_their_own_chart_from_the_other_process():
    titles = [f"Центр №{number}." for number in range(12)]
    with drawing_in_background(), ThreadPoolExecutor() as pool:
        pictures = [pool.submit(copy_context().run, svg, titled(title)) for title in titles]
    drawn_here = [Context().run(svg, titled(title)) for title in titles]
    assert [picture.result() for picture in pictures] == drawn_here
    assert titles[3] in pictures[3].result()


def test_drawing_goes_on_after_a_bad_chart():
    with drawing_in_background():
        with pytest.raises(NotDrawnError, match="could not be drawn"):
            svg({"mark": "no such mark"})
        assert "Again" in svg(titled("Again"))


def test_a_users_script_needs_no_main_guard_and_ends_quietly(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "from itsc.reports.charts.drawing import *\n"
        "with drawing_in_background(): print(svg({'mark': 'point'})[:4])\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "<svg\n", "")


def test_the_drawing_process_ends_when_a_run_is_killed():
    script = """
from itsc.reports.charts.drawing import drawing_in_background, svg
with drawing_in_background():
    print(len(svg({"mark": "point"})), flush=True)
    input()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as run:
        assert int(run.stdout.readline())
        run.kill()
        # Its output stays open for as long as any process that it started lives.
        assert run.communicate(timeout=20)[0] == b""


@pytest.mark.skipif(sys.platform != "linux", reason="limits the address space")
def test_a_crash_in_drawing_loses_only_the_charts(tmp_path):
    script = """
import resource, sys
from pathlib import Path
sys.path.insert(0, sys.argv[2])
import reported
from itsc.reports.charts.drawing import drawing_in_background
from itsc.tasks.reporting import write_reports

resource.setrlimit(resource.RLIMIT_AS, (8 << 30, 8 << 30))
with drawing_in_background():
    write_reports(reported.study(), Path(sys.argv[1]), ["latest"])
"""
    command = [sys.executable, "-c", script, tmp_path, Path(reported.__file__).parent]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert {path.suffix for path in tmp_path.iterdir()} == {".html", ".pdf", ".xlsx"}
    text = " ".join(page.extract_text() for page in PdfReader(tmp_path / "latest.pdf").pages)
    assert "could not be drawn" in text
