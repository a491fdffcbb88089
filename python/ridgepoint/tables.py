"""Rows with named, typed columns."""

import html
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from . import _arrow, _native
from ._arrow import Cell
from ._native import library

if TYPE_CHECKING:
    import pandas

_ROWS_SHOWN = 20
_LONGEST_CELL = 60


def _shown(cell: Cell) -> str:
    text = "" if cell is None else f"{cell:.6g}" if isinstance(cell, float) else str(cell)
    return _native.printable(text if len(text) <= _LONGEST_CELL else text[:_LONGEST_CELL] + "…")


class Table:
    """A table that pandas, Polars, DuckDB and pyarrow take. Iterating gives a dict for each row."""

    def __init__(self, rows: _native.Handle) -> None:
        _arrow.collect()
        self._rows = rows
        self._kinds = _arrow.kinds_of(rows)

    @property
    def columns(self) -> list[str]:
        return list(self._kinds)

    def __len__(self) -> int:
        return int(library.rp_rows_count(self._rows))

    def _read(self, most: int) -> Iterator[dict[str, Cell]]:
        for batch in _arrow.batches(self._rows):
            count, kinds = min(len(batch), most), self._kinds.values()
            cells = [array.cells(kind, count) for array, kind in zip(batch.columns(), kinds)]
            yield from (dict(zip(self._kinds, row)) for row in zip(*cells))

    def __iter__(self) -> Iterator[dict[str, Cell]]:
        return self._read(len(self))

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """Starts a new stream of batches. A consumer that asks for other types casts them."""
        return _arrow.lend(self._rows)

    def to_pandas(self) -> "pandas.DataFrame":
        """Integers stay exact: they are int64, or Int64 where some are missing."""
        from . import _pandas

        return _pandas.to_frame(self._rows, self._kinds, len(self))

    def _head(self) -> tuple[list[list[str]], str]:
        """Gives the names and the first rows as text, and a line that counts all."""
        rows = [list(row.values()) for row in islice(self._read(_ROWS_SHOWN), _ROWS_SHOWN)]
        cells = [list(map(_shown, self._kinds)), *(list(map(_shown, row)) for row in rows)]
        part = f"{len(rows)} of " if len(rows) < len(self) else ""
        return cells, f"{part}{len(self):,} row{'' if len(self) == 1 else 's'}"

    def __repr__(self) -> str:
        cells, count = self._head()
        widths = [max(map(len, column)) for column in zip(*cells)]
        lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
        return "\n".join([*lines, count])

    def _repr_html_(self) -> str:
        (names, *rows), count = self._head()

        def line(tag: str, row: list[str]) -> str:
            return f"<tr>{''.join(f'<{tag}>{html.escape(cell)}</{tag}>' for cell in row)}</tr>"

        return (
            '<div class="tex2jax_ignore mathjax_ignore" style="overflow-x:auto;white-space:nowrap">'
            f"<table><thead>{line('th', names)}</thead>"
            f"<tbody>{''.join(line('td', row) for row in rows)}</tbody></table>{count}</div>"
        )


def copy_rows(table: int) -> _native.Handle:
    """Copies an rp_table."""
    rows = _native.Handle(library.rp_rows_free)
    _native.check(library.rp_table_rows(table, rows.out))
    return rows
