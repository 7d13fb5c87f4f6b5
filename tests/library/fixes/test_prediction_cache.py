"""Whatever happens to a matrix or a model, a cached prediction equals a fresh one."""

import numpy as np
import pytest
import xgboost

from samples import claims

FEATURES, LABEL, EXPOSURE = claims(200)


def assert_fresh(model, data):
    """In-place prediction never uses the cache."""
    offset = data.get_base_margin()
    expected = model.inplace_predict(
        FEATURES, predict_type="margin", base_margin=offset if offset.size else None
    )
    np.testing.assert_allclose(model.predict(data, output_margin=True), expected, atol=1e-5)


def evaluate(model, data):
    if data.get_base_margin().size or "trained_with_offset" not in model.save_config():
        model.eval(data)


@pytest.mark.parametrize(
    ("params", "targets"),
    [
        ({}, 1),
        ({"subsample": 0.5, "num_parallel_tree": 2}, 1),
        ({"tree_method": "approx"}, 1),
        ({"tree_method": "exact", "gamma": 1}, 1),
        ({"rate_drop": 0.3}, 1),
        ({}, 2),
        ({"multi_strategy": "multi_output_tree"}, 2),
    ],
    ids=str,
)
@pytest.mark.parametrize("seed", range(3))
def test_random_sequences_of_calls(params, targets, seed):
    rng = np.random.default_rng(seed)
    label = np.column_stack([LABEL] * targets)
    matrices = [xgboost.DMatrix(FEATURES, label) for _ in range(2)]
    model = xgboost.train({"objective": "count:poisson", "max_depth": 2, **params}, matrices[0], 2)
    actions = [
        lambda data, rounds: model.update(data, rounds),
        lambda data, rounds: model.boost(
            data, rounds, grad=rng.normal(size=label.shape), hess=np.ones(label.shape)
        ),
        lambda data, _: data.set_base_margin(rng.normal(size=label.shape)),
        lambda data, _: data.set_base_margin(np.empty(0)),
        lambda data, _: model.set_param("base_score", rng.uniform(0.5, 2)),
        lambda data, _: evaluate(model, data),
        lambda data, rounds: model.predict(data, iteration_range=(0, rng.integers(1, rounds))),
        lambda data, rounds: model.predict(data, iteration_range=(1, rounds)),
        lambda data, _: assert_fresh(model, data),
        lambda data, _: assert_fresh(model, data),
    ]
    for _ in range(150):
        actions[rng.integers(len(actions))](matrices[rng.integers(2)], model.num_boosted_rounds())
    for data in matrices:
        assert_fresh(model, data)


@pytest.mark.parametrize("matrix", [xgboost.DMatrix, xgboost.QuantileDMatrix])
def test_a_callback_can_change_the_offset_between_rounds(matrix):
    data = matrix(FEATURES, LABEL, base_margin=np.zeros(200))

    class Shift(xgboost.callback.TrainingCallback):
        def after_iteration(self, model, epoch, evals_log):
            if epoch == 2:
                data.set_base_margin(np.log(EXPOSURE))

    params = {"objective": "count:poisson"}
    first = xgboost.train(params, data, 3)
    shifted = xgboost.train(params, data, 6, callbacks=[Shift()])
    assert shifted.get_dump() == xgboost.train(params, data, 3, xgb_model=first).get_dump()


@pytest.mark.filterwarnings("ignore:.*manually specified the `updater`")
def test_refreshing_or_loading_trees_is_noticed():
    train, valid = (xgboost.DMatrix(FEATURES, LABEL, base_margin=np.log(EXPOSURE)) for _ in "tv")
    model = xgboost.train({"objective": "count:poisson"}, train, 3)
    saved, before = model.save_raw(), model.predict(valid)

    train.set_label(2 * LABEL)
    model.set_param({"process_type": "update", "updater": "refresh"})
    for i in range(3):
        model.update(train, i)
    assert_fresh(model, valid)
    assert not np.allclose(model.predict(valid), before)

    model.load_model(saved)
    np.testing.assert_array_equal(model.predict(valid), before)
