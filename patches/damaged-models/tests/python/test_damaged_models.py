"""A damaged model is refused and leaves the booster as it was, or else is safe to use.

The random damage is done in a child process, under a cap on time and memory. For a longer search,
run this file: `python test_damaged_models.py SEED EDITS [MODEL...]`.
"""

import contextlib
import copy
import ctypes
import json
import random
import signal
import struct
import subprocess
import sys
import warnings

import numpy as np
import pandas as pd
import pytest
import xgboost as xgb
from xgboost._c_api import _LIB, _check_call, c_bst_ulong

SECONDS_FOR_A_CASE = 10
SPARE_MEMORY = 1 << 30
ROWS = 200

TWO_TARGETS = {"multi_strategy": "multi_output_tree"}
MODELS = {
    "regression": {"objective": "reg:tweedie"},
    "pruned": {"tree_method": "exact", "gamma": 8, "max_depth": 4},
    "forest": {"objective": "multi:softprob", "num_class": 3, "num_parallel_tree": 2},
    "categorical": {"objective": "binary:logistic", "max_cat_to_onehot": 1},
    "vector-leaves": TWO_TARGETS,
    "vector-leaves-categorical": TWO_TARGETS,
    "quantiles": {"objective": "reg:quantileerror", "quantile_alpha": [0.2, 0.8]},
    "ranking": {"objective": "rank:ndcg", "lambdarank_unbiased": True, "eval_metric": "ndcg@3"},
    "dropout": {"rate_drop": 0.5, "monotone_constraints": "(1,0,0)"},
    "linear": {"booster": "gblinear", "objective": "multi:softmax", "num_class": 3},
}


