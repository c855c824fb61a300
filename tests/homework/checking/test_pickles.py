"""Pickles are read as data, whatever they hold."""

import enum
import io
import os
import pickle
import subprocess
import sys
from collections import OrderedDict, defaultdict, namedtuple
from pathlib import Path
from types import SimpleNamespace

import gymnasium
import numpy as np
import pytest

import mcviz
from mcviz.homework.submission import read_table
from tests.homework.layouts import as_array

Hand = namedtuple("Hand", "player dealer ace")
Move = enum.Enum("Move", {"STICK": 0, "HIT": 1}, module=__name__)


class Calls:
    def __init__(self, *call):
        self.call = call

    def __reduce__(self):
        return self.call


def rows(q, key=tuple, value=np.array):
    return {key(state): value(values) for state, values in zip(mcviz.STATES, q, strict=True)}


def agent(q):
    held = SimpleNamespace(
        env=gymnasium.make("Blackjack-v1").unwrapped, epsilon=0.1, errors=[0.5, -1.0] * 500
    )
    held.q_values, held.returns_count, held.owner = rows(q), rows(q, value=lambda _: np.array([7, 9])), held
    return held


FORMS = {
    "defaultdict": lambda q: defaultdict(list, rows(q)),
    "numpy's numbers": lambda q: OrderedDict(
        ((tuple(map(np.int64, state)), action), values[action])
        for state, values in rows(q).items()
        for action in (0, 1)
    ),
    "named tuples": lambda q: rows(q, lambda state: Hand(*state), list),
    "enums": lambda q: rows(q, value=lambda values: dict(zip(Move, values.tolist(), strict=True))),
    "array": as_array,
    "big-endian, by columns": lambda q: np.asfortranarray(as_array(q)).astype(">f8"),
    "policy and Q": lambda q: (rows(q, value=np.argmax), rows(q)),
    "Q, chances and counts": lambda q: [
        rows(q),
        rows(q, value=lambda _: [0.05, 0.95]),
        rows(q, value=lambda _: [5, 8]),
    ],
    "agent": agent,
}


@pytest.mark.parametrize("protocol", [0, 2, 4, 5])
@pytest.mark.parametrize("form", FORMS)
def test_what_people_pickle(saved, q, form, protocol):
    path = saved(pickle.dumps(FORMS[form](q), protocol), "table")
    np.testing.assert_array_equal(read_table(path).estimates.q, q)


@pytest.mark.parametrize("form", FORMS)
def test_the_same_in_memory(q, form):
    np.testing.assert_array_equal(read_table(FORMS[form](q)).estimates.q, q)


@pytest.mark.parametrize("save", [np.save, lambda file, table: np.savez(file, Q=table)])
def test_a_dict_that_numpy_saved(saved, q, save):
    save(content := io.BytesIO(), rows(q))
    np.testing.assert_array_equal(read_table(saved(content.getvalue())).estimates.q, q)


def test_a_file_that_was_dumped_to_twice(saved, q):
    policy, table = pickle.dumps(rows(q, value=np.argmax)), pickle.dumps(rows(q))
    np.testing.assert_array_equal(read_table(saved(policy + table)).estimates.q, q)
    with pytest.raises(mcviz.InputError, match="2 tables of values"):
        read_table(saved(pickle.dumps(rows(q / 2)) + table))


def test_nothing_that_it_names_is_called_or_imported(saved, q, tmp_path, monkeypatch):
    trap = Calls(os.mkdir, (str(tmp_path / "called"),))
    with pytest.raises(mcviz.InputError, match="a call of 'mkdir', which mcviz never makes"):
        read_table(saved(pickle.dumps(trap)))
    (tmp_path / "homework_trap.py").write_text("raise SystemExit")
    monkeypatch.syspath_prepend(tmp_path)
    content = pickle.dumps({"Q": rows(q), "a": trap, "b": Calls(os.getcwd, ())}, 2)
    named = content.replace(f"c{os.name}\ngetcwd".encode(), b"chomework_trap\nspring")
    assert named != content
    np.testing.assert_array_equal(read_table(saved(named)).estimates.q, q)
    assert not (tmp_path / "called").exists()


DOUBLED = b"K\x01q\x00" + b"h\x00\x86q\x00" * 100
HOSTILE = {
    "a key that doubles a hundred times": (b"}" + DOUBLED + b"K\x01s", "holds far more|is not a state"),
    "a deep key": (b"})" + b"\x85" * 200_000 + b"K\x01s", "is not a state"),
    "a vast memo": (b"Nr\xff\xff\xff\x7f", "holds no table"),
    "vast bytes": (b"\x8e" + b"\x7f" * 8, "damaged"),
    "endless steps": (b"N0" * 1_000_000, "holds far more"),
    "one long text many times": (
        b"(X\0\0\x08\0" + b"a" * 2**19 + b"q\x00" + b"h\x00" * 10**5 + b"t",
        "holds far more",
    ),
    "cut short": (pickle.dumps([1.5] * 9)[2:-9], "damaged or cut short"),
}


@pytest.mark.parametrize("case", HOSTILE)
def test_a_hostile_one_is_refused(saved, case):
    content, cause = HOSTILE[case]
    with pytest.raises(mcviz.InputError, match=cause):
        read_table(saved(b"\x80\x04" + content + b"."))


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
def test_fuzzing_under_caps_finds_only_refusals():
    command = [sys.executable, "-m", "tests.homework.checking.fuzzing", "1500"]
    result = subprocess.run(
        command, cwd=Path(__file__).parents[3], capture_output=True, text=True, timeout=300
    )
    assert result.returncode == 0, result.stderr
    assert int(result.stdout.split()[0]) > 0
