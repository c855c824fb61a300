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
    NEXT_STATE_CREDITED = "next-state-credited"
    BOTH_ACTIONS_UPDATED = "both-actions-updated"
    LAST_RETURN_ONLY = "last-return-only"
    BUST_NOT_A_LOSS = "bust-not-a-loss"
    NOTHING_LEARNED = "nothing-learned"
    UNLIKE_CORRECT_RUNS = "unlike-correct-runs"

    EPSILON_SOFT_OPTIMAL = "epsilon-soft-optimal"
    FIXED_POLICY = "fixed-policy"
    NEARLY_RANDOM_PLAY = "nearly-random-play"
    TOO_FEW_EPISODES = "too-few-episodes"
    SMALL_STEP = "small-step"
    LARGE_STEP = "large-step"
    TOO_LITTLE_EXPLORATION = "too-little-exploration"
    POOR_FIT = "poor-fit"
    POOR_POLICY = "poor-policy"
    OTHER_DISCOUNT = "other-discount"
    OTHER_RULES = "other-rules"
    OTHER_GAME = "other-game"
    HALF_A_TABLE = "half-a-table"
    LAYOUT_UNCONFIRMED = "layout-unconfirmed"
    SOME_OUT_OF_RANGE = "some-out-of-range"
    INFINITIES = "infinities"
    STOCHASTIC_POLICY = "stochastic-policy"
    NOT_COMPARED = "not-compared"

    def __repr__(self) -> str:
        return repr(self.value)


@dataclass(frozen=True)
class Finding:
    code: Code
    title: str
    evidence: str
    is_bug: bool = False
    """Otherwise it explains a difference that a correct program can show."""
    cause: str = ""
    """To follow "consistent with", if it names something that would give such a table."""

    @property
    def clause(self) -> str:
        """Its title, for the middle of a sentence."""
        return self.title[0].lower() + self.title[1:]
