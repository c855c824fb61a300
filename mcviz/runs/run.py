"""A training run: a history that can grow."""

import logging

from mcviz.common.arrays import Floats
from mcviz.common.counts import parse_count
from mcviz.common.display import Displayed
from mcviz.common.errors import require_callable
from mcviz.common.files import PathLike
from mcviz.runs.history import History, Progress
from mcviz.runs.intervals import estimates_of
from mcviz.runs.replay import Replay
from mcviz.runs.scores import Score, scores
from mcviz.runs.setup import Setup
from mcviz.runs.solved import TitledSolution, titled
from mcviz.runs.storage.outputs import write_output
from mcviz.runs.storage.shelf import save_run
from mcviz.runs.storage.table_csv import table_csv
from mcviz.runs.targets import present_target, target_moves, target_name, target_of
from mcviz.tasks.values import Estimates, Solution


class Run(Displayed):
    """Arrays have a row for each state. In Blackjack, ``run.q[mcviz.INDEX[13, 2, 1]]`` is (stick, hit)."""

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
        require_callable("progress", progress)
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
        """One number for each state: in Blackjack, the chance of hitting."""
        return self.estimates.policy

    @property
    def target(self) -> TitledSolution:
        """The exact values that this run converges to."""
        return self._titled(target_of(self.setup), target_name(self.setup))

    @property
    def present_target(self) -> TitledSolution:
        """The same, if epsilon stayed as it is now. Only on-policy methods with decay have another."""
        if not target_moves(self.setup):
            return self.target
        return self._titled(present_target(self.setup, self.episodes), "the best policy for the present ε")

    @property
    def score(self) -> Score:
        return scores(self.setup, [self.history.latest])[0]

    @property
    def curve(self) -> list[Score]:
        """The score at twenty points to each power of ten."""
        return scores(self.setup, self.history.milestones)

    def save(self, path: PathLike) -> None:
        """Another run in that file goes under Earlier runs, and a file of another kind is refused."""
        if displaced := save_run(self.history, path):
            logging.getLogger("mcviz").warning(displaced.news)

    def to_csv(self, path: PathLike) -> None:
        write_output(path, table_csv(self.setup.task, self.estimates).encode())

    def _titled(self, solution: Solution, name: str) -> TitledSolution:
        return titled(solution, f"Values of {name}", self.setup.task, self.setup.gamma)
