"""A schedule means the same to `itsc daily` as to `itsc serve`."""

import random
from datetime import datetime
from itertools import islice, product

import pytest
from cronsim import CronSim
from pydantic import ValidationError

from itsc.schemas.operation import Schedule

TERMS = (
    "* 0 05 5-5 5-05 0-59 5/10 */7 */60 */70 10-50/20 50-10",
    "* 7 0-0 6-18 6-18/4 23/2 */5 */24",
    "* * * * 1 2 10 29 30 31 */10 L LW 15W 1-7 1-31 5-5 */1 */2 1-31/2 31/2 20-25/10",
    "* * * * 2 jan JAN-MAR 3-3 mar-mar mar-3 12/2 */3 2-11/3 nov-feb",
    "* * * * 0 1 7 mon 1-5 0-6 0-7 1-7 5-7 7-7 sun-sat mon-sun */2 1/2 1-5/2 1-7/2 5L 1#2 7#1 1#5",
)


def is_accepted(line):
    try:
        return bool(Schedule(monitor=line))
    except ValidationError:
        return False


@pytest.mark.parametrize(
    "line", ["0 6 * * *", "*/15 6-18 * * mon-fri", "0 8 1,15 * *", "0 8 L * *", "0 7 * */3 1#1"]
)
def test_everyday_lines_are_accepted(line):
    assert is_accepted(line)


def test_prefect_runs_every_accepted_line_at_the_same_times():
    from prefect._vendor.croniter import croniter  # noqa: PLC0415 (slow, and only for this test)

    rng = random.Random(0)
    lines = {
        " ".join(",".join(rng.sample(each.split(), rng.choice([1, 1, 1, 2]))) for each in TERMS)
        for _ in range(4000)
    }
    accepted = sorted(filter(is_accepted, lines))
    assert 200 < len(accepted) < len(lines) / 2
    for line, year in product(accepted, (2027, 2028)):
        start = datetime(year, 2, 26, 23, 59, 59)
        theirs, ours = croniter(line, start), list(islice(CronSim(line, start), 8))
        assert [theirs.get_next(datetime) for _ in ours] == ours, line
