"""Hands outside the run: played by the class, or by an imported table."""

import random

from mcviz.core import practice
from mcviz.gui.control.playback import Playback
from mcviz.gui.model import Model


class Practice:
    def __init__(self, model: Model, playback: Playback) -> None:
        self._model, self._playback = model, playback
        self.deck = random.Random()

    def deal(self, from_selected: bool = False) -> None:
        self._clear_table(practising=True)
        state = self._model.selected if from_selected else None
        self._playback.load(practice.new_deal(self.deck, state), play=True, brisk=True)

    def decide(self, action: int) -> None:
        model = self._model
        if model.practising and model.deal and not model.deal.finished:
            deal = practice.decide(model.deal, action, self.deck, model.rules, model.estimates, "your choice")
            self._playback.load(deal, play=True, brisk=True, start=len(model.frames))

    def let_table_play(self) -> None:
        model = self._model
        assert model.report
        self._clear_table(practising=False)
        deal = practice.new_deal(self.deck)
        deal = practice.played_by(model.report.played, deal, self.deck, model.rules, model.estimates)
        self._playback.load(deal, play=True)

    def _clear_table(self, practising: bool) -> None:
        model = self._model
        shown = model.replay.after if model.replay and not model.resting else model.snapshot
        model.take_over()
        model.resting, model.practising = shown, practising
