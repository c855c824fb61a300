"""What a diagnosis says."""

from dataclasses import dataclass
from enum import StrEnum


class Code(StrEnum):
    """docs/checking.md gives the evidence for each."""

    ACTIONS_SWAPPED = "actions-swapped"
    ACE_SWAPPED = "ace-swapped"
    ACE_IGNORED = "ace-ignored"
    REWARDS_NEGATED = "rewards-negated"
    OUT_OF_RANGE = "out-of-range"
    RETURN_NOT_CARRIED = "return-not-carried"
    DRAWS_MISCOUNTED = "draws-miscounted"

    EPSILON_SOFT_OPTIMAL = "epsilon-soft-optimal"
    FIXED_POLICY = "fixed-policy"
    TOO_FEW_EPISODES = "too-few-episodes"
    TOO_LITTLE_EXPLORATION = "too-little-exploration"
    POOR_FIT = "poor-fit"
    POOR_POLICY = "poor-policy"
    OTHER_DISCOUNT = "other-discount"
    OTHER_RULES = "other-rules"
    SOME_OUT_OF_RANGE = "some-out-of-range"
    STOCHASTIC_POLICY = "stochastic-policy"

    def __repr__(self) -> str:
        return repr(self.value)


@dataclass(frozen=True)
class Finding:
    code: Code
    title: str
    evidence: str
    is_bug: bool = False
    """Otherwise it explains a difference that a correct program can show."""
