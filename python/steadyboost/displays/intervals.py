"""How far chance alone can move what the diagnostics observe. Rows are taken as independent."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import special

CONFIDENCE = 0.95
#: The normal quantile that goes with it.
DEVIATIONS = float(special.ndtri((1 + CONFIDENCE) / 2))
# With fewer positive totals a group cannot show its own variance, and gets at least the pooled one.
_ENOUGH_TOTALS = 10


def rate_intervals(rows: pd.DataFrame, keys: Any) -> pd.DataFrame:
    """Return the `low` and `high` end of an interval for the true rate of each group.

    A group's total is read as a Poisson count of equal lumps, whose size is its variance over its
    mean, and gets the exact interval of such a count (Fay and Feuer's gamma interval). So the
    interval is skewed as totals are, is never negative, and has a width even with no claims.
    """
    predicted = rows.drop(columns=["exposure", "observed"]).mean(axis=1)
    totals = pd.DataFrame({"observed": rows["observed"], "predicted": predicted})
    totals = totals.mul(rows["exposure"], axis=0)
    # What the predictions explain within a group is not chance. Their level there plays no part.
    levels = totals.groupby(keys, observed=True, dropna=False).transform("sum")
    scale = (levels["observed"] / levels["predicted"]).where(levels["predicted"] > 0, 0)
    totals = totals.assign(
        square=(totals["observed"] - scale * totals["predicted"]) ** 2,
        positive=totals["observed"] > 0,
        exposure=rows["exposure"],
        rows=1,
    )
    sums = totals.groupby(keys, observed=True, dropna=False).sum()
    total = sums["observed"]
    lump = (sums["square"] * sums["rows"] / (sums["rows"] - 1).clip(lower=1) / total).fillna(0)
    errors = totals["observed"] - totals["predicted"]
    pooled = (errors**2).sum() / total.sum() if total.any() else np.nan
    lump = lump.where(sums["positive"] >= _ENOUGH_TOTALS, np.maximum(lump, pooled))
    count, tail = total / lump, (1 - CONFIDENCE) / 2
    ends = pd.DataFrame(
        {
            "low": (lump * special.gammaincinv(count, tail)).where(total > 0, 0),
            "high": lump * special.gammainccinv(count + 1, tail),
        }
    )
    return ends.mask(lump == 0, total, axis=0).div(sums["exposure"], axis=0)
