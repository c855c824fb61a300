"""Held-out Blackjack programs in the style of Sutton and Barto homework, right and wrong.

The programs are model-written and model-labelled, without sight of the verifier. Each wrong one
has exactly one mistake, which changes its numbers or its actions on Blackjack-v1 with sab=True.
The mistakes are deliberate: do not mend them.
"""

from tests.homework.unseen import (
    exploring_starts,
    off_policy_control,
    off_policy_prediction,
    on_policy,
    prediction,
    q_learning,
    sarsa,
    td0,
)

CASES = [
    *prediction.CASES,
    *exploring_starts.CASES,
    *on_policy.CASES,
    *off_policy_prediction.CASES,
    *off_policy_control.CASES,
    *td0.CASES,
    *sarsa.CASES,
    *q_learning.CASES,
]
