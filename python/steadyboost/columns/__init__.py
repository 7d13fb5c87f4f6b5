"""Takes in frames, labels, totals and exposures, and gives out what a booster reads."""

from .amounts import Array, Rates, as_amounts, as_rates, total_name
from .bad_rows import BadRows
from .layout import Columns, as_dense_codes
from .tables import Matrix, Table, as_series, read_series, read_table

__all__ = [
    "Array",
    "BadRows",
    "Columns",
    "Matrix",
    "Rates",
    "Table",
    "as_amounts",
    "as_dense_codes",
    "as_rates",
    "as_series",
    "read_series",
    "read_table",
    "total_name",
]
