"""The files in saved/ were written by release 1.0, which also gave every number in expected.json."""

import hashlib
import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest

import mcviz
from mcviz.runs.history import History
from mcviz.runs.storage import shelf

SAVED = Path(__file__).parent / "saved"
EXPECTED = json.loads((SAVED / "expected.json").read_text())


def digest(known):
    return hashlib.sha256(known.q.tobytes() + known.v.tobytes() + known.policy.tobytes()).hexdigest()[:16]


@pytest.mark.parametrize("name", EXPECTED)
def test_a_version_1_file_rewinds_replays_and_continues_byte_for_byte(name, tmp_path):
    run, digests, replay = mcviz.load(SAVED / name), *EXPECTED[name].values()
    assert run.replay(replay["episode"]).as_json() == replay
    total = max(map(int, digests))
    run.advance(total - run.episodes).save(tmp_path / "continued.mcviz")
    afresh = mcviz.Run(History.begin(run.setup)).advance(total)
    for each in (run, mcviz.load(tmp_path / "continued.mcviz"), afresh):
        assert {episodes: digest(each.at(episodes)) for episodes in digests} == digests


@pytest.mark.parametrize("name", EXPECTED)
def test_its_counts_and_intervals_come_along(name):
    run = mcviz.load(SAVED / name)
    old, new = run.estimates, mcviz.Run(History.begin(run.setup)).advance(run.episodes).estimates
    np.testing.assert_array_equal(old.counts, new.counts)
    np.testing.assert_array_equal(old.sample_sizes, new.sample_sizes)
    # Version 1 lacks two sums, so its weighted intervals can only be near the new ones.
    np.testing.assert_allclose(
        [old.low, old.high], [new.low, new.high], atol=0.2 if run.setup.weighted else 0
    )


def test_resuming_in_place_brings_the_file_up_to_date_and_displaces_nothing(tmp_path):
    path = shutil.copy(SAVED / "v1-weighted.mcviz", tmp_path)
    mcviz.load(path).advance(10).save(path)
    with zipfile.ZipFile(path) as archive:
        assert json.loads(archive.read("run.json"))["version"] == 2
    assert (mcviz.load(path).episodes, shelf.shelved_runs()) == (160, [])


def test_a_version_1_policy_that_is_no_policy_is_refused(tmp_path):
    with zipfile.ZipFile(SAVED / "v1-prediction.mcviz") as old, zipfile.ZipFile(tmp_path / "bad", "w") as new:
        new.writestr("run.json", old.read("run.json").replace(b"0.75", b"7.5", 1))
        new.writestr("tables.bin", old.read("tables.bin"))
    with pytest.raises(mcviz.InputError, match="add up to 1"):
        mcviz.load(tmp_path / "bad")
