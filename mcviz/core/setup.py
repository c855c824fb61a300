"""A run's set-up: validated once, for the window, the command line, the API and run files."""

from numbers import Integral, Real
from typing import Any

import msgspec
import numpy as np

from mcviz.core.behaviour import epsilon_at
from mcviz.core.counts import parse_count, short_count
from mcviz.core.errors import InputError
from mcviz.core.methods import METHODS, Method, probability
from mcviz.core.policies import CustomPolicy, Policy, hit_chances, stick_on
from mcviz.core.solver import soften
from mcviz.core.states import ACTION_NAMES, IN_BOOK, STATES, Floats, State, parse_state

COMMON_OPTIONS = ("seed", "gamma", "rules", "source")
CHOICES = {
    "rules": ("sab", "plain", "natural"),
    "source": ("builtin", "gymnasium"),
    "visit": ("first", "every"),
    "sampling": ("weighted", "ordinary"),
}
DEFAULTS: dict[str, Any] = {
    "seed": 0,
    "gamma": 1.0,
    "policy": "stick-20",
    "behaviour": "random",
    "epsilon": 0.1,
    "decay": None,
    "alpha": None,
    "starts": "dealt",
} | {option: values[0] for option, values in CHOICES.items()}
MAX_SEED = 2**63 - 1
_FRACTIONS = ("gamma", "epsilon", "alpha")


class Setup(msgspec.Struct, frozen=True, omit_defaults=True):
    """Build one with ``make_setup``. An option that does not apply to the method is None."""

    method: str
    seed: int
    gamma: float
    rules: str
    source: str
    policy: Policy | None = None
    behaviour: Policy | None = None
    epsilon: float | None = None
    decay: int | None = None
    alpha: float | None = None
    visit: str | None = None
    sampling: str | None = None
    starts: str | None = None

    @property
    def kind(self) -> Method:
        return METHODS[self.method]

    @property
    def options(self) -> dict[str, Any]:
        """What ``make_setup`` needs, beside the method, to build this again."""
        return {name: value for name in DEFAULTS if (value := getattr(self, name)) is not None}

    @property
    def start_state(self) -> State | None:
        return None if self.starts in (None, "dealt", "uniform") else parse_state(str(self.starts))

    @property
    def weighted(self) -> bool:
        """Whether it uses weighted sampling, which passes over the visits of weight 0."""
        return self.kind.off_policy and self.sampling != "ordinary"

    @property
    def explores(self) -> bool:
        """Whether, after the start, it plays otherwise than its target policy would."""
        return self.kind.off_policy or bool(self.epsilon)

    @property
    def decay_rate(self) -> float:
        return 1 / self.decay if self.decay else 0.0

    def epsilon_in(self, episode: int) -> float:
        return epsilon_at(self.epsilon or 0.0, self.decay_rate, episode)

    def first_policy(self) -> Floats:
        """The target policy before any learning."""
        return stick_on(20) if self.policy is None else hit_chances(self.policy, self.rules, self.gamma)

    def own_behaviour(self) -> Floats | None:
        """The behaviour policy, unless the agent follows its target policy."""
        if self.behaviour is None or self.behaviour == "epsilon-greedy":
            return None
        return hit_chances(self.behaviour, self.rules, self.gamma)

    def played(self, target: Floats, epsilon: float) -> Floats:
        """The policy that plays the hands, given the target policy and the epsilon of the moment."""
        own = self.own_behaviour()
        return soften(target, epsilon) if own is None else own

    def describe(self, with_seed: bool = True) -> str:
        """One line: the method, what sets it apart from the usual, and the seed."""
        words = [
            self.kind.title,
            self.policy and f"policy {self.policy}",
            self.behaviour and f"behaviour {self.behaviour}",
            self.epsilon is not None and f"ε {self.epsilon:g}",
            self.decay and f"decay {short_count(self.decay)}",
            self.alpha and f"α {self.alpha:g}",
            self.sampling,
            self.visit == "every" and "every-visit",
            self.start_state and f"from {self.start_state}",
            self.kind.exploring_starts and self.starts == "dealt" and "dealt starts",
            self.gamma != 1 and f"γ {self.gamma:g}",
            self.rules != "sab" and f"{self.rules} rules",
            self.source == "gymnasium" and "Gymnasium",
            with_seed and f"seed {self.seed}",
        ]
        return ", ".join(str(word) for word in words if word)


