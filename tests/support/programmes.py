"""Programme folders for tests."""

import errno
import os
from datetime import date
from pathlib import Path

import numpy as np
import polars as pl

from itsc.tasks.context import open_programme
from itsc.tasks.count.counts import count
from itsc.tasks.ingest.step import ingest
from itsc.tasks.link.episodes import link
from itsc.tasks.programme import synthetic
from itsc.tasks.programme.tables import coded_table

GOAL = 'name = "Test"\nsubgroups = ["sex", "site"]\n[goal]\nsensitivity = 0.9\n'
CAD = '[[cad]]\nproduct = "CAD4TB"\nversion = "6"\nscale = 100\nthreshold = 70\n'
SCREENINGS = "person_id,screened_on,score"
RESULTS = "person_id,tested_on,result"
TOTALS = ("screened", "tested", "verified", "confirmed", "cartridges")


class Programme:
    def __init__(self, folder, settings=GOAL + CAD):
        self.folder = folder
        (folder / "inbox").mkdir(parents=True)
        self.configure(settings)

    def configure(self, settings):
        (self.folder / "programme.toml").write_text(settings, encoding="utf-8")

    def name_every_group(self):
        """So that a test can tell sites apart with a person or two at each."""
        with (self.folder / "programme.toml").open("a", encoding="utf-8") as settings:
            settings.write("[report]\nmin_group = 0\n")

    def save(self, name, *lines):
        (self.folder / "inbox" / name).write_text("\n".join(lines) + "\n", encoding="utf-8")

    def screen(self, month, *, people=2000, seed=0, change=lambda screenings: screenings):
        """A synthetic month of 2025, tested at 70 with a one-in-ten audit."""
        rng = np.random.default_rng([seed, month])
        screenings, results = synthetic.exports(
            synthetic.cohort(people, rng), date(2025, month, 1), rng
        )
        change(screenings).write_csv(self.folder / "inbox" / f"cad_{month:02}.csv")
        results.write_csv(self.folder / "inbox" / f"xpert_{month:02}.csv")

    def load(self, as_of=date(2026, 12, 31)):
        """The steps as far as the counts, which are far quicker than a whole run."""
        with open_programme(self.folder, as_of) as run:
            ingest(run)
            linked = link(run)
            self.counted = {each.of.version: each for each in count(run, linked)}
            self.intake = coded_table(run, "intake")
            self.problems = coded_table(run, "problems")
        return self

    def totals(self, version="6", **only):
        timeline = self.counted[version].timeline
        return (
            (timeline.filter(**only) if only else timeline).select(TOTALS).sum().row(0, named=True)
        )

    def scores(self, version="6"):
        rows = self.counted[version].timeline.select("step", "screened").rows()
        return sorted(step for step, people in rows for _ in range(people))

    def accounts(self):
        """Each file's read, kept, repeated and set aside."""
        counts = self.intake.select("file", "read", "kept", "repeated", "set_aside")
        return {file: tuple(rest) for file, *rest in counts.rows()}

    def state(self):
        """All that later steps depend on."""
        timelines = {
            name: each.timeline.sort(pl.all()).rows() for name, each in self.counted.items()
        }
        return timelines, self.accounts(), self.problems.rows()


def people(screened, tested=0, verified=0, confirmed=0, cartridges=0):
    return dict(zip(TOTALS, (screened, tested, verified, confirmed, cartridges), strict=True))


def refusing_writes(monkeypatch, folder):
    """As root, permissions would stop nothing."""
    opened = os.open

    def refuse(path, flags, *rest, **named):
        if flags & (os.O_WRONLY | os.O_RDWR) and folder in Path(path).parents:
            raise OSError(errno.EROFS, "Read-only file system", str(path))
        return opened(path, flags, *rest, **named)

    monkeypatch.setattr(os, "open", refuse)
