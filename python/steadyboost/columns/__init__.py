"""Takes in frames, labels, totals and exposures, and gives out what a booster reads."""

from .amounts import Array, Rates, as_amounts, as_rates, total_name
from .bad_rows import BadRows
from .features import Features, as_dense_codes, as_matrix, take_rows
from .layout import Columns
from .tables import Table, as_coded, as_series, read_series, read_table

__all__ = [
    "Array",
    "BadRows",
    "Columns",
    "Features",
    "Rates",
    "Table",
    "as_amounts",
    "as_coded",
    "as_dense_codes",
    "as_matrix",
    "as_rates",
    "as_series",
    "read_series",
    "read_table",
    "take_rows",
    "total_name",
]
