"""What a method declares about itself."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from mcviz.engine.agent import Learn, Timing
from mcviz.engine.showing import Act


class Variant(Enum):
    """A setting under which a line of pseudocode shows."""

    FIRST_VISIT = auto()
    AVERAGE = auto()
    CONSTANT_STEP = auto()
    WEIGHTED = auto()
    ORDINARY = auto()


class Line:
    """A line of pseudocode. The replay lights it when the method does one of its acts."""

    def __init__(self, text: str, *acts: Act, only: Variant | None = None, in_loop: bool = True) -> None:
        self.text, self.acts, self.only, self.in_loop = text, acts, only, in_loop


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Method:
    name: str
    title: str
    summary: str
    learn: Learn
    timing: Timing = Timing.AFTER_EPISODE
    pseudocode: tuple[Line, ...]
    """In a line's text, {episode} stands for the task's word for one."""
    options: tuple[str, ...]
    """What can be set, beyond the options that every method has."""
    defaults: Mapping[str, object] = field(default_factory=dict)
    """Options that it sets otherwise than usual."""
    controls: bool
    """Whether it improves its own policy, rather than evaluating a given one."""
    off_policy: bool = False
    """Whether its exact target is its target policy's values, however it plays."""
    importance_sampling: bool = False
    exploring_starts: bool = False
    bootstraps: bool = False
    """Whether it learns from other estimates, and not only from returns."""
    learns_q: bool = True

    def __repr__(self) -> str:
        return self.name

    def __eq__(self, other: object) -> bool:
        """By name, so that it is still the same method after a trip to another process."""
        return isinstance(other, Method) and other.name == self.name

    def __hash__(self) -> int:
        return hash(self.name)


GO_BACK = Line("For t = T−1 down to 0, with its s, a and r:", in_loop=False)
RETURN = Line("G ← γG + r", Act.RETURN)
AVERAGE_Q = (
    Line("N(s,a) += 1;  Q(s,a) += (G − Q(s,a)) / N(s,a)", Act.UPDATE_Q, only=Variant.AVERAGE),
    Line("Q(s,a) += α (G − Q(s,a))", Act.UPDATE_Q, only=Variant.CONSTANT_STEP),
)
AVERAGE_V = (
    Line("N(s) += 1;  V(s) += (G − V(s)) / N(s)", Act.UPDATE_V, only=Variant.AVERAGE),
    Line("V(s) += α (G − V(s))", Act.UPDATE_V, only=Variant.CONSTANT_STEP),
)
WEIGH_Q = Line("C(s,a) += W;  Q(s,a) += W/C · (G − Q(s,a))", Act.UPDATE_Q, only=Variant.WEIGHTED)
GREEDY = Line("π(s) ← the action with the largest Q(s,·)", Act.IMPROVE)
SOFT_GREEDY = Line("Make π(s) ε-greedy in Q(s,·)", Act.IMPROVE)
