"""Whatever is passed in place of any argument, the Python interface works or raises InputError."""

from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

import mcviz
from mcviz.runs.setup import OPTIONS

ODD_VALUES = [
    None,
    "a",
    "",
    "\0",
    "\ud800",
    "~nosuch/x",
    b"a",
    -1,
    0.5,
    1j,
    float("nan"),
    float("inf"),
    10**400,
]
ODD_VALUES += [
    [],
    [None],
    [1, 2],
    (),
    {},
    {1: 2},
    {3},
    object(),
    np.arange(3),
    np.zeros((2, 2)),
    Path("no/such"),
]
TABLE = Path(__file__).parent / "homework" / "samples" / "long.csv"
CALLS = {
    mcviz.train: {"method": "off-policy-prediction", "episodes": 9, "behaviour": "epsilon-greedy"},
    mcviz.solve: dict.fromkeys(["policy", "epsilon", "task"]) | {"gamma": 1, "rules": "sab"},
    mcviz.load: {"path": None},
    mcviz.check: {"table": TABLE, "rules": "sab", "gamma": 1, "layout": None}
    | {"expect": "prediction", "episodes": 9},
    mcviz.compare: {"setups": "control", "episodes": 2, "seeds": 1, "seed": 0, "loss": 0.1}
    | dict.fromkeys(["workers", "executor", "progress", "task", "initial"]),
}
ARGUMENTS = [(call, name) for call, usual in CALLS.items() for name in usual]
ARGUMENTS += [(mcviz.train, name) for name in OPTIONS]


@pytest.mark.parametrize(("call", "name"), ARGUMENTS, ids=lambda each: getattr(each, "__name__", each))
def test_an_odd_argument_raises_nothing_but_input_error(call, name):
    refused = 0
    for value in ODD_VALUES:
        try:
            call(**CALLS[call] | {name: value})
        except mcviz.InputError:
            refused += 1
    assert refused > len(ODD_VALUES) / 2


def test_nor_does_one_to_a_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = mcviz.train("prediction", 9)
    for call in (run.at, run.replay, run.advance, run.save, run.to_csv, lambda value: run.advance(0, value)):
        for value in ODD_VALUES:
            with suppress(mcviz.InputError):
                call(value)
    assert [mcviz.load(path).episodes for path in Path().iterdir()] == [9]


def test_an_odd_set_up_is_refused():
    for value in ODD_VALUES:
        for setup in (value, {"method": value}, {"method": "prediction", "policy": value}):
            with pytest.raises(mcviz.InputError):
                mcviz.compare(["prediction", setup], 2, 1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mcviz.load(None), "path is needed, not None"),
        (lambda: mcviz.solve(rules="vegas"), "rules must be one of sab, plain, natural"),
        (lambda: mcviz.compare("control", loss="a"), "loss must be a return of 0 or more"),
    ],
)
def test_the_error_names_the_cause(call, message):
    with pytest.raises(mcviz.InputError, match=message):
        call()
