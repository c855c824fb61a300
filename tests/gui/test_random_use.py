"""Random sequences of use. For a long version, set MCVIZ_SEQUENCES to a few hundred."""

import os
import shutil
import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from PySide6.QtWidgets import QApplication

from mcviz.methods import METHODS
from mcviz.runs.history import History
from mcviz.runs.intervals import estimates_of
from mcviz.tasks.blackjack.blackjack_plots import Map
from mcviz.tasks.loop.loop_plots import Diagram
from tests.gui.driver import Driver, rest
from tests.gui.sight import number

TABLE = Path(__file__).parents[1] / "homework" / "samples" / "long.csv"
RUN_KEYS = ["Space", "F", "N", "Ctrl+R", "End", "Home", "Alt+Left", "Alt+Right"]
HAND_KEYS = [
    "P",
    "Left",
    "Right",
    "Ctrl+Left",
    "Ctrl+Right",
    "F3",
    "Shift+F3",
    "PgDown",
    "PgUp",
    "D",
    "H",
    "S",
]
VIEW_KEYS = ["W", "B", "X", "A", "Ctrl+D", "F5", "Esc", "Ctrl+W", "Ctrl+Return", "0", "2", "4", "6"]


def showing(part):
    return precondition(lambda self: part(self.app.space).isVisible())


class Use(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.saved = []
        self.open_window()

    def open_window(self):
        self.app = Driver()
        self.app.session.training.set_limit(200_000)

    def teardown(self):
        self.app.close()
        shutil.rmtree(self.folder)

    @rule(key=st.sampled_from(RUN_KEYS), wait=st.sampled_from([0, 10, 40]))
    def train(self, key, wait):
        if self.app.model.run.history.episodes < 2_000_000:  # Each shown table is trained again below.
            self.app.press(key)
            rest(wait)

    @rule(keys=st.lists(st.sampled_from(HAND_KEYS), min_size=1, max_size=4))
    def replay(self, keys):
        self.app.press(*keys)

    @rule(key=st.sampled_from(VIEW_KEYS))
    def look(self, key):
        self.app.press(key)

    @showing(lambda space: space.toolbar)
    @rule(method=st.sampled_from(list(METHODS)))
    def change_method(self, method):
        self.app.set_method(method)

    @showing(lambda space: space.setup)
    @rule(option=st.sampled_from([("task", "loop"), ("task", "blackjack"), ("initial", "random")]))
    def change_setup(self, option):
        self.app.set_option(*option)

    @showing(lambda space: space.timeline)
    @rule(power=st.floats(0, 5.3))
    def scrub(self, power):
        self.app.scrub(10**power)

    @showing(lambda space: space.episode_panel.episode)
    @precondition(lambda self: self.app.space.episode_panel.episode.isEnabled())
    @rule(share=st.floats(0, 1))
    def go_to(self, share):
        episode = max(1, int(share * self.app.model.run.history.episodes))
        self.app.type(self.app.space.episode_panel.episode, str(episode))
        self.app.until(lambda: not self.app.session.navigation.moving)
        assert self.app.model.position == episode

    @rule()
    def compare(self):
        self.app.press("Ctrl+3")
        self.app.type(self.app.space.line_up.episodes, "300")
        self.app.press("Ctrl+1")

    @precondition(lambda self: self.app.model.has_past())
    @rule()
    def save(self):
        self.saved.append(self.folder / f"{len(self.saved)}.mcviz")
        self.app.press("Ctrl+S")
        self.app.answer_dialog(self.saved[-1])

    @rule(which=st.integers(0, 5))
    def open(self, which):
        files = [TABLE, *self.saved]
        self.app.drop(files[which % len(files)])

    @rule()
    def close_and_start_again(self):
        self.app.close()
        self.open_window()

    @invariant()
    def the_window_shows_what_the_engine_gives(self):
        model, space = self.app.model, self.app.space
        model.flush()
        assert not (model.messages.notice and model.messages.notice.error), model.messages.notice
        assert not QApplication.activeModalWidget()
        if model.visitor:
            return
        fresh = History.begin(model.run.setup).trained(model.snapshot.episodes)
        frame, reel = model.playhead.frame, model.playhead.reel
        half_updated = not model.playhead.resting and frame and frame.learned and not reel.at_end
        if not half_updated:
            assert model.snapshot.tables.tobytes() == fresh.latest.tables.tobytes()
        wanted = estimates_of(model.run.setup, model.snapshot.tables).values
        if space.maps.isVisible() and isinstance(plot := space.maps.sheet.drawings[0].plot, Map):
            np.testing.assert_array_equal(plot.estimates.values, wanted)
        if space.surfaces.isVisible() and isinstance(plot := space.surfaces.sheet.drawings[0].plot, Diagram):
            np.testing.assert_array_equal(plot.board.estimates.values, wanted)
        if space.inspector.isVisible():
            shown = space.inspector.sheet.drawings[0].plot.rows[0][1].replace("–", "nan")
            assert number(shown) == pytest.approx(wanted[model.viewpoint.selected, 0], abs=6e-4, nan_ok=True)
        if model.playhead.replay:
            episode = model.playhead.replay.episode
            assert (
                model.playhead.replay.as_json()
                == History.begin(model.run.setup).trained(episode).replay(episode).as_json()
            )
            assert episode <= model.run.history.episodes


def test_random_use_shows_only_what_the_engine_gives(qtbot):
    sequences = int(os.environ.get("MCVIZ_SEQUENCES", 6))
    # Workers' timing differs between runs, so shrinking a failure would take minutes and mislead.
    how = settings(max_examples=sequences, stateful_step_count=40, phases=[Phase.generate])
    run_state_machine_as_test(Use, settings=how)
