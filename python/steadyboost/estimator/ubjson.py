"""Reads and writes the binary JSON in which a booster saves itself.

Editing a model as text would take about as long as a small fit. Here its arrays stay NumPy arrays,
and each tree stays in bytes until it is asked for.
"""

import functools
import struct
from typing import Any

import numpy as np

_FORMATS = {"i": ">b", "U": ">B", "I": ">h", "l": ">i", "L": ">q", "d": ">f", "D": ">d"}
_SCALARS = {ord(marker): struct.Struct(code) for marker, code in _FORMATS.items()}
_DTYPES = {ord(marker): np.dtype(code) for marker, code in _FORMATS.items()}
_MARKERS = {dtype: bytes([marker]) for marker, dtype in _DTYPES.items()}
_CONSTANTS = {ord("Z"): None, ord("T"): True, ord("F"): False}
_LENGTH = struct.Struct(">xq")  # XGBoost writes every length as "L" and eight bytes.


def _length(count: int) -> bytes:
    return b"L" + count.to_bytes(8)


def _text(text: str) -> bytes:
    data = text.encode()
    return _length(len(data)) + data


_key = functools.cache(_text)
# Keys are in alphabetical order, so every tree opens with this one.
_TREE_START = b"{" + _text("base_weights")


class _Reader:
    def __init__(self, data: bytes | bytearray) -> None:
        self._data, self._at = data, 0

    def _count(self) -> int:
        count: int = _LENGTH.unpack_from(self._data, self._at)[0]
        self._at += _LENGTH.size
        return count

    def _text(self) -> str:
        start = self._at + _LENGTH.size
        self._at = start + _LENGTH.unpack_from(self._data, self._at)[0]
        return self._data[start : self._at].decode()

    def _object(self) -> dict[str, Any]:
        fields = {}
        while self._data[self._at] != ord("}"):
            key = self._text()
            fields[key] = self._trees() if key == "trees" else self.value()
        self._at += 1
        return fields

    def _array(self) -> Any:
        if self._data[self._at] == ord("#"):
            self._at += 1
            return [self.value() for _ in range(self._count())]
        dtype = _DTYPES[self._data[self._at + 1]]
        self._at += len("$d#")
        count = self._count()
        # A view would keep the whole file in memory, beside the trees that were cut from it.
        array = np.frombuffer(self._data, dtype, count, self._at).copy()
        self._at += array.nbytes
        return array

    def _trees(self) -> list[bytes]:
        self._at += len("[#")
        trees = []
        for remaining in reversed(range(self._count())):
            start = self._at
            if remaining:
                self._at = self._data.index(_TREE_START, start + 1)
            else:
                self.value()
            trees.append(bytes(memoryview(self._data)[start : self._at]))
        return trees

    def value(self) -> Any:
        marker = self._data[self._at]
        self._at += 1
        if scalar := _SCALARS.get(marker):
            self._at += scalar.size
            return scalar.unpack_from(self._data, self._at - scalar.size)[0]
        if marker == ord("["):
            return self._array()
        if marker == ord("{"):
            return self._object()
        return self._text() if marker == ord("S") else _CONSTANTS[marker]


def decode(data: bytes | bytearray) -> Any:
    """Read what a booster has just saved, or one of the trees that this leaves in bytes."""
    return _Reader(data).value()


def _write(value: Any, pieces: list[Any]) -> None:
    match value:
        case bytes():
            pieces.append(value)
        case np.ndarray():
            start = b"[$" + _MARKERS[value.dtype] + b"#" + _length(len(value))
            pieces += start, np.ascontiguousarray(value)
        case None | bool():
            pieces.append({None: b"Z", True: b"T", False: b"F"}[value])
        case int():
            pieces.append(b"L" + value.to_bytes(8, signed=True))
        case str():
            pieces.append(b"S" + _text(value))
        case list():
            pieces.append(b"[#" + _length(len(value)))
            for each in value:
                _write(each, pieces)
        case dict():
            pieces.append(b"{")
            for key, each in value.items():
                pieces.append(_key(key))
                _write(each, pieces)
            pieces.append(b"}")
        case _:
            pieces.append(b"d" + struct.pack(">f", value))


def encode(value: Any) -> bytearray:
    """Write what :func:`decode` returns. Arrays must keep their types, and bytes are copied.

    The pieces are joined only once, since large sets of categories can take hundreds of megabytes.
    """
    pieces: list[Any] = []
    _write(value, pieces)
    return bytearray().join(pieces)
