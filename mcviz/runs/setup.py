"""A run's set-up. Each option is declared here, once: the form, the commands and run files derive from it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, ClassVar, get_args, get_type_hints

import numpy as np

from mcviz.common.arrays import Floats
from mcviz.engine.behaviour import epsilon_at
from mcviz.engine.chance import keys_for, uniform_values
from mcviz.engine.tables import V_COLUMN
from mcviz.methods.base import Method
from mcviz.runs.options import (
    EPSILON_GREEDY,
    RANDOM,
    AnyPolicy,
    EpisodeCount,
    FirstState,
    OneOf,
    Opening,
    Option,
    Proportion,
    Scope,
    SeedNumber,
    StartingValues,
    TaskName,
)
from mcviz.runs.policies import Policy, chances_of
from mcviz.tasks import DEFAULT_TASK
from mcviz.tasks.base import Source, Starts, Task
from mcviz.tasks.values import always, soften


class Visit(StrEnum):
    FIRST = "first"
    EVERY = "every"


class Sampling(StrEnum):
    WEIGHTED = "weighted"
    ORDINARY = "ordinary"


@dataclass(frozen=True)
class Setup:
    """Build one with ``make_setup``. An option that does not apply is None."""

    method: Method
    task: Annotated[
        Task,
        Option(
            "Task", "What is to be learned.", TaskName(), default=DEFAULT_TASK, phrase="{} task", common=True
        ),
    ]
    policy: Annotated[
        Policy | None,
        Option("Policy π", "The policy to evaluate.", AnyPolicy(), phrase="policy {}", always_told=True),
    ]
    behaviour: Annotated[
        Policy | None,
        Option(
            "Behaviour b",
            "The policy that plays, in importance sampling.",
            AnyPolicy(may_follow_target=True),
            default="random",
            phrase="behaviour {}",
            always_told=True,
        ),
    ]
    epsilon: Annotated[
        float | None,
        Option(
            "Exploration ε",
            "The share of actions picked at random.",
            Proportion(),
            default=0.1,
            phrase="ε {}",
            always_told=True,
        ),
    ]
    decay: Annotated[
        int | None,
        Option("ε decay K", "K, to use ε (1 + k/K)^(−1/4) in episode k.", EpisodeCount(), phrase="decay {}"),
    ]
    alpha: Annotated[
        float | None,
        Option(
            "Step size α",
            "A constant step size, or the plain average.",
            Proportion(may_be_zero=False, unset="1/N"),
            phrase="α {}",
            always_told=True,
            advanced=True,
        ),
    ]
    sampling: Annotated[
        Sampling | None,
        Option(
            "Sampling",
            "How ratio-scaled returns are averaged.",
            OneOf(lambda _: {Sampling.WEIGHTED: "weighted", Sampling.ORDINARY: "ordinary"}),
            default=Sampling.WEIGHTED,
            always_told=True,
        ),
    ]
    visit: Annotated[
        Visit | None,
        Option(
            "Visits",
            "Which visits to a state in one episode count.",
            OneOf(lambda _: {Visit.FIRST: "first only", Visit.EVERY: "every"}),
            default=Visit.FIRST,
            phrase="{}-visit",
            advanced=True,
        ),
    ]
    starts: Annotated[
        Opening | int | None, Option("Starts", "Where episodes begin.", FirstState(), default=Opening.DEALT)
    ]
    initial: Annotated[
        float | str,
        Option(
            "Initial values",
            "What every value starts from. Random ones lie from 0 to 1, and control starts greedy in them.",
            StartingValues(),
            default=0.0,
            phrase="initial {}",
            common=True,
            advanced=True,
        ),
    ]
    gamma: Annotated[
        float,
        Option(
            "Discount γ",
            "What a reward is worth one step earlier.",
            Proportion(),
            default=1.0,
            phrase="γ {}",
            common=True,
            advanced=True,
        ),
    ]
    rules: Annotated[
        str | None,
        Option(
            "Rules",
            "How a natural is paid.",
            OneOf(lambda task: task.rule_sets),
            phrase="{} rules",
            common=True,
            advanced=True,
        ),
    ]
    source: Annotated[
        Source,
        Option(
            "Played in",
            "The compiled task, or Gymnasium's real environment.",
            OneOf(lambda task: {source: source.label for source in task.batches}, spoken=True),
            default=Source.BUILTIN,
            common=True,
            advanced=True,
        ),
    ]
    seed: Annotated[
        int,
        Option(
            "Seed",
            "The same seed gives the same result.",
            SeedNumber(),
            default=0,
            phrase="seed {}",
            always_told=True,
            common=True,
            advanced=True,
        ),
    ]

    is_recorded: ClassVar[bool] = False
    """Whether someone's own code did the learning."""

    @property
    def learns_q(self) -> bool:
        return self.method.learns_q

    @property
    def scope(self) -> Scope:
        return Scope(self.method, self.task)

    @property
    def options(self) -> dict[str, object]:
        """Plain data from which ``make_setup`` builds this again, whatever the defaults then are."""
        stored = {}
        for name in applicable_options(self.scope, self.behaviour):
            value, domain = getattr(self, name), OPTIONS[name].domain
            stored[name] = domain.unset if value is None else domain.stored(value, self.scope)
        return stored

    def is_usual(self, name: str) -> bool:
        return str(getattr(self, name)) == str(OPTIONS[name].default_in(name, self.scope))

    def is_told(self, name: str) -> bool:
        """Whether a description mentions that option."""
        option, value = OPTIONS[name], getattr(self, name)
        return value is not None and (option.always_told or not self.is_usual(name))

    def describe(self, with_seed: bool = True) -> str:
        """One line: the method, what sets it apart from the usual, and the seed."""
        words = [self.method.title]
        for name, option in OPTIONS.items():
            if self.is_told(name) and (with_seed or name != "seed"):
                words.append(option.phrase.format(option.domain.words(getattr(self, name), self.scope)))
        return ", ".join(words)

    @property
    def batch(self) -> int:
        """A power of two: about as many episodes as take 10 ms."""
        return self.task.batches[self.source]

    @property
    def start_state(self) -> int | None:
        return self.starts if isinstance(self.starts, int) else None

    @property
    def beginnings(self) -> Starts:
        if self.starts is Opening.UNIFORM:
            return Starts(tuple(range(len(self.task.states))), self.method.exploring_starts)
        return Starts(() if self.start_state is None else (self.start_state,), self.method.exploring_starts)

    @property
    def weighted(self) -> bool:
        """Whether it uses weighted sampling, which passes over the visits of weight 0."""
        return self.method.importance_sampling and self.sampling is not Sampling.ORDINARY

    @property
    def explores(self) -> bool:
        """Whether, after the start, it plays otherwise than its target policy would."""
        return self.method.importance_sampling or bool(self.epsilon)

    @property
    def decay_rate(self) -> float:
        return 1 / self.decay if self.decay else 0.0

    def epsilon_in(self, episode: int) -> float:
        return epsilon_at(self.epsilon or 0.0, self.decay_rate, episode)

    def first_values(self) -> Floats:
        """[state; each action's Q, then V]"""
        states, actions = self.task.shape
        if self.initial == RANDOM:
            return uniform_values(keys_for(self.seed).initial, states * (actions + 1)).reshape(states, -1)
        return np.full((states, actions + 1), self.initial, float)

    def first_policy(self) -> Floats:
        """The target policy before any learning."""
        if self.policy is not None:
            return chances_of(self.policy, self.task, self.gamma)
        if self.initial == RANDOM:
            return always(self.first_values()[:, :V_COLUMN].argmax(axis=1), len(self.task.actions))
        return always(self.task.first_actions(), len(self.task.actions))

    def own_behaviour(self) -> Floats | None:
        """The behaviour policy, unless the agent follows its target policy."""
        if self.behaviour is None or self.behaviour == EPSILON_GREEDY:
            return None
        return chances_of(self.behaviour, self.task, self.gamma)

    def played(self, target: Floats, epsilon: float) -> Floats:
        """The policy that plays, given the target policy and the epsilon of the moment."""
        own = self.own_behaviour()
        return soften(target, epsilon) if own is None else own


OPTIONS: dict[str, Option] = {
    name: get_args(hint)[1]
    for name, hint in get_type_hints(Setup, include_extras=True).items()
    if name not in ("method", "is_recorded")
}


def applicable_options(scope: Scope, behaviour: object = None) -> list[str]:
    method, task = scope
    names = [name for name, option in OPTIONS.items() if option.common or name in method.options]
    has_own_behaviour = "behaviour" in names and str(behaviour) != EPSILON_GREEDY
    unused = (*task.lacks, "epsilon", "decay") if has_own_behaviour else task.lacks
    return [name for name in names if name not in unused]