class Example:
    """A small model of the given kind, with its training data."""

    def __init__(self, name, rounds=2):
        rng = np.random.default_rng(0)
        values = rng.normal(size=(ROWS, 3))
        label = np.digitize(values.sum(axis=1), [-0.5, 0.5])
        self.frame = pd.DataFrame(values, columns=["a", "b", "c"]).mask(values > 2)
        if "categorical" in name:
            self.frame["b"] = pd.Categorical(np.array(["x", "yy", "é"])[label])
            self.frame["c"] = pd.Categorical(rng.integers(4, size=ROWS) + 10 * (label > 0))
            label = np.where(rng.random(ROWS) < 0.2, 0, label == 1)
        if "vector" in name:
            label = np.column_stack([label, values[:, 0]])
        groups = {"qid": np.arange(ROWS) // 10} if name == "ranking" else {}
        self.data = xgb.DMatrix(self.frame, label, nthread=1, **groups)
        depth = {} if name == "linear" else {"max_depth": 2}
        with xgb.config_context(verbosity=0):
            self.booster = xgb.train({"nthread": 1} | depth | MODELS[name], self.data, rounds)

    def as_json(self):
        return json.loads(self.booster.save_raw("json"))


# UBJSON, as far as XGBoost writes it.
FORMATS = {"i": "b", "U": "B", "I": "h", "l": "i", "L": "q", "d": "f", "D": "d"}
CONSTANTS = {"Z": None, "T": True, "F": False}


class Typed(list):
    marker = "L"


def decode(raw):
    position = 0

    def take(size):
        nonlocal position
        position += size
        return raw[position - size : position]

    def value(marker=None):
        marker = marker or take(1).decode()
        if marker in FORMATS:
            form = f">{FORMATS[marker]}"
            return struct.unpack(form, take(struct.calcsize(form)))[0]
        if marker == "S":
            return take(value()).decode()
        if marker == "{":
            keys = iter(lambda: None if take(1) == b"}" else take(value("L")).decode(), None)
            return {key: value() for key in keys}
        if marker != "[":
            return CONSTANTS[marker]
        if take(1) == b"#":
            return [value() for _ in range(value())]
        typed = Typed()
        typed.marker = take(2).decode()[0]
        typed.extend(value(typed.marker) for _ in range(value()))
        return typed

    return value()


def count(number):
    return b"L" + struct.pack(">q", number)


def encode(value):
    if isinstance(value, dict):
        return b"{%s}" % b"".join(encode(key)[1:] + encode(item) for key, item in value.items())
    if isinstance(value, Typed):
        with contextlib.suppress(struct.error):
            items = struct.pack(f">{len(value)}{FORMATS[value.marker]}", *value)
            return f"[${value.marker}#".encode() + count(len(value)) + items
    if isinstance(value, list):
        return b"[#" + count(len(value)) + b"".join(map(encode, value))
    if isinstance(value, str):
        return b"S" + count(len(value.encode())) + value.encode()
    if isinstance(value, float):
        return b"d" + struct.pack(">f", value)
    if type(value) is int:
        return count(value)
    return next(marker for marker, known in CONSTANTS.items() if known is value).encode()


def to_text(value):
    return json.dumps(value).encode()


def unserialize(booster, raw):
    _check_call(_LIB.XGBoosterUnserializeFromBuffer(booster.handle, raw, c_bst_ulong(len(raw))))


def load_model(booster, raw):
    booster.load_model(bytearray(raw))


def load_config(booster, raw):
    booster.load_config(raw.decode(errors="replace"))


def state_of(booster):
    return bytes(booster.__getstate__()["handle"]), booster.save_config()


INTEGERS = [-(2**31), -2, -1, 0, 1, 2, 3, 7, 1000, 2**24, 2**31 - 1, 2**32 - 1, 2**32 + 1, 2**62]
FLOATS = [0.0, -1.0, 1e38, float("inf"), float("nan")]
WORDS = ["", "[]", "[1,2,3,4]", "nan", "x", "gblinear", "dart", "multi:softprob", "reg:gamma"]


def places(value, path=()):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield (*path, key)
        if isinstance(value[key], dict | list):
            yield from places(value[key], (*path, key))


def edit_field(saved, rng):
    """Change one field. Each kind of field is as likely as the next, however long its array."""
    kinds = {}
    for path in places(saved):
        kinds.setdefault(tuple(key if isinstance(key, str) else 0 for key in path), []).append(path)
    *parents, key = path = rng.choice(rng.choice(list(kinds.values())))
    holder = saved
    for parent in parents:
        holder = holder[parent]
    old = holder[key]
    if rng.random() < 0.15:
        del holder[key]
        return f"delete {path}"
    if rng.random() < 0.15 or not isinstance(old, int | float | str | list):
        choices = [None, True, 1, 0.5, "1", [], {}]
    elif isinstance(old, list):
        choices = [copy.copy(old) for _ in range(4)]
        choices[0].clear()
        choices[1].reverse()
        choices[2].extend(old[-1:] or [0])
        choices[3].extend(old)
    elif isinstance(old, str):
        # A large training parameter is no damage, but a request for that much work.
        is_request = "Config" in path or "learner_train_param" in saved.get("learner", {})
        choices = WORDS + [str(n) for n in INTEGERS if not is_request or n < 10]
    else:
        choices = FLOATS if isinstance(old, float) else [*INTEGERS, old - 1, old + 1]
    holder[key] = rng.choice(choices)
    return f"set {path} to {str(holder[key])[:60]}"


def damage(raw, read, write, rng):
    """Return a damaged copy, and what was done to it."""
    at, way = rng.randrange(len(raw)), rng.random()
    if way < 0.05:
        return raw[:at], f"cut at {at}"
    if way < 0.1:
        return raw[:at] + raw[at + rng.randint(1, 20) :], f"drop bytes at {at}"
    if way < 0.25:
        byte = rng.choice([0, 255, rng.randrange(256), raw[at] ^ 1])
        return raw[:at] + bytes([byte]) + raw[at + 1 :], f"set byte {at} to {byte}"
    saved = read(raw)
    edits = [edit_field(saved, rng) for _ in range(rng.choice([1, 1, 1, 2])) if saved]
    return write(saved), " and ".join(edits)


def use(booster, example):
    """Do everything with a model. It may give an error, but not for lack of memory."""
    data = example.data
    few = xgb.DMatrix(example.frame[:2], nthread=1)
    refresh = {"process_type": "update", "updater": "refresh,prune"}
    for action in [
        lambda: booster.predict(data),
        lambda: booster.predict(few, pred_leaf=True),
        lambda: booster.predict(few, pred_contribs=True),
        lambda: booster.predict(few, pred_contribs=True, approx_contribs=True),
        lambda: booster.predict(few, pred_interactions=True),
        lambda: booster.inplace_predict(example.frame),
        lambda: booster.eval(data),
        lambda: [booster.get_dump(with_stats=True, dump_format=f) for f in ("text", "json", "dot")],
        lambda: booster.get_score(importance_type="weight"),
        lambda: booster.get_categories(),
        lambda: booster[1:].predict(few),
        lambda: booster.save_raw("json"),
        lambda: xgb.train(refresh, data, 2, xgb_model=booster).predict(few),
        lambda: booster.update(data, 2),
        lambda: booster.predict(data),
    ]:
        try:
            action()
        except (ValueError, IndexError) as error:
            assert "bad_alloc" not in str(error)  # noqa: PT017


def attack(name, seed, n_edits):
    """Return how many of the damaged copies were refused."""
    example, rng, refused = Example(name), random.Random(f"{name} {seed}"), 0
    model = example.booster
    routes = [
        (load_model, bytes(model.save_raw("json")), json.loads, to_text),
        (load_model, bytes(model.save_raw("ubj")), decode, encode),
        (unserialize, state_of(model)[0], decode, encode),
        (load_config, model.save_config().encode(), json.loads, to_text),
    ]
    for _ in range(n_edits):
        load, *forms = rng.choices(routes, [3, 3, 1, 1])[0]
        damaged, edit = damage(*forms, rng)
        is_empty = load is not load_config and rng.random() < 0.5
        booster = xgb.Booster({"nthread": 1, "eta": 0.7}) if is_empty else model.copy()
        before = state_of(booster)
        print(f"{name}, {load.__name__} of {forms[2].__name__}: {edit}", flush=True)
        signal.alarm(SECONDS_FOR_A_CASE)
        try:
            load(booster, damaged)
        except xgb.core.XGBoostError as error:
            assert "bad_alloc" not in str(error)  # noqa: PT017
            assert state_of(booster) == before
            refused += 1
        else:
            use(booster, example)
    return refused


@pytest.mark.skipif(sys.platform != "linux", reason="The cap on memory needs Linux.")
def test_random_damage_is_refused_or_harmless():
    command = [sys.executable, __file__, "0", "200"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    *_, last_line = "", *result.stdout.splitlines()
    assert result.returncode == 0, f"{last_line}\n{result.stderr}"
    assert 0.5 < float(last_line) < 0.9


def trees(saved):
    return saved["learner"]["gradient_booster"]["model"]["trees"]


def assert_refused(booster, raw, message):
    before = state_of(booster)
    with pytest.raises(xgb.core.XGBoostError, match=message):
        load_model(booster, raw)
    assert state_of(booster) == before


@pytest.mark.parametrize("form", ["json", "ubj"])
def test_every_shorter_file_is_refused(form, tmp_path):
    booster = Example("categorical", rounds=1).booster
    whole, before = booster.save_raw(form), state_of(booster)
    path = tmp_path / f"model.{form}"
    for size in range(len(whole)):
        source = whole[:size]
        if size % 10 == 0:
            path.write_bytes(source)
            source = path
        with pytest.raises(xgb.core.XGBoostError):
            booster.load_model(source)
    assert state_of(booster) == before


@pytest.mark.parametrize(
    ("raw", "message"),
    [
        (b'{"a":' + b"[" * 10**6, "nested too deeply"),
        (b'{"a":' * 10**6, "nested too deeply"),
        (b"{" + count(1) + b"a" + b"[" * 10**6, "nested too deeply"),
        (b"{" + count(2**62), "end of input"),
        (b"{" + count(1) + b"a[#" + count(2**40), "end of input"),
        (b"{" + count(1) + b"a[$d#" + count(-1), "end of input"),
        (b"{" + count(1) + b"a[", "end of input"),
    ],
    ids=lambda value: repr(value[:24]),
)
def test_the_parsers_trust_neither_counts_nor_nesting(raw, message):
    assert_refused(xgb.Booster(), raw, message)


@pytest.mark.parametrize(
    ("name", "field", "index", "value", "message"),
    [
        ("regression", "left_children", 1, 0, "tree 1 has 0 and 4 as the children of node 1"),
        ("regression", "left_children", 1, -1, "as the right child of the leaf 1"),
        ("regression", "right_children", 0, 2**32 + 2, "children of node 0"),
        ("regression", "parents", 1, 3, "cycle above node 1"),
        ("regression", "parents", 2, 99, "no node 99, the parent of node 2"),
        ("regression", "split_indices", 0, 3, "on feature 3, but the model has 3"),
        ("categorical", "categories", 0, -1, "has the category -1"),
        ("categorical", "categories_sizes", 0, 2**40, "invalid run of categories"),
        ("categorical", "split_type", 0, 0, "disagrees with its `split_type`"),
        ("vector-leaves", "right_children", -1, 99, "99 as the right child of the leaf"),
    ],
)
def test_the_error_names_the_tree_and_its_fault(name, field, index, value, message):
    example = Example(name)
    saved = example.as_json()
    trees(saved)[1][field][index] = value
    assert_refused(example.booster, to_text(saved), message)


def as_chain(saved, depth):
    """Replace the first tree by one that splits its left child again and again."""
    tree, n_nodes = trees(saved)[0], 2 * depth + 1
    for field, values in tree.items():
        if isinstance(values, list) and values:
            tree[field] = values[:1] * n_nodes
    tree["tree_param"]["num_nodes"] = str(n_nodes)
    tree["left_children"], tree["right_children"] = [-1] * n_nodes, [-1] * n_nodes
    parent = 0
    for left in range(1, n_nodes, 2):
        tree["left_children"][parent], tree["right_children"][parent] = left, left + 1
        tree["parents"][left : left + 2] = parent, parent
        parent = left
    return to_text(saved)


def test_a_deep_tree_loads_unless_it_would_overflow_the_stack():
    example = Example("regression")
    assert_refused(example.booster, as_chain(example.as_json(), 20001), "20000 levels deep")
    load_model(example.booster, as_chain(example.as_json(), 20000))
    assert example.booster.predict(example.data, pred_leaf=True).max() == 39999
    with pytest.raises(xgb.core.XGBoostError, match="too deep to dump"):
        example.booster.get_dump(dump_format="json")


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("rounds", [0, 2])
@pytest.mark.filterwarnings("ignore:.*gblinear` is deprecated")
def test_sound_models_load_unchanged(name, rounds):
    booster = Example(name, rounds).booster
    raw = booster.save_raw("ubj")
    for target in (xgb.Booster(), Example("forest").booster):
        for form in (booster.save_raw("json"), raw, encode(decode(raw))):
            load_model(target, form)
            assert target.save_raw("ubj") == raw


@pytest.mark.parametrize("name", ["pruned", "forest", "dropout"])
def test_the_layout_of_old_releases_still_loads(name):
    example = Example(name)
    saved = example.as_json()
    learner = saved["learner"]
    model = learner["gradient_booster"]["model"]
    del model["cats"], model["iteration_indptr"], learner["learner_model_param"]["num_target"]
    for tree in model["trees"]:
        for field in [field for field in tree if field.startswith(("categories", "split_type"))]:
            del tree[field]
        tree["tree_param"]["size_leaf_vector"] = "0"
        tree["default_left"] = [bool(flag) for flag in tree["default_left"]]
    if name == "dropout":
        weights = model.pop("weight_drop")
        inner = learner["gradient_booster"]
        learner["gradient_booster"] = {"name": "dart", "gbtree": inner, "weight_drop": weights}
    with xgb.config_context(verbosity=0):
        old = xgb.Booster(model_file=bytearray(to_text(saved)))
    np.testing.assert_array_equal(old.predict(example.data), example.booster.predict(example.data))


def test_a_booster_that_was_never_configured_is_blank_after_a_failed_load():
    def create():
        booster = xgb.Booster.__new__(xgb.Booster)
        booster.handle = ctypes.c_void_p()
        _check_call(_LIB.XGBoosterCreate(None, c_bst_ulong(0), ctypes.byref(booster.handle)))
        return booster

    saved = decode(state_of(Example("forest").booster)[0])
    del saved["Config"]["learner"]["generic_param"]  # Nearly everything is loaded before it.
    booster = create()
    with pytest.raises(xgb.core.XGBoostError, match="a field is missing"):
        unserialize(booster, encode(saved))
    assert state_of(booster) == state_of(create())


def test_a_load_warns_once_though_it_is_tried_first():
    example = Example("regression")
    with pytest.warns(UserWarning, match="saved before XGBoost 1.6") as caught:
        load_model(example.booster, to_text(example.as_json() | {"version": [1, 5, 0]}))
    assert len(caught) == 1


def main(seed, n_edits, *names):
    import resource

    warnings.simplefilter("ignore")
    xgb.set_config(verbosity=0, nthread=1)
    Example("categorical")  # Libraries that load on first use do not count against the cap.
    with open("/proc/self/statm") as sizes:  # noqa: PTH123
        cap = int(sizes.read().split()[0]) * resource.getpagesize() + SPARE_MEMORY
    resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
    refused = [attack(name, seed, int(n_edits)) for name in names or MODELS]
    print(np.mean(refused) / int(n_edits))


if __name__ == "__main__":
    main(*sys.argv[1:])
