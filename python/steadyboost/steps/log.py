"""A training callback that shows what step control did in each round."""

from typing import TYPE_CHECKING, Any

import numpy as np
import xgboost
from numpy.typing import NDArray

from ..extras import needs_extra
from .recording import STEP_FIELDS, record_steps, take_steps

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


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

    # This tells training that the callback does not change a custom objective between rounds.
    leaves_objective_alone = True

    def __init__(self) -> None:
        super().__init__()
        self._steps: list[NDArray[np.float64]] = []
        self._boosters: list[xgboost.Booster] = []

    def __getstate__(self) -> dict[str, Any]:
        """Leave the boosters out, as a checkpoint can pickle a run's callbacks."""
        return self.__dict__ | {"_boosters": []}

    def before_training(self, model: Any) -> Any:
        """Start recording.

        Parameters
        ----------
        model : Booster
            The model in training. Under ``cv`` it holds the booster of each fold.

        Returns
        -------
        Booster
            The same model.
        """
        self._steps = []
        folds = getattr(model, "cvfolds", None)
        self._boosters = [model] if folds is None else [fold.bst for fold in folds]
        for booster in self._boosters:
            record_steps(booster, True)
        return model

    def _collect(self) -> None:
        self._steps.extend(np.mean([take_steps(booster) for booster in self._boosters], axis=0))

    def after_iteration(self, model: Any, epoch: int, evals_log: Any) -> bool:
        """Collect the round, so that it is there even if a later one fails.

        Parameters
        ----------
        model : Booster
            The model in training. Under ``cv`` it holds the booster of each fold.
        epoch : int
            The number of the round.
        evals_log : dict
            The scores so far.

        Returns
        -------
        bool
            Always False, so that training goes on.
        """
        self._collect()
        return False

    def after_training(self, model: Any) -> Any:
        """Stop recording.

        Parameters
        ----------
        model : Booster
            The model in training. Under ``cv`` it holds the booster of each fold.

        Returns
        -------
        Booster
            The same model.
        """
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
            Indexed by the round, with these columns.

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
        """Draw each column that has values against the round.

        Returns
        -------
        matplotlib.figure.Figure
            A new figure, with a panel for each column.

        Raises
        ------
        ValueError
            If no round has been recorded.
        """
        with needs_extra("StepLog.plot"):
            from .plot import plot_steps

        frame = self.to_frame().dropna(axis="columns", how="all")
        if frame.empty:
            raise ValueError("Nothing is recorded yet. Pass this StepLog in `callbacks` first.")
        return plot_steps(frame)
