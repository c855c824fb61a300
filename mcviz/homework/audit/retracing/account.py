"""One possible story of how a table came about."""

from dataclasses import dataclass, replace

from mcviz.engine.agent import PLAIN_AVERAGE
from mcviz.homework.audit.assignment import Assignment
from mcviz.homework.audit.retracing.slips import NO_SLIP, Slip
from mcviz.runs.setup import Sampling, Setup, Visit


@dataclass(frozen=True)
class Account:
    gamma: float
    alpha: float
    """A constant step size, or ``PLAIN_AVERAGE``."""
    epsilon: float
    weighted: bool
    every_visit: bool
    start: float
    """What every value starts from; NaN if that is unknown, as with random values."""
    lowest_sum: int = 0
    """The book learns nothing below 12."""
    hits_below_12: bool = False
    """Whether its behaviour always does, and its ratios allow for that."""
    slip: Slip = NO_SLIP

    def as_setup(self, setup: Setup) -> Setup:
        sampling = setup.sampling and (Sampling.WEIGHTED if self.weighted else Sampling.ORDINARY)
        return replace(setup, gamma=self.gamma, alpha=self.alpha or None, sampling=sampling)


def assigned(assignment: Assignment, start: float) -> Account:
    """With the options that were given, and the usual ones for the rest."""
    setup = assignment.setup
    return Account(
        setup.gamma,
        setup.alpha or PLAIN_AVERAGE,
        setup.epsilon or 0.0,
        setup.weighted,
        setup.visit is Visit.EVERY,
        start,
    )
