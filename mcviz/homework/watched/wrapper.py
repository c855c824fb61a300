"""The Gymnasium wrapper that ``mcviz.watch`` gives."""

from collections.abc import Callable
from types import FrameType
from typing import Any

import gymnasium
from gymnasium.envs.registration import EnvSpec
from gymnasium.envs.toy_text.blackjack import BlackjackEnv

from mcviz.common.display import Displayed
from mcviz.common.errors import InputError
from mcviz.common.files import PathLike
from mcviz.homework.watched.auditor import Auditor
from mcviz.homework.watched.evidence import Brief, LoopEvidence
from mcviz.homework.watched.logbook import Logbook, Moves
from mcviz.homework.watched.relay import Relay
from mcviz.runs.recorded.own_history import own_history
from mcviz.runs.recorded.verdict import Verdict
from mcviz.runs.run import Run
from mcviz.tasks.blackjack.rules import Rules
from mcviz.tasks.blackjack.states import INDEX

Env = gymnasium.Env[Any, Any]


class WatchedEnv(Displayed, gymnasium.Wrapper[Any, Any, Any, Any]):
    """It hands on just what the environment gives, draws no random number, and only reads the table."""

    def __init__(self, env: Env, table: object, brief: Brief, window: bool, caller: FrameType) -> None:
        super().__init__(env)
        self._game = blackjack_in(env)
        self._logbook, self._auditor = Logbook(table, brief), Auditor(brief)
        self._table, self._caller = table, caller
        self._names = [name for name, value in caller.f_locals.items() if value is table]
        self._moves: Moves = []
        self._state: int | None = None
        self._dealt: list[int] | None = None
        self._relay = Relay(brief, self._logbook.evidence, self._end_loop) if window else None

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Any:
        if self._moves:
            self._leave_out()
        result = self.env.reset(seed=seed, options=options)
        if seed is not None:
            self._logbook.note_seed(seed)
        self._state, self._dealt = INDEX.get(result[0]), [*self._game.player, *self._game.dealer]
        return result

    def step(self, action: Any) -> Any:
        moves, game = self._moves, self._game
        if not moves:
            self._logbook.begin_hand()
            if self._dealt is None or self._dealt != [*game.player, *game.dealer]:
                self._state = _state_of(game)  # Their code has set the cards, for an exploring start.
        result = self.env.step(action)
        moves += self._state, int(action), float(result[1])  # type: ignore[arg-type]
        if not result[2]:
            self._state = INDEX.get(result[0])
        elif moves[0] is None or self._state is None:
            self._leave_out()
        else:
            self._logbook.end_hand(moves, (len(game.player), *game.player, *game.dealer))
            self._moves, self._dealt = [], None
        return result

    def close(self) -> None:
        """The window stays open, and the recording stays here."""
        self._end_loop()
        self.env.close()

    @property
    def spec(self) -> EnvSpec | None:  # type: ignore[override]
        """That of the plain environment, since one made from it would have no table to watch."""
        return self.env.spec

    @property
    def verdict(self) -> Verdict:
        """On the hands played so far."""
        return self._auditor.review(self._evidence())[1].verdict

    @property
    def run(self) -> Run:
        """The recording so far, to draw, rewind and replay like any other run."""
        evidence = self._evidence()
        setup, assessment = self._auditor.review(evidence)
        return Run(own_history(setup, evidence.tape, assessment))

    def save(self, path: PathLike) -> None:
        self.run.save(path)

    def __reduce__(self) -> tuple[Callable[[Env], Env], tuple[Env]]:
        """A copy is not watched."""
        return gymnasium.Wrapper, (self.env,)

    def _evidence(self) -> LoopEvidence:
        self._end_loop()
        return self._logbook.evidence()

    def _end_loop(self) -> None:
        variables = self._caller.f_locals
        if self._names and all(variables.get(name, self._table) is not self._table for name in self._names):
            self._logbook.replaced = self._names[0]
        self._logbook.end_loop(in_mid_hand=bool(self._moves))

    def _leave_out(self) -> None:
        self._logbook.left_out += 1
        self._moves, self._dealt = [], None


def _state_of(game: BlackjackEnv) -> int | None:
    """None for cards that are no state of the game, or before the first deal."""
    return INDEX.get(game._get_obs()) if hasattr(game, "player") else None  # type: ignore[no-untyped-call]


def blackjack_in(env: object) -> BlackjackEnv:
    game = getattr(env, "unwrapped", None)
    if not (isinstance(env, gymnasium.Env) and isinstance(game, BlackjackEnv)):
        raise InputError(
            f"watch takes one environment from gymnasium.make('Blackjack-v1'), and then your table; "
            f"not {env!r:.80}."
        )
    if env.observation_space != game.observation_space or env.action_space != game.action_space:
        raise InputError(
            "A wrapper has changed this environment's observations or actions. Watch the plain one, and put "
            "your own wrappers around that."
        )
    return game


def rules_of(env: object) -> Rules:
    game = blackjack_in(env)
    return Rules.SAB if game.sab else Rules.NATURAL if game.natural else Rules.PLAIN
