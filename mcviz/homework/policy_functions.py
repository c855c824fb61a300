"""A policy that is given as a Python function of the state."""

from collections.abc import Callable

import numpy as np

from mcviz.common.errors import InputError
from mcviz.runs.policies import CustomPolicy, custom_policy
from mcviz.tasks.blackjack.states import STATE_COUNT, STATES, both_ways

PolicyFunction = Callable[[tuple[int, ...]], object]
_WANTED = "must give each state's action, 0 or 1; or if it draws at random, the chances of both"


def answers_of(name: str, policy: PolicyFunction) -> list[object]:
    """What it gives for each state."""
    try:
        answers, again = ([np.asarray(policy(tuple(state))).tolist() for state in STATES] for _ in range(2))
    except Exception as error:
        raise InputError(f"{name} must take a state such as (13, 2, 0), but raised {error!r:.80}") from error
    if answers != again or None in answers:
        raise InputError(f"{name} {_WANTED}")
    return [int(answer) if isinstance(answer, bool) else answer for answer in answers]


def tabulated(option: str, policy: PolicyFunction) -> CustomPolicy:
    """For an option that takes a policy. Its actions are Gymnasium's."""
    given = answers_of(option, policy)
    try:
        answers = np.array(given, float)
    except (TypeError, ValueError):
        answers = np.empty(0)
    if answers.shape not in ((STATE_COUNT,), (STATE_COUNT, 2)):
        raise InputError(f"{option} {_WANTED}.")
    name = getattr(policy, "__name__", "")
    chances = both_ways(answers) if answers.ndim == 1 else answers
    return custom_policy(name if name.isidentifier() else f"the {option} given", chances)
