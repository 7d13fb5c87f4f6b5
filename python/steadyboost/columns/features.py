"""The two forms of features that a booster can read: a matrix, or a list of columns.

Both hold only numbers, the codes of labels, and NaN for blanks. A frame stays a list of its own
columns, which spares a copy.
"""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from .tables import Matrix

Features: TypeAlias = Matrix | list[NDArray[Any]]


def take_rows(features: Features, rows: Any) -> Features:
    """Select rows by a mask, their positions or a slice."""
    if isinstance(features, list):
        return [column[rows] for column in features]
    return features if isinstance(rows, slice) and rows == slice(None) else features[rows]


def take_columns(matrix: Matrix, positions: Sequence[int]) -> Matrix:
    """Select columns of a matrix. A range of an array's is a view."""
    if not isinstance(positions, range):
        return matrix[:, positions]
    is_whole = len(positions) == matrix.shape[1]
    return matrix if is_whole else matrix[:, positions.start : positions.stop]


def as_matrix(features: Features) -> Matrix:
    """Join a list of columns."""
    return np.array(features, np.float32).T if isinstance(features, list) else features


def with_zeros(matrix: Matrix) -> Matrix:
    """Store every zero, which makes it a value to a booster."""
    return matrix.toarray() if sparse.issparse(matrix) else matrix


def without_zeros(features: Features) -> Matrix:
    """Leave out every zero, which makes it a blank to a booster."""
    matrix = sparse.csr_matrix(as_matrix(features), dtype=np.float32)
    if not matrix.data.all():
        matrix = matrix.copy()
        matrix.eliminate_zeros()
    return matrix


def as_dense_codes(features: Features) -> NDArray[np.float32]:
    """Copy the features into one array, with NaN wherever a booster sees a blank."""
    matrix = as_matrix(features)
    if not sparse.issparse(matrix):
        return np.array(matrix, np.float32, order="C")
    dense, stored = np.full(matrix.shape, np.nan, np.float32), matrix.tocoo()
    dense[stored.row, stored.col] = stored.data
    return dense
