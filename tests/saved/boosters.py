"""The booster that this folder holds in each format. As a script, it saves one more format."""

import pickle
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import xgboost

FOLDER = Path(__file__).parent
PARAMS = {"objective": "count:poisson", "max_depth": 2, "nthread": 1, "credibility": 0}
PARAMS |= {"step_control": "ada_aicn", "curvature": "halley"}


def data(offset=True):
    """Return rows that need no random generator, so that they are the same in every version."""
    row = np.arange(60)
    frame = pd.DataFrame({"x": row % 5, "use": pd.Categorical.from_codes(row % 3, list("abc"))})
    margin = np.log(10.0 + row % 7) if offset else None
    return xgboost.DMatrix(frame, row % 5 + 2 * (row % 3), base_margin=margin)


if __name__ == "__main__":
    stem = FOLDER / f"booster_{sys.argv[1]}"
    model = xgboost.train(PARAMS, data(), 2)
    model.save_model(stem.with_suffix(".json"))
    model.save_model(stem.with_suffix(".ubj"))
    stem.with_suffix(".pickle").write_bytes(pickle.dumps(model))
    np.savetxt(stem.with_suffix(".txt"), model.predict(data(), output_margin=True)[:15], "%.9g")
