import polars as pl
import pytest

from itsc.schemas.protocol import apply_trace, audited, referred

PEOPLE = pl.DataFrame(
    [
        (True, False, None),
        (False, True, None),
        (False, None, "clinical"),
        (False, False, "clinical"),
        (False, False, "audit"),
        (False, True, "audit"),
    ],
    ["flagged", "symptoms", "referral"],
    orient="row",
)


@pytest.mark.parametrize(
    ("algorithm", "sent", "picked"), [("cad", [0], [4, 5]), ("symptom_or_cad", [0, 1, 2, 5], [4])]
)
def test_who_is_referred_and_who_is_audited(algorithm, sent, picked):
    for rule, rows in (referred, sent), (audited, picked):
        assert PEOPLE.select(rule(algorithm).arg_true()).to_series().to_list() == rows


@pytest.mark.parametrize(
    ("policy", "counts"),
    [("confirmed", (100, 60)), ("negative", (100, 20)), ("unverified", (60, 20))],
)
def test_forty_trace_results_among_a_hundred(policy, counts):
    assert apply_trace(policy, verified=100, confirmed=60, trace=40) == counts
