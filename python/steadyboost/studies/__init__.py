"""Reproduces the published evidence for bounded curvature and for AICN.

Each module of `NAMES` is a `study.Study`: it computes results, describes them and plots them.
"""

NAMES = (
    *("stress", "splits", "stumps"),
    *("nesterov", "coordinate", "wine", "higgs", "random-trees"),
    "held-out",
)
