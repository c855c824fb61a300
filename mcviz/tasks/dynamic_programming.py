"""Exact values for any task that can write out its transitions. At γ = 1, every policy must finish."""

from abc import abstractmethod
from typing import NamedTuple

import numpy as np

from mcviz.common.arrays import Floats
from mcviz.common.errors import InputError
from mcviz.tasks.base import Starts, Task
from mcviz.tasks.values import TIE, Solution, always, soften


class Transitions(NamedTuple):
    following: Floats
    """The chance of each [state, action, next state]. What is lacking of 1 is the chance of the end."""
    rewards: Floats
    """The mean reward for each [state, action]."""
    start: Floats
    """The chance of beginning in each state."""


class TabulatedTask(Task):
    """Give it ``transitions``, and it solves itself."""

    @property
    @abstractmethod
    def transitions(self) -> Transitions: ...

    def evaluate(self, policy: Floats, gamma: float) -> Solution:
        return self._solution(policy, policy, gamma)

    def best(self, gamma: float, epsilon: float = 0.0) -> Solution:
        """By policy iteration."""
        actions, states = self.first_actions(), np.arange(len(self.states))
        while True:
            greedy = always(actions, len(self.actions))
            solution = self._solution(greedy, soften(greedy, epsilon), gamma)
            improvable = solution.q.max(axis=1) > solution.q[states, actions] + TIE
            if not improvable.any():
                return solution
            actions = np.where(improvable, solution.q.argmax(axis=1), actions)

    def returns(self, policies: Floats, gamma: float) -> Floats:
        return np.array([self.transitions.start @ self._state_values(policy, gamma) for policy in policies])

    def start_chances(self, starts: Starts) -> Floats:
        if not starts.states:
            return self.transitions.start
        return np.bincount(starts.states, minlength=len(self.states)) / len(starts.states)

    def visits(self, starts: Starts, played: Floats) -> Floats:
        first = self.start_chances(starts)
        second = first @ self._moves(soften(played, 1.0) if starts.random_action else played)
        return np.asarray(first + np.linalg.solve(np.eye(len(first)) - self._moves(played).T, second))

    def _moves(self, policy: Floats) -> Floats:
        """The chance of each [state, next state]."""
        return np.asarray(np.einsum("sa,san->sn", policy, self.transitions.following))

    def _state_values(self, policy: Floats, gamma: float) -> Floats:
        """The Bellman equations, v = r + γPv, solved at once."""
        rewards = (policy * self.transitions.rewards).sum(axis=1)
        equations = np.eye(len(policy)) - gamma * self._moves(policy)
        if np.linalg.matrix_rank(equations) < len(policy):
            raise InputError(f"On {self} a policy can go on for ever, so its return needs a gamma below 1.")
        return np.asarray(np.linalg.solve(equations, rewards))

    def _solution(self, chances: Floats, played: Floats, gamma: float) -> Solution:
        q = self.transitions.rewards + gamma * self.transitions.following @ self._state_values(played, gamma)
        exploring, greedy = self.returns(np.array([played, chances]), gamma).tolist()
        return Solution(chances.copy(), played.copy(), q, exploring, greedy)
