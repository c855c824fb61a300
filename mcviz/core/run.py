"""A training run: the one stateful object of the engine."""

from mcviz.core.counts import parse_count
from mcviz.core.estimates import Estimates, estimates_of
from mcviz.core.exact import present_target, target_of
from mcviz.core.files import PathLike, write_whole
from mcviz.core.history import History, Progress
from mcviz.core.metrics import Score, scores
from mcviz.core.replay import Replay
from mcviz.core.runfile import save_history
from mcviz.core.setup import Setup
from mcviz.core.solver import Solution
from mcviz.core.states import Floats
from mcviz.core.table_csv import table_csv


class Run:
    """Arrays are indexed by state number: ``run.q[mcviz.INDEX[13, 2, 1]]`` is (Q stick, Q hit)."""

    def __init__(self, history: History) -> None:
        self.history = history

    def __repr__(self) -> str:
        return f"<Run: {self.setup.describe()}; {self.episodes:,} episodes>"

    @property
    def setup(self) -> Setup:
        return self.history.setup

    @property
    def episodes(self) -> int:
        return self.history.episodes

    def advance(self, episodes: int | float | str, progress: Progress | None = None) -> "Run":
        """Train on this many more episodes. If interrupted, the run keeps those that were finished."""
        for history in self.history.continued(self.episodes + parse_count(episodes, least=0)):
            self.history = history
            if progress:
                progress(history.episodes)
        return self

    def at(self, episodes: int | float | str) -> Estimates:
        """The estimates as they stood after that many episodes."""
        return estimates_of(self.setup, self.history.at(parse_count(episodes, least=0)).tables)

    def replay(self, episode: int | float | str) -> Replay:
        """That episode, counting from 1, with the update that it caused."""
        return self.history.replay(parse_count(episode, "episode"))

    @property
    def estimates(self) -> Estimates:
        return self.at(self.episodes)

    @property
    def q(self) -> Floats:
        return self.estimates.q

    @property
    def v(self) -> Floats:
        return self.estimates.v

    @property
    def policy(self) -> Floats:
        """Each state's probability of hitting."""
        return self.estimates.policy

    @property
    def target(self) -> Solution:
        """The exact values that this run converges to."""
        return target_of(self.setup)

    @property
    def present_target(self) -> Solution:
        """The same, if epsilon stayed as it is now. Only on-policy control with decay has another."""
        return present_target(self.setup, self.episodes)

    @property
    def score(self) -> Score:
        return scores(self.setup, [self.history.latest])[0]

    @property
    def curve(self) -> list[Score]:
        """The score at twenty points to each power of ten."""
        return scores(self.setup, self.history.milestones)

    def save(self, path: PathLike) -> None:
        save_history(self.history, path)

    def to_csv(self, path: PathLike) -> None:
        write_whole(path, table_csv(self.estimates).encode())
