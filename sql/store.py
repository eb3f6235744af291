"""An open store: named queries in, Polars frames out."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from typing import Any

import duckdb
import polars as pl
from pydantic_core import to_json

from itsc.schemas.messages import Message

ROW_TABLES = ("screening_rows", "result_rows", "row_problems")
Call = tuple[duckdb.Statement, dict[str, object]]

_parsed: dict[str, list[duckdb.Statement]] = {}


class Store:
    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection = connection
        self._defined: set[str] = set()
        self._recalled: dict[str, pl.DataFrame] = {}

    def define(self, *queries: str, **arguments: object) -> None:
        """Run each of these, which make temporary macros and views, unless it has been."""
        for query in queries:
            if query not in self._defined:
                self.run(query, **arguments)
                self._defined.add(query)

    def run(self, query: str, /, **arguments: object) -> None:
        """Run `file.name`. An argument is a `$parameter`, or a table if it is a frame.

        Where the query has `{rows}`, the argument `rows` says which of ROW_TABLES that is.
        """
        self.rows(query, **arguments)

    def rows(self, query: str, /, **arguments: object) -> list[tuple[Any, ...]]:
        with self._up_to_last(query, arguments) as (last, parameters):
            return self._connection.execute(last, parameters).fetchall()

    def value(self, query: str, /, **arguments: object) -> Any:
        rows = self.rows(query, **arguments)
        return rows[0][0] if rows else None

    def record[Record](self, kind: Callable[..., Record], query: str) -> Record | None:
        """The one row of a query as a typed value, if it has a row."""
        return next((kind(*row) for row in self.rows(query)), None)

    def frame(self, query: str, /, **arguments: object) -> pl.DataFrame:
        with self._up_to_last(query, arguments) as (last, parameters):
            return pl.DataFrame(self._connection.sql(last, params=parameters))

    def recalled(self, query: str) -> pl.DataFrame:
        """A frame that several steps ask for. It is fetched again after any transaction."""
        if query not in self._recalled:
            self._recalled[query] = self.frame(query)
        return self._recalled[query].clone()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self._connection.begin()
        try:
            yield
        except BaseException:
            self._connection.rollback()
            self._defined.clear()
            raise
        finally:
            self._recalled.clear()
        self._connection.commit()

    @contextmanager
    def _up_to_last(self, query: str, arguments: dict[str, object]) -> Iterator[Call]:
        """Runs all of a query's statements but the last, whose answer the caller wants."""
        frames = {k: v for k, v in arguments.items() if isinstance(v, pl.DataFrame)}
        for name, frame in frames.items():
            self._connection.register(name, _Stream(frame))
        file, _, name = query.partition(".")
        text = _named_queries(file)[name]
        if arguments.get("rows") in ROW_TABLES:
            text = text.replace("{rows}", str(arguments["rows"]))
        if text not in _parsed:
            _parsed[text] = self._connection.extract_statements(text)
        *earlier, last = (
            (statement, {key: arguments[key] for key in statement.named_parameters})
            for statement in _parsed[text]
        )
        for call in earlier:
            self._connection.execute(*call).fetchall()
        yield last
        for name in frames:
            self._connection.unregister(name)


def as_columns(message: Message | None) -> dict[str, str | None]:
    """A message as the `code` and `figures` that a table holds."""
    if message is None:
        return {"code": None, "figures": None}
    return {"code": message.code, "figures": to_json(message.figures).decode()}


def from_columns(code: str, figures: str) -> Message:
    return Message(code, **json.loads(figures))


class _Stream:
    """Shows DuckDB only the Arrow stream of a frame, which needs no pyarrow."""

    def __init__(self, frame: pl.DataFrame) -> None:
        self._frame = frame

    def __arrow_c_stream__(self, requested_schema: object | None = None) -> object:
        return self._frame.__arrow_c_stream__(requested_schema)


@cache
def _named_queries(file: str) -> dict[str, str]:
    text = (files(__package__) / "queries" / f"{file}.sql").read_text(encoding="utf-8")
    parts = re.split(r"^-- name: (\w+)$", text, flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2], strict=True))
