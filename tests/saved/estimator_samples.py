"""Saves a small estimator in the installed version's format: `python estimator_samples.py 3`.

Run it once for each new format, and never again for an old one. Formats 1 and 2 hold a plain
estimator. From format 3 it is a tuned one with a baseline and a distribution.
"""

import json
import pickle
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import GridSearchCV

import steadyboost


def policies(rows, seed):
    """Return a frame with text, blanks, a level that has no rows and a marker, and its totals."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"bonus": rng.integers(0, 9, rows), "years": rng.uniform(0.5, 2, rows)})
    X["job"] = rng.choice(["clerk", "nurse", "Bäcker", None], rows)
    X["zone"] = pd.Categorical(rng.choice([30, 10, 20], rows), [30, 20, 10, 40])
    effect = 0.1 * X["bonus"] + np.sin(X["bonus"]) + X["job"].isna() + (X["zone"] == 20)
    return X, rng.gamma(2 * rng.poisson(X["years"] * np.exp(effect)))


def with_baseline(X):
    """Add the column that the samples have had since format 3."""
    return X.assign(old=1 + X["bonus"] % 2)


def quotes():
    """Return rows that also have a label, and a declared level, that training did not."""
    X = policies(24, seed=1)[0]
    X.loc[::5, "job"], X.loc[::7, "zone"] = "pilot", 40
    return with_baseline(X)


if __name__ == "__main__":
    stem = Path(__file__).with_name(f"estimator_format{sys.argv[1]}")
    params = {"missing": 0, "monotone_constraints": {"bonus": 1}, "max_depth": 3, "n_jobs": 1}
    params |= {"exposure": "years", "baseline": "old", "n_estimators": 3}
    model = steadyboost.XGBTweedieRegressorCV(cv=2, **params)
    search = GridSearchCV(model, {"power": [1.3]}, scoring=steadyboost.d2_scorer(), cv=2)
    X, y = policies(2000, seed=0)
    model = search.fit(with_baseline(X), y).best_estimator_
    model.save_model(stem.with_suffix(".ubj"))
    stem.with_suffix(".pickle").write_bytes(pickle.dumps(search))
    expected = {"totals": model.predict(quotes()).tolist(), "dispersion": model.dispersion_}
    X, y = policies(500, seed=2)
    expected["score"] = search.score(with_baseline(X), y)
    expected["settings"] = model.settings_
    expected["quantiles"] = model.predict_distribution(quotes()).ppf(0.9).tolist()
    stem.with_suffix(".json").write_text(json.dumps(expected) + "\n")
