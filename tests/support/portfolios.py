"""Seeded portfolios whose true rate, power and dispersion are known."""

import numpy as np
import pandas as pd


def tweedie_totals(rng, rate, exposure, power, dispersion):
    """Draw totals with the mean `exposure * rate` and variance `φ * exposure * rate**power`."""
    size = exposure * rate ** (2 - power) / dispersion
    if power == 1:
        return dispersion * rng.poisson(size)
    if power == 2:
        return rng.gamma(size, exposure * rate / size)
    claims = rng.poisson(size / (2 - power))
    scale = dispersion * (power - 1) * rate ** (power - 1)
    return rng.gamma(claims * (2 - power) / (power - 1), scale)


def portfolio(rows=3000, power=1.5, dispersion=2.0, seed=0, unit=1.0):
    """Return a frame with the exposure `years` in its middle, the totals and the true rates."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"age": rng.normal(size=rows), "years": rng.uniform(0.1, 2, rows)})
    X["region"] = pd.Categorical(rng.choice(["east", "north", "south", "west"], rows))
    X["power"] = np.where(rng.random(rows) < 0.1, np.nan, rng.integers(1, 9, rows))
    effect = 0.6 * np.tanh(X["age"]) + 0.5 * (X["region"] == "north") + 0.3 * (X["power"] > 5)
    rate = unit * np.exp(effect.to_numpy())
    return X, tweedie_totals(rng, rate, X["years"].to_numpy(), power, dispersion), rate


def french_look_alike(rows=3000):
    """Return policies and claims with the columns of the French motor data."""
    rng = np.random.default_rng(0)
    ranges = {"VehPower": (4, 15), "VehAge": (0, 30), "DrivAge": (18, 90), "BonusMalus": (50, 150)}
    policies = pd.DataFrame({name: rng.integers(*ends, rows) for name, ends in ranges.items()})
    policies = policies.assign(IDpol=np.arange(rows), Density=rng.integers(1, 9999, rows))
    policies["Exposure"] = rng.uniform(0.1, 1, rows)
    for name in ("Area", "VehBrand", "VehGas", "Region"):
        policies[name] = pd.Categorical(rng.choice(["A", "B", "C"], rows))
    policies["ClaimNb"] = rng.poisson(policies["Exposure"] * policies["BonusMalus"] / 200)
    owners = np.repeat(policies["IDpol"], policies["ClaimNb"])
    return policies, pd.DataFrame({"IDpol": owners, "ClaimAmount": rng.gamma(2, 900, len(owners))})


def motor_book(rows=4000, seed=0):
    """Return policies and their claims. Age and fuel act together, and `noise` does nothing.

    `value` and `fuel` have blanks, and `zone` has whole numbers for labels.
    """
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"age": rng.integers(18, 90, rows), "years": rng.uniform(0.1, 2, rows)})
    X["value"] = np.where(rng.random(rows) < 0.1, np.nan, rng.lognormal(0, 1, rows))
    X["region"] = rng.choice(["east", "north", "south", "west"], rows)
    X["fuel"] = rng.choice(np.array(["diesel", "petrol", None]), rows, p=[0.45, 0.45, 0.1])
    X["zone"] = pd.Categorical(rng.integers(1, 7, rows))
    X["noise"] = rng.normal(size=rows)
    effect = (50 - X["age"]) / 80 + 0.9 * ((X["age"] < 40) & (X["fuel"] == "diesel"))
    effect += 0.3 * np.log(X["value"]).clip(-1, 1).fillna(2) + 0.5 * (X["region"] == "north")
    effect += 0.1 * X["zone"].astype(int)
    return X, rng.poisson(0.5 * X["years"] * np.exp(effect))
