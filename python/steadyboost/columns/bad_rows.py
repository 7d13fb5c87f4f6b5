"""Tells in an error message where the bad rows are."""

import numpy as np
from numpy.typing import NDArray


class BadRows:
    """The rows of a mask that has some.

    Attributes
    ----------
    first : int
        The position of the first.
    in_all : str
        How many there are, in parentheses.
    """

    def __init__(self, mask: NDArray[np.bool_]) -> None:
        count = np.count_nonzero(mask)
        self.first = int(mask.argmax())
        self.in_all = f"({count} {'row' if count == 1 else 'rows'} in all)"

    def __str__(self) -> str:
        """Give both, as in "at row 7 (3 rows in all)"."""
        return f"at row {self.first} {self.in_all}"
