"""Copies batches straight into the columns of a data frame, so that pandas needs no pyarrow."""

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import numpy as np
import pandas as pd

from . import _arrow, _native

_DTYPES = {
    _arrow.INTEGER: "int64",
    _arrow.NUMBER: "float64",
    _arrow.FLAG: "bool",
    _arrow.NAME: "int8",  # It widens as the names grow.
    _arrow.TEXT: "object",
}
_BATCHES_AHEAD = 3
_CACHED_ROWS = 1 << 16


def _unpack(array: _arrow.Array, index: int) -> Any:
    bits = np.frombuffer(array.bits(index), "uint8")
    return np.unpackbits(bits, count=array.length, bitorder="little").view("bool")


class _Column:
    """Memory that is never written stays untouched, so a column with no value costs little."""

    def __init__(self, kind: str, length: int) -> None:
        self.kind = kind
        self.values: Any = np.zeros(length, _DTYPES[kind])
        self.missing: Any = None
        self.codes: dict[str, int] = {}  # Of the names, in the order in which they came.

    def add(self, array: _arrow.Array, first: int) -> None:
        rows = slice(first, first + array.length)
        if array.null_count:
            self.missing = (
                np.zeros(len(self.values), "bool") if self.missing is None else self.missing
            )
            self.missing[rows] = array.null_count == array.length or ~_unpack(array, 0)
        if array.null_count == array.length:
            return
        if self.kind == _arrow.TEXT:
            self.values[rows] = array.texts()
        elif self.kind == _arrow.FLAG:
            self.values[rows] = _unpack(array, 1)
        elif self.kind == _arrow.NAME:
            self._add_names(array, rows)
        else:
            self.values[rows] = np.frombuffer(array.buffer(1, 8 * array.length), self.values.dtype)

    def _add_names(self, array: _arrow.Array, rows: slice) -> None:
        names = array.dictionary.contents.texts()
        codes = [self.codes.setdefault(name, len(self.codes)) for name in names]
        self.values = self.values.astype(np.min_scalar_type(-len(self.codes) - 2), copy=False)
        indexes = np.frombuffer(array.buffer(1, 4 * array.length), "int32")
        is_same = codes == list(range(len(codes)))
        self.values[rows] = indexes if is_same else np.array(codes, self.values.dtype).take(indexes)

    def finish(self) -> Any:
        if self.kind == _arrow.NAME:
            return self._categorical()
        if self.missing is None:
            return self.values
        if self.kind == _arrow.INTEGER:  # As floats with NaN, times would lose their last digits.
            return pd.arrays.IntegerArray(self.values, self.missing)
        if self.kind == _arrow.FLAG:
            return pd.arrays.BooleanArray(self.values, self.missing)
        self.values[self.missing] = np.nan if self.kind == _arrow.NUMBER else None
        return self.values

    def _categorical(self) -> Any:
        """The categories are sorted, so that the column sorts as text does."""
        names = sorted(self.codes)
        codes, order = self.values, [self.codes[name] for name in names]
        if order != list(range(len(names))):
            places = np.argsort(order).astype(codes.dtype)
            for first in range(0, len(codes), _CACHED_ROWS):  # take() widens all its indexes first.
                part = codes[first : first + _CACHED_ROWS]
                part[:] = places.take(part)
        if not names:
            codes.fill(-1)
        elif self.missing is not None:
            codes |= -self.missing.view("int8")  # That makes them -1.
        return pd.Categorical.from_codes(codes, names)


def _copy(batch: _arrow.Batch, columns: list[_Column], first: int) -> None:
    for column, array in zip(columns, batch.columns()):
        column.add(array, first)


def to_frame(rows: _native.Handle, kinds: dict[str, str], length: int) -> pd.DataFrame:
    """Another thread copies each batch while the library makes the next ones."""
    columns = [_Column(kind, length) for kind in kinds.values()]
    copying: deque[Future[None]] = deque()
    first = 0
    with ThreadPoolExecutor(1) as copier:
        for batch in _arrow.batches(rows):
            copying.append(copier.submit(_copy, batch, columns, first))
            first += len(batch)
            while len(copying) > (_BATCHES_AHEAD if first < length else 0):
                copying.popleft().result()
    with ThreadPoolExecutor(2) as finishers:
        finished = dict(zip(kinds, finishers.map(_Column.finish, columns)))
    return pd.DataFrame(finished, copy=False)
