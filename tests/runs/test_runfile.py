import errno
import json
import os
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mcviz
from mcviz.common.files import csv_text


@pytest.fixture(scope="module")
def good_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("runs") / "good.mcviz"
    mcviz.train("off-policy-control", 12).save(path)
    return path


@pytest.mark.parametrize(("source", "total"), [("builtin", 5_000_000), ("gymnasium", 1500)])
def test_a_resumed_run_equals_an_uninterrupted_one(tmp_path, source, total):
    options = {"source": source, "decay": 100}
    mcviz.train("on-policy", total // 3, **options).save(tmp_path / "part.mcviz")
    mcviz.load(tmp_path / "part.mcviz").advance(total - total // 3).save(tmp_path / "resumed.mcviz")
    mcviz.train("on-policy", total, **options).save(tmp_path / "whole.mcviz")
    assert (tmp_path / "resumed.mcviz").read_bytes() == (tmp_path / "whole.mcviz").read_bytes()


def rewritten(good_file, path, header=None, tables=None):
    with zipfile.ZipFile(good_file) as old, zipfile.ZipFile(path, "w") as new:
        new.writestr("run.json", json.dumps(json.loads(old.read("run.json")) | (header or {})))
        new.writestr("tables.bin", tables(old.read("tables.bin")) if tables else old.read("tables.bin"))
    return path


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"header": {"version": 3, "setup": "new"}}, "newer mcviz"),
        ({"header": {"format": "other"}}, "not a saved mcviz run"),
        ({"header": {"checkpoints": [0, 5, 3]}}, "damaged"),
        ({"header": {"checkpoints": []}}, "damaged"),
        (
            {
                "header": {
                    "setup": {
                        "method": "on-policy",
                        "seed": 0,
                        "gamma": 7,
                        "rules": "sab",
                        "source": "builtin",
                    }
                }
            },
            "gamma",
        ),
        ({"tables": lambda content: content[:-8]}, "damaged"),
        ({"tables": lambda content: content * 2}, "too long"),
        ({"tables": lambda content: b"\xff" * len(content)}, "impossible numbers"),
    ],
)
def test_unsound_files_are_refused(good_file, tmp_path, change, message):
    with pytest.raises(mcviz.InputError, match=message):
        mcviz.load(rewritten(good_file, tmp_path / "bad.mcviz", **change))


def test_foreign_files_are_refused(good_file, tmp_path):
    np.savez(tmp_path / "q.npz", np.zeros(3))
    contents = {"empty": b"", "not a saved": b"hello", "cut short": good_file.read_bytes()[:-40]}
    for message, content in (contents | {"zip file, but not": (tmp_path / "q.npz").read_bytes()}).items():
        (tmp_path / "bad.mcviz").write_bytes(content)
        with pytest.raises(mcviz.InputError, match=message):
            mcviz.load(tmp_path / "bad.mcviz")
    with pytest.raises(mcviz.InputError, match="No such file"):
        mcviz.load(tmp_path / "absent.mcviz")


@given(st.lists(st.tuples(st.integers(-200, 400), st.integers(0, 255)), min_size=1, max_size=3))
def test_a_file_with_changed_bytes_opens_unchanged_or_is_refused(good_file, changes):
    content = bytearray(good_file.read_bytes())
    for position, byte in changes:
        content[position] = byte
    (path := good_file.with_name("fuzzed.mcviz")).write_bytes(content)
    try:
        run = mcviz.load(path)
    except mcviz.InputError as error:
        assert "Cannot open" in str(error)
    else:
        assert run.replay(12).as_json() == mcviz.load(good_file).replay(12).as_json()


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_save_leaves_the_old_file_whole(tmp_path, monkeypatch, failure):
    def fail(descriptor):
        raise failure

    mcviz.train("prediction", 3).save(path := tmp_path / "run.mcviz")
    old = path.read_bytes()
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises((mcviz.InputError, KeyboardInterrupt)):
        mcviz.train("prediction", 5).save(path)
    assert [(file, file.read_bytes()) for file in tmp_path.iterdir()] == [(path, old)]


def test_saving_through_a_link_keeps_the_link_and_the_permissions(tmp_path):
    (real := tmp_path / "real.mcviz").touch(0o600)
    (link := tmp_path / "link.mcviz").symlink_to(real)
    mcviz.train("prediction", 5).save(link)
    assert link.is_symlink()
    assert (mcviz.load(real).episodes, real.stat().st_mode & 0o777) == (5, 0o600)


def test_text_stays_text_in_csv():
    assert csv_text(["a", "b", "c"], [["=1+1", -0.5, float("nan")]]) == "a,b,c\n'=1+1,-0.5,\n"
