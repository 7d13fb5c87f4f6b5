"""A training callback that shows what step control did in each round."""

from typing import TYPE_CHECKING, Any

import numpy as np
import xgboost
from numpy.typing import NDArray
from xgboost._step_control import STEP_FIELDS, record_steps, take_steps

from .extras import needs_extra

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

_TITLES = {
    "loss": "Training loss",
    "delta": "Newton decrement (delta)",
    "alpha": "Factor applied (alpha)",
    "cubic_constant": "Cubic constant",
    "cosine": "Cosine to the full Newton step",
    "trials": "Trials",
}


class StepLog(xgboost.callback.TrainingCallback):
    """Record the step of each boosting round. Recording does not change the model.

    Pass it in ``callbacks`` to :func:`xgboost.train`, :func:`xgboost.cv` or a scikit-learn
    class. Each run replaces the last one's record. Under ``cv`` it holds the mean of the folds.

    Examples
    --------
    >>> log = steadyboost.StepLog()
    >>> xgboost.train({"step_control": "ada_aicn"}, data, 100, callbacks=[log])
    >>> log.to_frame().tail()
    """

    leaves_objective_alone = True

    def __init__(self) -> None:
        super().__init__()
        self._steps: list[NDArray[np.float64]] = []
        self._boosters: list[xgboost.Booster] = []

    def __getstate__(self) -> dict[str, Any]:
        """Leave the boosters out, as a checkpoint can pickle a run's callbacks."""
        return self.__dict__ | {"_boosters": []}

    def before_training(self, model: Any) -> Any:
        """Start recording."""
        self._steps = []
        folds = getattr(model, "cvfolds", None)
        self._boosters = [model] if folds is None else [fold.bst for fold in folds]
        for booster in self._boosters:
            record_steps(booster, True)
        return model

    def _collect(self) -> None:
        self._steps.extend(np.mean([take_steps(booster) for booster in self._boosters], axis=0))

    def after_iteration(self, model: Any, epoch: int, evals_log: Any) -> bool:
        """Collect the round, so that it is there even if a later one fails."""
        self._collect()
        return False

    def after_training(self, model: Any) -> Any:
        """Stop recording."""
        self._collect()  # A callback that stops training keeps later ones from the last round.
        for booster in self._boosters:
            record_steps(booster, False)
        self._boosters = []
        return model

    def to_frame(self) -> "pd.DataFrame":
        """Return one row for each round, with NaN where a column does not apply.

        Returns
        -------
        DataFrame
            ``loss``
                The training loss after the round, for each unit of weight.
            ``delta``
                ``sqrt(|sum g f|)`` for the trees ``f`` as grown, before the learning rate.
            ``alpha``
                The factor applied to them. Leaves' factors are averaged by their ``delta**2``.
            ``cubic_constant``
                AICN's C; with a C for each leaf, their median.
            ``cosine``
                ``delta / sqrt(sum g**2 / h)``: how well the trees match the full Newton step.
            ``trials``
                The factors that the adaptive rule tested, and the shorter ones that the guard did.
        """
        with needs_extra("StepLog.to_frame"):
            import pandas as pd

        frame = pd.DataFrame(np.reshape(self._steps, (-1, len(STEP_FIELDS))), columns=STEP_FIELDS)
        if (frame["trials"] % 1 == 0).all():
            frame = frame.astype({"trials": int})
        return frame.rename_axis("round")

    def plot(self) -> "Figure":
        """Draw each column that has values against the round, and return the figure."""
        with needs_extra("StepLog.plot"):
            from matplotlib import pyplot, ticker

        frame = self.to_frame().dropna(axis="columns", how="all")
        if frame.empty:
            raise ValueError("Nothing is recorded yet. Pass this StepLog in `callbacks` first.")
        figure = pyplot.figure(figsize=(9, 6.5), layout="constrained")
        for position, (name, values) in enumerate(frame.items(), 1):
            axes = figure.add_subplot(3, 2, position, title=_TITLES[name], xlabel="Round")
            axes.plot(values, marker=".", markersize=3, linewidth=1)
            axes.xaxis.set_major_locator(ticker.MaxNLocator(integer=True))
            if name == "trials":
                axes.yaxis.set_major_locator(ticker.MaxNLocator(integer=True, min_n_ticks=1))
            elif name == "alpha":
                axes.set_ylim(-0.05, 1.05)
            elif 0 < 20 * values.min() < values.max():
                axes.set_yscale("log")
        return figure
