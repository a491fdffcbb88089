"""Reads the library's Arrow streams with ctypes alone, and lends them to other packages."""

import ctypes
import sys
import threading
from collections.abc import Iterator
from ctypes import CFUNCTYPE, POINTER, byref, c_char_p, c_int, c_int64, c_void_p
from itertools import pairwise
from typing import Any

from . import _native, errors

Cell = int | float | bool | str | None
INTEGER, NUMBER, FLAG, TEXT, NAME = "l", "g", "b", "U", "i"  # Arrow's letters for our types.
_Release = CFUNCTYPE(None, c_void_p)
_Get = CFUNCTYPE(c_int, c_void_p, c_void_p)


class _Schema(ctypes.Structure):
    pass


class Array(ctypes.Structure):
    """A batch, or one of its columns. Ours have no offset."""

    def buffer(self, index: int, size: int) -> memoryview:
        return memoryview((ctypes.c_ubyte * size).from_address(self.buffers[index])).cast("B")

    def bits(self, index: int) -> memoryview:
        return self.buffer(index, (self.length + 7) // 8)

    def texts(self) -> list[str]:
        offsets = self.buffer(1, 8 * (self.length + 1)).cast("q")
        characters = self.buffer(2, offsets[-1])
        return [str(characters[start:end], "utf-8") for start, end in pairwise(offsets)]

    def cells(self, kind: str, count: int) -> list[Cell]:
        """Gives the first `count`."""
        values: list[Any]
        if kind == TEXT:
            values = self.texts()[:count]
        elif kind == FLAG:
            bits = self.bits(1)
            values = [bool(bits[i // 8] >> i % 8 & 1) for i in range(count)]
        elif kind == NAME:
            names = self.dictionary.contents.texts() or [None]
            values = [names[index] for index in self.buffer(1, 4 * count).cast("i")]
        elif kind == NUMBER:
            values = list(self.buffer(1, 8 * count).cast("d"))
        else:
            values = list(self.buffer(1, 8 * count).cast("q"))
        if not self.null_count:
            return values
        present = self.bits(0)
        return [value if present[i // 8] >> i % 8 & 1 else None for i, value in enumerate(values)]


def _ending(node: type[ctypes.Structure]) -> list[tuple[str, Any]]:
    """Gives the last fields of a schema or an array."""
    return [
        ("children", POINTER(POINTER(node))),
        ("dictionary", POINTER(node)),
        ("release", _Release),
        ("private_data", c_void_p),
    ]


_Schema._fields_ = [
    *((name, c_char_p) for name in ("format", "name", "metadata")),
    *((name, c_int64) for name in ("flags", "n_children")),
    *_ending(_Schema),
]
Array._fields_ = [
    *((name, c_int64) for name in ("length", "null_count", "offset", "n_buffers", "n_children")),
    ("buffers", POINTER(c_void_p)),
    *_ending(Array),
]


class _Stream(ctypes.Structure):
    _fields_ = [
        ("get_schema", _Get),
        ("get_next", _Get),
        ("get_last_error", c_void_p),
        ("release", _Release),
        ("private_data", c_void_p),
    ]


def _start(rows: _native.Handle) -> _Stream:
    stream = _Stream()
    _native.check(_native.library.rp_rows_stream(rows, byref(stream)))
    return stream


def _release(*structs: _Stream | _Schema | Array) -> None:
    for struct in structs:
        if struct.release:
            struct.release(byref(struct))


def _get(method: Any, stream: _Stream, result: _Schema | Array) -> bool:
    if method(byref(stream), byref(result)):
        raise errors.OutOfMemoryError("out of memory; ask for fewer rows or columns")
    return bool(result.release)


def kinds_of(rows: _native.Handle) -> dict[str, str]:
    """Gives the type of each column, by its name."""
    stream, schema = _start(rows), _Schema()
    try:
        _get(stream.get_schema, stream, schema)
        fields = [schema.children[i].contents for i in range(schema.n_children)]
        return {_native.decode(field.name): field.format.decode() for field in fields}
    finally:
        _release(schema, stream)


class Batch:
    """Some rows. Their columns last as long as this does."""

    def __init__(self) -> None:
        self.array = Array()

    def __del__(self) -> None:
        _release(self.array)

    def __len__(self) -> int:
        return int(self.array.length)

    def columns(self) -> list[Array]:
        return [self.array.children[i].contents for i in range(self.array.n_children)]


def batches(rows: _native.Handle) -> Iterator[Batch]:
    stream = _start(rows)
    try:
        while _get(stream.get_next, stream, (batch := Batch()).array):
            yield batch
    finally:
        _release(stream)


_new_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, c_void_p, c_char_p, c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi)
)
_CAPSULE_NAME = b"arrow_array_stream"


class _Loan:
    def __init__(self, stream: _Stream) -> None:
        self.stream = stream
        self.capsule: object = _new_capsule(byref(stream), _CAPSULE_NAME, None)


# A capsule's destructor may run while an exception is being raised, which a callback of ctypes
# cannot do. So the capsules have none. They are kept here, and `collect` stands in for it.
_loans: list[_Loan] = []
_loans_lock = threading.Lock()


def collect() -> None:
    """Releases the streams of the capsules that only this module still refers to."""
    with _loans_lock:
        for loan in [loan for loan in _loans if sys.getrefcount(loan.capsule) == 2]:
            _release(loan.stream)
            _loans.remove(loan)


def lend(rows: _native.Handle) -> object:
    """Gives a new stream, as Arrow's PyCapsule interface has it."""
    collect()
    loan = _Loan(_start(rows))
    capsule = loan.capsule
    with _loans_lock:
        _loans.append(loan)
    return capsule
