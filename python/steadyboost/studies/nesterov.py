"""Adaptive against fixed C, with full Newton steps."""

from . import cubic_chain
from .study import Claim, Context, Results, Section

plot = cubic_chain.plot


def compute(context: Context) -> Results:
    """Try the powers of 3 around the source's best constant."""
    return cubic_chain.compare(
        context, "newton", context.size(100, 20), (1, 3, 9, 27, 81, 243), 5000
    )


def describe(results: Results) -> Section:
    """Compare with the best of our constants, and with the source's."""
    best, seconds = results["best_fixed"], results["seconds"]
    claims = [
        Claim(
            "Adaptive C needs half the steps of the best fixed C, which is 81",
            cubic_chain.against(results, "81"),
            cubic_chain.share(results, best) <= 0.5,
        )
    ]
    share = seconds[cubic_chain.ADAPTIVE] / seconds[best]
    time = f"It took {share:.2f} of the time of C = {best} (published: half)."
    method, rows = cubic_chain.METHOD.format(**results), cubic_chain.rows(results)
    return Section(
        "Full Newton steps on Nesterov's function", method, cubic_chain.HEADER, rows, claims, time
    )