def applicable_options(method: str, behaviour: object = None) -> tuple[str, ...]:
    options = METHODS[method].options + COMMON_OPTIONS
    if METHODS[method].off_policy and not _is_one_of(behaviour, ("epsilon-greedy",)):
        return tuple(option for option in options if option not in ("epsilon", "decay"))
    return options


def make_setup(method: str, **options: Any) -> Setup:
    """Check the options and fill in the defaults. None means the default."""
    if not isinstance(method, str) or method not in METHODS:
        raise InputError(f"'{method}' is not a method. Choose from {', '.join(METHODS)}.")
    given = {name: value for name, value in options.items() if value is not None}
    applicable = applicable_options(method, given.get("behaviour"))
    for name in given:
        if name not in DEFAULTS:
            raise InputError(f"'{name}' is not an option. Those of {method} are {', '.join(applicable)}.")
        if name not in applicable:
            unless = " unless the behaviour is epsilon-greedy" if name in METHODS[method].options else ""
            raise InputError(f"{name} does not apply to {method}{unless}.")
    defaults = DEFAULTS | ({"starts": "uniform"} if METHODS[method].exploring_starts else {})
    values = {name: check_option(name, given.get(name, defaults[name])) for name in applicable}
    setup = Setup(method, **values)
    _check_starts(setup)
    _check_coverage(setup)
    return setup


def check_option(name: str, value: Any) -> Any:
    """The value in its standard form, if it is one that the option can take."""
    if value is None and DEFAULTS[name] is None:
        return None
    if name in CHOICES and not _is_one_of(value, CHOICES[name]):
        raise InputError(f"{name} must be one of {', '.join(CHOICES[name])}; not '{value}'.")
    if name == "seed":
        if not isinstance(value, Integral) or not 0 <= int(value) <= MAX_SEED:
            raise InputError(f"seed must be a whole number from 0 to 2^63 - 1; not {value!r}.")
        return int(value)
    if name in _FRACTIONS:
        if not is_number_up_to(value, 1) or (name == "alpha" and not value):
            bounds = "above 0 and at most 1" if name == "alpha" else "from 0 to 1"
            raise InputError(f"{name} must be a number {bounds}; not {value!r}.")
        return float(value)
    if name == "decay":
        return parse_count(value, name)
    if name == "starts" and not _is_one_of(value, ("dealt", "uniform")):
        typed = ",".join(map(str, value)) if isinstance(value, tuple | list) else str(value)
        return ",".join(map(str, parse_state(typed)))
    return value if isinstance(value, CustomPolicy) else str(value)


def is_number_up_to(value: Any, most: float) -> bool:
    """From 0."""
    is_number = isinstance(value, Real)
    return bool(is_number and 0 <= value <= most)


def _is_one_of(value: object, names: tuple[str, ...]) -> bool:
    return isinstance(value, str) and value in names


def typed_option(name: str, text: str) -> object:
    """Text as a number, for the options that take one. What is no number is left for ``check_option``."""
    try:
        return int(text) if name == "seed" else float(text.replace(",", ".")) if name in _FRACTIONS else text
    except ValueError:
        return text


def _check_starts(setup: Setup) -> None:
    if setup.kind.exploring_starts and setup.start_state:
        raise InputError(f"starts must be uniform or dealt for {setup.method}; not '{setup.starts}'.")
    if not setup.kind.exploring_starts and setup.starts == "uniform":
        raise InputError(f"starts must be dealt or a state such as 13,2,1 for {setup.method}; not 'uniform'.")


def _check_coverage(setup: Setup) -> None:
    """Importance sampling can only reweight what the behaviour sometimes does."""
    target = setup.first_policy()
    behaviour = setup.own_behaviour()
    if not setup.kind.off_policy or setup.epsilon:
        return
    played = target if behaviour is None else behaviour
    for state in np.argsort(~IN_BOOK, kind="stable"):
        for action, name in enumerate(ACTION_NAMES):
            needed = setup.kind.controls or probability(target[state], action) > 0
            if needed and probability(played[state], action) == 0:
                raise InputError(
                    f"The behaviour does not cover the target: it never {name}s on {STATES[state]} "
                    f"({','.join(map(str, STATES[state]))}), where the target "
                    f"{'may need to' if setup.kind.controls else 'does'}. "
                    "Use random, or epsilon-greedy with an epsilon above 0."
                )
