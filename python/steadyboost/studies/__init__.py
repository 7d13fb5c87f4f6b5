"""Reproduces the published evidence for bounded curvature and for AICN.

Each module of `NAMES` is a `study.Study`: it computes results, describes them and plots them.
`demo` is not one of them. It makes the quick fits of ``steadyboost demo``.
"""

NAMES = (
    *("stress", "splits", "stumps"),
    *("nesterov", "coordinate", "wine", "higgs", "random-trees"),
    "held-out",
)
