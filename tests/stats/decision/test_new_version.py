import polars as pl

from itsc.stats.decision.new_version import matching_step


def paired(new_step):
    """Ten people at each old step. Only those from 60 were tested, and half of them have TB."""
    old = pl.DataFrame({"old_step": range(100), "people": 10})
    return old.with_columns(new_step=new_step, confirmed=(pl.col("old_step") >= 60) * 5)


def test_a_provisional_threshold_flags_as_many_as_the_old_one():
    assert matching_step(paired(pl.col("old_step") // 2), 60) == 30
    assert matching_step(paired(pl.col("old_step")).tail(9), 60) is None


def test_a_provisional_threshold_keeps_nearly_all_known_cases():
    # The new version turns 50 to 69 upside down, so the cases from 60 to 69 now score 59 to 50.
    old = pl.col("old_step")
    pairs = paired(pl.when(old.is_between(50, 69)).then(119 - old).otherwise(old))
    assert matching_step(pairs, 60) == 52
