"""A scikit-learn regressor for totals that accrue over an exposure."""

from collections.abc import Sequence
from typing import Any, Self

from ..columns import read_table
from .base import TweedieModel
from .boosters import open_model, resume
from .parameters import interactions_to_fit, params_to_fit, power_to_fit, refuses_new
from .progress import progress_callbacks
from .samples import evaluation_samples, has_whole_totals
from .state import State
from .training import FOLDS, Trainer


class XGBTweedieRegressor(TweedieModel):
    """Boosted trees for counts and costs, with a log link and variance ``φ μ**power``.

    It fits the rate ``y / exposure`` with the exposure as weight, then scales the model so that
    its total on the training data is the observed one.

    Parameters
    ----------
    power : float or "auto", default=1.5
        From 1 (Poisson) to 2 (Gamma). ``"auto"`` maximises the likelihood of cross-validated
        predictions, which takes three more fits on two thirds of the rows.
    exposure : str, int or None, default=None
        The column of ``X`` that holds each row's exposure: a name, or a position for arrays. It is
        not a feature. With None, every row has an exposure of 1.
    baseline : str, int or None, default=None
        The column of ``X`` that holds a known rate for each row, which the trees multiply. It is
        not a feature.
    interactions : int, list of pairs or None, default=None
        With 0, only main effects are fitted. A number adds up to so many pairs of features, and a
        list names the pairs. Such a model can become a :class:`Tariff`. None sets no restriction.
    handle_unknown : {"average", "error"}, default="average"
        What a label gets that training never had: about the average rate of rows like it, or an
        error. One that differs from a known label only by case, padding or leading zeros is known.
    **xgboost_params
        Those of :class:`xgboost.XGBRegressor`, apart from the objective and its power. Any that
        list features by position count neither the exposure nor the baseline. They include
        ``credibility``, which scales the regularisation that is estimated from the data,
        ``step_control``, which chooses how a round that is too long is shortened, and
        ``curvature``.

    Attributes
    ----------
    power_ : float
        The power that was fitted or given.
    dispersion_ : float
        φ: a total's variance is ``φ * exposure * rate**power_``. It is estimated out of sample
        under ``power="auto"``, and otherwise on the training data.
    n_features_in_ : int
        The number of columns in training, with the exposure and the baseline.
    feature_names_in_ : ndarray of str
        Their names. It is defined only after fitting on a frame.
    feature_importances_ : ndarray of shape (n_features_in_,)
        The importance of each column. That of the exposure or the baseline is 0.

    Examples
    --------
    >>> model = XGBTweedieRegressor(power="auto", exposure="years").fit(policies, costs)
    >>> premiums = model.predict_rate(quotes)
    """

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        *,
        eval_set: Sequence[tuple[Any, Any]] | None = None,
        sample_weight_eval_set: Sequence[Any] | None = None,
        verbose: bool | int = False,
        progress: bool = False,
        xgb_model: Any = None,
    ) -> Self:
        """Fit the model. If that fails, an earlier fit is left as it was.

        Parameters
        ----------
        X : frame, array or sparse matrix
            The features and the exposure. A frame may be of pandas, Polars or Arrow. Text is
            categorical.
        y : array-like
            The total of each row.
        sample_weight : array-like, optional
            Multiplies the exposure as the weight of a row's rate.
        eval_set : list of (X, y), optional
            Scored in each round, as weighted rates. Early stopping drops the trees after the best.
        sample_weight_eval_set : list of array-like, optional
            One for each of ``eval_set``.
        verbose : bool or int, default=False
            Print the scores, every so many rounds.
        progress : bool, default=False
            Show a progress bar.
        xgb_model : XGBTweedieRegressor, Booster or path, optional
            An earlier fit to add trees to. It keeps its columns, and unless this estimator names
            others, its power and constraints. It learns any labels that it has not had.

        Returns
        -------
        self
            The fitted estimator.

        Raises
        ------
        ValueError
            If a parameter is out of range, or the data cannot give a meaningful fit. The message
            names the parameter, or the column and its first bad row.
        TypeError
            If a column is of a type that cannot be a feature, or mixes text and numbers.
        """
        start, earlier = (None, None) if xgb_model is None else open_model(xgb_model)
        power, params = power_to_fit(self.power, earlier), params_to_fit(self.get_params(), earlier)
        refuse_new = refuses_new(self.handle_unknown)
        columns, sample = self._read_training(read_table(X), y, sample_weight, power, earlier)
        evals = evaluation_samples(
            columns, eval_set or [], sample_weight_eval_set, power, refuse_new=refuse_new
        )
        if start is not None and earlier is not None:
            resume(start, earlier.columns, columns)
            params["feature_types"] = None if columns.as_frame else start.feature_types
        whole = power is None and has_whole_totals(y, sample)
        interactions = interactions_to_fit(self.interactions, earlier)
        trainer = Trainer.of(columns, sample, params, power, interactions)

        n_fits = 1 if power else 1 + FOLDS
        with progress_callbacks(n_fits, trainer.rounds, show=progress) as ticks:
            booster, power, dispersion, scores = trainer.train(
                power, evals, ticks, whole_totals=whole, verbose=verbose, start=start
            )
        state = State(power, dispersion, columns, trainer.kept, self.handle_unknown)
        self._adopt(booster, state, evals_result_=scores)
        return self
