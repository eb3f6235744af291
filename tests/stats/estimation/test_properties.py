"""What holds for any counts at all."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import ndtr
from scipy.stats import beta
from streams import counts_of, stream
from tallies import BLANK, THRESHOLDS, below, both_tables, flagged, frame, with_subgroups

from itsc.schemas.tables import OF_CAD
from itsc.stats.accuracy.measures import sensitivity
from itsc.stats.counts import Assumptions
from itsc.stats.decision.calibration import posterior_of_everyone
from itsc.stats.estimation import logistic
from itsc.stats.estimation.estimate import estimate
from itsc.stats.estimation.tallies import AUDIT, UNKNOWN, Tallies

pytestmark = pytest.mark.filterwarnings("error")


@st.composite
def cell(draw):
    row = BLANK | {
        "step": draw(st.integers(0, 100)),
        "stratum": draw(st.sampled_from([0, 1, 9])),
        "flagged": draw(st.sampled_from([True, False, None])),
        "referral": draw(st.sampled_from([None, "audit", "clinical"])),
        "symptoms": draw(st.sampled_from([None, True, False])),
    }
    most = row["screened"] = draw(st.sampled_from([1, 3, 40, 5_000_000]))
    for name in "verified", "confirmed", "trace":
        most = row[name] = draw(st.sampled_from([most, most // 2, most // 50, 0]))
    return row


rows = st.lists(cell(), min_size=1, max_size=12)
assumptions = st.fixed_dictionaries(
    {
        "algorithm": st.sampled_from(["cad", "symptom_or_cad"]),
        "trace": st.sampled_from(["confirmed", "negative", "unverified"]),
        "xpert_specificity": st.sampled_from([1, 0.98]),
        "prevalence": st.sampled_from([None, 0.01]),
    }
)


@given(rows, rows, assumptions)
def test_any_counts_give_shares_inside_their_limits(first, second, assumed):
    table, summary = both_tables(with_subgroups("g", a=[first], b=[second]), **assumed)
    for each in table, summary:
        assert each.select(pl.all_horizontal(pl.selectors.float().is_finite().all())).item()
    for name in OF_CAD:
        low, value, high = (table[name + end] for end in ("_low", "", "_high"))
        assert ((low <= value + 1e-6) & (value <= high + 1e-6) & (low >= -1e-6)).all()
        assert name == "nnt" or (high <= 1 + 1e-6).all()
        assert table.filter(value.is_null())["note"].null_count() == 0
    rises = pl.col("sensitivity").diff().over("level") > 1e-12
    assert not table.select(rises.any()).item()


@given(rows, assumptions, st.integers(0, 9))
def test_row_order_and_repeated_keys_change_nothing(cells, assumed, seed):
    doubled = frame(cells).with_columns(pl.col("screened", "verified", "confirmed", "trace") * 2)
    shuffled = frame(cells, cells).sample(fraction=1, shuffle=True, seed=seed)
    for one, other in zip(
        both_tables(doubled, **assumed), both_tables(shuffled, **assumed), strict=True
    ):
        assert one.equals(other)


@pytest.mark.parametrize(("found", "missed"), [(9, 1), (124, 14), (40_000, 9_000)])
def test_draws_from_exact_counts_follow_the_beta_distribution(found, missed):
    cells = frame(flagged(50_000, confirmed=found), below(50_000, 50_000, missed))
    draws = estimate(cells, THRESHOLDS, Assumptions()).cad.sensitivity_draws[50]
    twin = beta(found + 0.5, missed + 0.5)
    assert twin.cdf(np.quantile(draws, [0.025, 0.5, 0.975])) == pytest.approx(
        [0.025, 0.5, 0.975], abs=0.04
    )
    assert draws.std() == pytest.approx(twin.std(), rel=0.1)


@pytest.mark.parametrize(("look_healthy", "audit_rate"), [(0, 0.08), (0.08, 0.08), (0.08, 0.75)])
def test_the_interval_holds_the_truth_in_repeated_programmes(look_healthy, audit_rate):
    rng = np.random.default_rng(1)
    edges = np.linspace(-3, 6, 100)
    well, ill = (np.diff(ndtr(edges - mean), prepend=0, append=1) for mean in (0, 2.3))
    ill = (1 - look_healthy) * ill + look_healthy * well
    cut = np.searchsorted(ill.cumsum(), 0.1)
    step, zero = np.arange(101), np.zeros(101, int)
    chance, truth, held = np.where(step >= cut, 1, audit_rate), ill[cut:].sum(), []
    for _ in range(150):
        cases, others = rng.poisson(900 * ill), rng.poisson(5_100 * well)
        confirmed = rng.binomial(cases, chance)
        verified = confirmed + rng.binomial(others, chance)
        columns = dict.fromkeys(Tallies._fields, zero)
        columns |= {"step": step, "flagged": (step >= cut) * 1, "symptoms": zero + UNKNOWN}
        results = {"screened": verified, "verified": verified, "confirmed": confirmed}
        tested = Tallies(**columns | results | {"referral": zero + AUDIT})
        rest = Tallies(**columns | {"screened": cases + others - verified})
        found = estimate(Tallies(*np.hstack([tested, rest])), THRESHOLDS, Assumptions())
        _, low, high = np.array(sensitivity(found, found.cad))[:, cut]
        held.append(low <= truth <= high)
        assert high - low < 0.2
    assert np.mean(held) >= 0.9


def test_the_fit_converges_where_no_shape_suits_a_large_programme(monkeypatch):
    counts, fitted = counts_of(stream(60, people=20_000, months=range(24))), []
    for steps in 30, 31:
        monkeypatch.setattr(logistic, "MOST_STEPS", steps)
        fitted.append(posterior_of_everyone(counts, Assumptions()).estimate.false_rate)
    assert fitted[0] == fitted[1]
