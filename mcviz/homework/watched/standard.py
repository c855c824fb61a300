"""The set-up whose exact answer a watched loop is shown beside."""

from dataclasses import replace
from math import isfinite

import numpy as np

from mcviz.engine.tables import V_COLUMN
from mcviz.homework.audit.actions.fixed_play import name_of_play
from mcviz.homework.audit.retracing.account import Account
from mcviz.homework.harness.indexing import by_observation
from mcviz.homework.harness.returned import Candidate
from mcviz.homework.watched.evidence import Brief, LoopEvidence
from mcviz.homework.watched.excerpts import SHAPE
from mcviz.runs.options import LARGEST_INITIAL
from mcviz.runs.policies import Policy, custom_policy
from mcviz.runs.recorded.own_setup import OwnSetup, as_own
from mcviz.runs.recorded.tape import Tape
from mcviz.runs.validation import make_setup
from mcviz.tasks.base import Source

_MOVES_THAT_SHOW_A_POLICY = 200_000


def reading_of(brief: Brief, evidence: LoopEvidence) -> Candidate:
    """A table that is still empty is taken to be the usual one."""
    return evidence.reading or Candidate((), by_observation(brief.answers[0]), 0.0, False, False)


def setup_for(brief: Brief, evidence: LoopEvidence, account: Account | None) -> OwnSetup:
    """With the options that were given, and those that an account has inferred."""
    assignment, has_q = brief.assignment, V_COLUMN not in reading_of(brief, evidence).indexing.columns
    setup = account.as_setup(assignment.setup) if account else assignment.setup
    if account and isfinite(account.start) and abs(account.start) <= LARGEST_INITIAL:
        setup = replace(setup, initial=account.start)
    else:
        setup = replace(setup, initial=0.0)
    if assignment.weighs_by_epsilon:
        setup = replace(setup, epsilon=account.epsilon if account else setup.epsilon)
    elif assignment.plays_epsilon_greedily and not assignment.given & {"epsilon", "decay"}:
        setup = replace(setup, epsilon=0.0)  # Its schedule is unknown, so it is held against the optimum.
    if setup.method.controls and not has_q:  # No method was named, and state values are those of its play.
        policy = _policy_played(evidence.tape)
        setup = make_setup("prediction", policy=policy, gamma=setup.gamma, rules=setup.rules, seed=setup.seed)
    return as_own(
        replace(setup, source=Source.GYMNASIUM), assignment.describe() if brief.is_named else "", has_q
    )


def _policy_played(tape: Tape) -> Policy:
    moves = tape.moves[:_MOVES_THAT_SHOW_A_POLICY]
    if name := name_of_play(moves["state"], moves["action"]):
        return name
    counts = np.zeros(SHAPE)
    np.add.at(counts, (moves["state"], moves["action"]), 1)
    counts[~counts.any(axis=1)] = 1
    return custom_policy("observed", counts / counts.sum(axis=1, keepdims=True))
