import json

import polars as pl
import pytest

from itsc import ItscError
from itsc.tasks.exchange.summaries import judged, summary_in
from itsc.tasks.exchange.transport import Reply

BATCH = pl.DataFrame({"dataElement": ["a", "b", "c"]}).with_columns(
    period=pl.lit("202503"), orgUnit=pl.lit("ou"), categoryOptionCombo=pl.lit("")
)
ALL_REJECTED = {"a": "", "b": "", "c": ""}


@pytest.mark.parametrize(
    ("status", "summary", "errors", "again"),
    [
        (409, {"status": "WARNING", "conflicts": None}, dict.fromkeys("abc"), []),
        (409, {"status": "WARNING", "rejectedIndexes": [1]}, {"a": None, "b": "", "c": None}, []),
        (200, {"status": "WARNING", "conflicts": [{"object": "40L"}]}, ALL_REJECTED, []),
        (200, {"status": "ERROR", "description": "The import failed"}, ALL_REJECTED, []),
        (409, {"status": "WARNING", "conflicts": [{"indexes": [9]}]}, ALL_REJECTED, []),
        (
            409,
            {"status": "ERROR", "conflicts": [{"errorCode": "E7610", "indexes": [0]}]},
            {"a": "E7610"},
            [["b", "c"]],
        ),
    ],
    ids=["unchanged", "no cause", "no place", "failed", "impossible place", "rest in doubt"],
)
def test_a_value_counts_as_taken_only_if_the_summary_shows_it(status, summary, errors, again):
    body = json.dumps({"response": {"importCount": {"ignored": 3}, **summary}}).encode()
    fates, batches = judged(BATCH, summary_in(Reply(status, body, is_framed=True)))
    assert dict(fates["dataElement", "error"].rows()) == errors
    assert [batch["dataElement"].to_list() for batch in batches] == again


@pytest.mark.parametrize(
    ("status", "body", "words"),
    [
        (200, b"<html>Log in</html>", "not an import summary"),
        (200, b'{"status": "OK"}', "not an import summary"),
        (502, b"", "HTTP 502"),
        (409, b'{"conflicts": [{"errorCode": "E7600"}]}', "no such data set"),
    ],
)
def test_some_answers_stop_the_sending(status, body, words):
    with pytest.raises(ItscError, match=words):
        summary_in(Reply(status, body, is_framed=True))
