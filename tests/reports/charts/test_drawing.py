import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from itsc.reports.charts import drawing as engine
from itsc.reports.charts.theme import svg


def titled(title):
    return {"mark": "point", "title": title}


def test_threads_each_get_their_own_chart():
    titles = [f"Центр №{number}." for number in range(12)]
    with ThreadPoolExecutor() as pool:
        pictures = pool.map(svg, map(titled, titles))
    assert all(title in picture for title, picture in zip(titles, pictures, strict=True))


def test_drawing_goes_on_after_a_bad_chart_or_the_loss_of_the_child():
    with pytest.raises(ValueError, match="could not be drawn"):
        svg({"mark": "no such mark"})
    child = engine.start()
    child.kill()
    child.wait()
    assert "Again" in svg(titled("Again"))


def test_a_program_that_started_the_child_ends_quietly():
    program = "from itsc.reports.engine import start; start()"
    done = subprocess.run([sys.executable, "-X", "dev", "-c", program], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
