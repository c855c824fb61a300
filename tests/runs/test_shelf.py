import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import mcviz
from mcviz.runs.history import History
from mcviz.runs.storage import shelf
from tests.helpers import custom


def run_of(episodes, **options):
    """As long as that on paper, without the wait."""
    history = mcviz.train("prediction", 1, **options).history
    return History(history.setup, (history.checkpoints[0], replace(history.latest, episodes=episodes)))


def kept():
    return [mcviz.load(path).episodes for path in shelf.shelved_runs()]


def test_no_number_of_one_hand_runs_pushes_out_a_long_one():
    shelf.shelve(run_of(128_000_000))
    for seed in range(shelf.MOST_RUNS + 10):
        shelf.shelve(run_of(1, seed=seed))
    assert kept() == [1] * (shelf.MOST_RUNS - 1) + [128_000_000]


@pytest.mark.parametrize("limit", ["MOST_RUNS", "MOST_BYTES"])
def test_the_newest_stay_and_then_those_slowest_to_train_again(monkeypatch, limit):
    size = shelf.shelve(run_of(100_000, source="gymnasium")).stat().st_size
    monkeypatch.setattr(shelf, "NEWEST_KEPT", 1)
    monkeypatch.setattr(shelf, limit, 3 if limit == "MOST_RUNS" else 3.5 * size)
    for episodes in (10**9, 10**6, 10**7, 5):
        shelf.shelve(run_of(episodes))
    assert kept() == [5, 10**9, 100_000]


def test_a_file_that_this_version_cannot_read_is_never_dropped(monkeypatch, home):
    (home / "runs").mkdir()
    (future := home / "runs" / "from a later release.mcviz").write_bytes(b"PK and more")
    monkeypatch.setattr(shelf, "NEWEST_KEPT", 1)
    monkeypatch.setattr(shelf, "MOST_RUNS", 1)
    for episodes in (1, 2):
        newest = shelf.shelve(run_of(episodes))
    assert shelf.shelved_runs() == [newest, future]


def test_runs_shelved_by_the_first_release_keep_their_names_and_open(home):
    (home / "runs").mkdir()
    old = home / "runs" / "On-policy control, ε 0.1, seed 0, 9 episodes #0123abcd.mcviz"
    shutil.copy(Path(__file__).parent / "saved" / "v1-on-policy.mcviz", old)
    shelf.shelve(mcviz.load(old).advance(1).history)
    assert shelf.shelf_label(shelf.shelved_runs()[1]) == "On-policy control, ε 0.1, seed 0, 9 episodes"
    assert kept()[0] == kept()[1] + 1


def test_a_long_name_in_any_script_still_fits():
    path = shelf.shelve(run_of(7, policy=custom("表" * 84 + ".csv", (0.5,) * 280)))
    assert shelf.shelf_label(path).endswith("表, 7 episodes")


def test_a_shelved_run_is_not_saved_over():
    path = shelf.shelve(run_of(7))
    with pytest.raises(mcviz.InputError, match="where it is kept"):
        mcviz.train("on-policy", 9).save(path)
    assert kept() == [7]
