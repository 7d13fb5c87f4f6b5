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
    def __init__(self, data: bytes) -> None:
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
        array = np.frombuffer(self._data, dtype, count, self._at)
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
            trees.append(self._data[start : self._at])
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


def decode(data: bytes) -> Any:
    """Read what a booster has just saved, or one of the trees that this leaves in bytes."""
    return _Reader(data).value()


def encode(value: Any) -> bytes:
    """Write what :func:`decode` returns. Arrays must keep their types, and bytes are copied."""
    match value:
        case bytes():
            return value
        case np.ndarray():
            return b"[$" + _MARKERS[value.dtype] + b"#" + _length(len(value)) + value.tobytes()
        case None | bool():
            return {None: b"Z", True: b"T", False: b"F"}[value]
        case int():
            return b"L" + value.to_bytes(8, signed=True)
        case str():
            return b"S" + _text(value)
        case list():
            return b"".join([b"[#", _length(len(value)), *map(encode, value)])
        case dict():
            return b"".join([b"{", *(_key(k) + encode(v) for k, v in value.items()), b"}"])
        case _:
            return b"d" + struct.pack(">f", value)
