"""Queries of the busiest pages. Django takes longer to build one than the database to run it."""

from collections.abc import Callable, Collection, Hashable, Mapping
from copy import copy
from functools import lru_cache, wraps
from typing import Any, Generic, ParamSpec, TypeVar

from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import Expression, QuerySet

Arguments = ParamSpec("Arguments")
Row = TypeVar("Row")

STATEMENTS_KEPT = 64
"""For each function."""


def compiled(build: Callable[Arguments, QuerySet[Any, Row]]) -> Callable[Arguments, list[Row]]:
    """Makes a function that builds a query return its rows, and build it only once.

    Positional arguments shape the query: each combination is built anew. Keyword arguments are ids,
    names, or lists of them, which the function may only hand on to a filter, as it is given
    stand-ins. It must depend on nothing else, such as the time. Rows are never remembered.
    """

    @lru_cache(STATEMENTS_KEPT)
    def statement(shape: tuple[Hashable, ...], **stand_ins: Hashable) -> _Statement[Row]:
        return _Statement(build(*shape, **stand_ins))  # type: ignore[arg-type]

    @wraps(build)
    def run(*shape: Arguments.args, **values: Arguments.kwargs) -> list[Row]:
        stand_ins = {name: _stand_in(name, value) for name, value in values.items()}
        try:
            return statement(shape, **stand_ins).rows(values)
        except EmptyResultSet:
            return []

    return run


class _Slot(Expression):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.name, self.mark = name, f"%s/*{name}*/"

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return self.mark, [self]


_slot = lru_cache(_Slot)  # A new expression is slow to hash.


def _stand_in(name: str, value: object) -> Hashable:
    """None and an empty list stand for themselves, as they call for other SQL."""
    return None if value is None else _slot(name) if _as_list(value) else ()


def _as_list(value: object) -> Collection[object]:
    return value if isinstance(value, Collection) and not isinstance(value, str) else [value]


class _Statement(Generic[Row]):
    """It hands Django's own compiler the SQL, so rows come out as they would from the query."""

    def __init__(self, query: QuerySet[Any, Row]) -> None:
        self._query, self._compiler = query, query.query.get_compiler(query.db)
        self._sql, self._parameters = self._compiler.as_sql()
        self._compiler.connection = connection  # Each thread's own.

    def rows(self, values: Mapping[str, object]) -> list[Row]:
        sql, parameters = self._sql, list[object]()
        for each in self._parameters:
            if isinstance(each, _Slot):
                parameters += (given := _as_list(values[each.name]))
                sql = sql.replace(each.mark, ", ".join(["%s"] * len(given)))
            else:
                parameters.append(each)
        compiler, query = copy(self._compiler), self._query.all()
        vars(compiler)["as_sql"] = lambda: (sql, parameters)
        vars(query.query)["get_compiler"] = lambda *args, **kwargs: compiler
        return list(query)
