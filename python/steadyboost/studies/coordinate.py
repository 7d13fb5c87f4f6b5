"""Adaptive against fixed C, with one coordinate as the weak learner."""

from . import cubic_chain
from .study import Claim, Context, Results, Section

plot = cubic_chain.plot


def compute(context: Context) -> Results:
    """Try the powers of 4 around the source's best constant."""
    size = context.size(20, 5)
    return cubic_chain.compare(context, "coordinate", size, (1, 4, 16, 64, 256), 100_000)


def describe(results: Results) -> Section:
    """Compare with the best of our constants, and with the source's."""
    claim = Claim(
        "Adaptive C needs clearly fewer steps than the best fixed C, which is 16",
        cubic_chain.against(results, "16"),
        cubic_chain.share(results, results["best_fixed"]) <= 0.9,
    )
    return Section(
        "Coordinate steps on Nesterov's function",
        cubic_chain.METHOD.format(**results) + ' We read "clearly fewer" as by a tenth or more.',
        cubic_chain.HEADER,
        cubic_chain.rows(results),
        [claim],
    )
