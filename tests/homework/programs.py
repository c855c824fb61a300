"""A model-written homework program for every method, in many styles, with mistakes that can be planted in it.

It shares no code with mcviz.
"""

import random
from collections import defaultdict
from dataclasses import dataclass
from itertools import product

import numpy as np

MONTE_CARLO = ["prediction", "exploring-starts", "on-policy", "off-policy-prediction", "off-policy-control"]
TD = ["td0", "sarsa", "q-learning"]
CONTROL = ["exploring-starts", "on-policy", "off-policy-control", "sarsa", "q-learning"]
EPSILON_GREEDY = ["on-policy", "sarsa", "q-learning"]
OFF_POLICY = ["off-policy-prediction", "off-policy-control"]
SCHEDULES = {
    "constant": lambda k, total: 0.1,
    "tiny": lambda k, total: 0.005,
    "half": lambda k, total: 0.5,
    "one over k": lambda k, total: 1 / k,
    "linear": lambda k, total: max(0.05, 1 - k / total),
    "quick": lambda k, total: 0.9**k,
    "very slow": lambda k, total: 0.99999**k,
}
MISTAKES = {
    "next-state-credited": MONTE_CARLO + TD,
    "counts-start-at-one": MONTE_CARLO + TD,
    "counts-shared": CONTROL,
    "last-return-only": MONTE_CARLO,
    "only-first-state": MONTE_CARLO,
    "only-last-state": MONTE_CARLO,
    "return-summed-forwards": MONTE_CARLO,
    "discount-misplaced": MONTE_CARLO + TD,
    "both-actions-updated": CONTROL,
    "nothing-learned": MONTE_CARLO,
    "other-policy": ["prediction", "td0"],
    "epsilon-inverted": EPSILON_GREEDY,
    "argmin": ["exploring-starts", *EPSILON_GREEDY],
    "policy-never-improves": ["exploring-starts", *EPSILON_GREEDY],
    "never-explores": EPSILON_GREEDY,
    "no-early-exit": ["off-policy-control"],
    "exit-before-update": ["off-policy-control"],
    "exit-inverted": ["off-policy-control"],
    "target-never-improves": ["off-policy-control"],
    "ratio-inverted": OFF_POLICY,
    "ratio-left-out": OFF_POLICY,
    "weights-not-summed": OFF_POLICY,
    "bootstraps-past-the-end": TD,
    "state-never-advances": TD,
    "alpha-for-gamma": TD,
    "q-learning-for-sarsa": ["sarsa"],
    "sarsa-for-q-learning": ["q-learning"],
}
"""Each under the finding that it should get, with the methods in which it can be made."""


@dataclass(frozen=True)
class Program:
    method: str
    mistake: str | None = None
    gamma: float = 1.0
    alpha: float | None = None
    schedule: str = "constant"
    table: str = "rows"
    """rows, pairs, nested, array or compact"""
    start: object = 0.0
    """A number, or "random"."""
    arithmetic: str = "running"
    """running, sums or lists; or hidden, where no table exists until the end."""
    number: type = float
    ties: str = "first"
    learns_v: bool = False
    ordinary: bool = False
    soft_behaviour: bool = False
    sets_cards: bool = False
    old_gym: bool = False
    seeded: bool = True
    result: str = "alone"
    skew_in: int | None = None
    """From that episode on, the first update of each is a little off."""

    def __call__(self, env, episodes):
        return _Run(self, env, episodes).go()

    @property
    def options(self):
        return {"behaviour": "epsilon-greedy", "epsilon": 0.5} if self.soft_behaviour else {}


def right_program(method, luck):
    """In a random style."""
    is_plain = method in OFF_POLICY or luck.random() < 0.5
    arithmetic = (
        luck.choice(["running", "sums", "lists", "hidden"]) if is_plain and method not in TD else "running"
    )
    return Program(
        method,
        gamma=luck.choice([1.0, 1.0, 0.9, 0.99, 0.45, 2 / 3]),
        alpha=None if is_plain else luck.choice([0.1, 0.01, 0.5, 0.001, 1 / 3]),
        schedule=luck.choice(list(SCHEDULES)),
        table=luck.choice(["rows", "pairs", "nested", "array", "compact"]),
        start=luck.choice([0.0, 0.0, "random", "random", 1.0, -5.0]),
        arithmetic=arithmetic,
        number=luck.choice([float, np.float32]),
        ties=luck.choice(["first", "last", "random"]),
        learns_v=method == "td0" or (method not in CONTROL and luck.random() < 0.5),
        ordinary=method == "off-policy-prediction" and luck.random() < 0.5,
        soft_behaviour=method in OFF_POLICY and luck.random() < 0.3,
        sets_cards=luck.random() < 0.5,
        old_gym=luck.random() < 0.3,
        seeded=luck.random() < 0.7,
        result=luck.choice(["alone", "before the policy", "after the counts", "by name"]),
    )


class _Table:
    """Indexed by (state, action), where V has the action None."""

    def __init__(self, program, luck):
        def fresh():
            return program.number(luck.random() if program.start == "random" else program.start)

        self.form, actions = program.table, () if program.learns_v else (2,)
        if self.form in ("array", "compact"):
            shape = ((32, 11, 2) if self.form == "array" else (2, 10, 18)) + actions
            self.data = np.array([fresh() for _ in range(np.prod(shape))], program.number).reshape(shape)
            self.busts = defaultdict(fresh)
        elif program.learns_v or self.form == "pairs":
            self.data = defaultdict(fresh)
        elif self.form == "rows":
            self.data = defaultdict(lambda: np.array([fresh(), fresh()], program.number))
        else:
            self.data = {
                state: {0: fresh(), 1: fresh()} for state in product(range(32), range(1, 11), (0, 1))
            }

    def _slot(self, state, action):
        if self.form == "compact" and state[0] > 21:
            return self.busts, (state, action)
        if self.form == "compact":
            state = (state[2], state[1] - 1, state[0] - 4)
        if action is None:
            return self.data, state
        return (self.data, (state, action)) if self.form == "pairs" else (self.data[state], action)

    def __getitem__(self, key):
        holder, index = self._slot(*key)
        return holder[index]

    def __setitem__(self, key, value):
        holder, index = self._slot(*key)
        holder[index] = value


class _Run:
    def __init__(self, program, env, episodes):
        self.program, self.env, self.episodes, self.mistake = program, env, episodes, program.mistake
        self.luck = random if program.seeded else random.Random()
        self.table = _Table(program, self.luck)
        self.counts = defaultdict(lambda: float(self.mistake == "counts-start-at-one"))
        self.visits, self.sums, self.samples = defaultdict(int), defaultdict(float), defaultdict(list)
        self.divisors = {}

    def go(self):
        for self.k in range(1, self.episodes + 1):  # noqa: B020
            self.skew = 0.01 * (self.k >= (self.program.skew_in or np.inf))
            if self.program.method in TD:
                self.temporal_differences()
            else:
                self.monte_carlo(self.play())
        for key in self.divisors:
            self.table[key] = self.value(key)
        policy = {state: int(state[0] < 17) for state, _ in self.visits}
        return {
            "alone": self.table.data,
            "before the policy": (self.table.data, policy),
            "after the counts": (
                {key if key[1] is not None else key[0]: n for key, n in self.visits.items()},
                self.table.data,
            ),
            "by name": {"hands": self.episodes, "policy": policy, "table": self.table.data},
        }[self.program.result]

    def key(self, state, action):
        return state, None if self.program.learns_v else action

    def value(self, key):
        return (
            self.program.number(self.sums[key] / self.divisors[key])
            if key in self.divisors
            else self.table[key]
        )

    def reset(self):
        state = self.env.reset() if self.program.old_gym else self.env.reset()[0]
        if self.program.method == "exploring-starts" and self.program.sets_cards:
            total, dealer, ace = state = (
                self.luck.randint(12, 21),
                self.luck.randint(1, 10),
                self.luck.randint(0, 1),
            )
            self.env.unwrapped.player = (
                [1, total - 11] if ace else [10, 1, total - 11] if total > 12 else [10, 2]
            )
            self.env.unwrapped.dealer[0] = dealer
        return state

    def step(self, action):
        if self.program.old_gym:
            state, reward, done, _ = self.env.step(action)
        else:
            state, reward, done, _, _ = self.env.step(action)
        return state, reward, done

    def greedy(self, state):
        stick, hit = self.value((state, 0)), self.value((state, 1))
        if stick == hit:
            return {"first": 0, "last": 1, "random": self.luck.randrange(2)}[self.program.ties]
        return int(hit > stick)

    def target(self, state):
        if self.program.method not in CONTROL or self.mistake in (
            "policy-never-improves",
            "target-never-improves",
        ):
            return int(state[0] < (18 if self.mistake == "other-policy" else 20))
        return self.greedy(state) ^ (self.mistake == "argmin")

    def choose(self, state, t):
        """The action, and the chance that it had."""
        method = self.program.method
        if method in EPSILON_GREEDY:
            epsilon = SCHEDULES[self.program.schedule](self.k, self.episodes)
            epsilon = {"epsilon-inverted": 1 - epsilon, "never-explores": 0}.get(self.mistake, epsilon)
        elif method in OFF_POLICY:
            epsilon = 0.5 if self.program.soft_behaviour else 1
        else:
            epsilon = method == "exploring-starts" and t == 0
        usual = self.target(state)
        action = self.luck.randrange(2) if self.luck.random() < epsilon else usual
        return action, epsilon / 2 + (1 - epsilon) * (action == usual)

    def play(self):
        state, done, steps = self.reset(), False, []
        while not done:
            action, chance = self.choose(state, len(steps))
            following, reward, done = self.step(action)
            steps.append(
                (following if self.mistake == "next-state-credited" else state, action, reward, chance)
            )
            state = following
        return steps

    def update(self, key, sample, weight=1.0):
        program, mistake = self.program, self.mistake
        sample, self.skew = sample + self.skew, 0
        counted = key[0] if mistake == "counts-shared" else key
        self.visits[key] += 1
        self.counts[counted] += 1 if mistake == "weights-not-summed" else weight
        self.sums[key] += weight * sample
        self.samples[key].append(weight * sample)
        if mistake == "last-return-only":
            self.table[key] = sample
        elif program.arithmetic == "running":
            step = program.alpha or weight / self.counts[counted]
            for each in [(key[0], 0), (key[0], 1)] if mistake == "both-actions-updated" else [key]:
                self.table[each] += program.number(step * (sample - self.table[each]))
        elif program.arithmetic == "hidden":
            self.divisors[key] = self.counts[counted]
        else:
            total = self.sums[key] if program.arithmetic == "sums" else sum(reversed(self.samples[key]))
            self.table[key] = program.number(total / self.counts[counted])

    def monte_carlo(self, steps):
        program, mistake, G, W = self.program, self.mistake, 0.0, 1.0
        for t, (state, action, reward, chance) in reversed(list(enumerate(steps))):
            G = {
                "return-summed-forwards": reward,
                "discount-misplaced": G + program.gamma * reward,
            }.get(mistake, program.gamma * G + reward)
            is_skipped = {
                "only-first-state": t > 0,
                "only-last-state": t < len(steps) - 1,
                "nothing-learned": True,
            }
            ratio = {"ratio-inverted": chance, "ratio-left-out": 1}.get(mistake, 1 / chance)
            if program.method == "off-policy-prediction" and program.learns_v:
                W *= ratio * (action == self.target(state))
            if mistake == "exit-before-update" and action != self.target(state):
                return
            if not is_skipped.get(mistake) and (W or program.ordinary):
                self.update(self.key(state, action), *((W * G, 1.0) if program.ordinary else (G, W)))
            if program.method == "off-policy-control":
                stays = (action == self.target(state)) != (mistake == "exit-inverted")
                if not (stays or mistake in ("no-early-exit", "exit-before-update")):
                    return
                W *= ratio
            elif program.method == "off-policy-prediction" and not program.learns_v:
                W *= ratio * (action == self.target(state))

    def temporal_differences(self):
        program, mistake = self.program, self.mistake
        takes_max = (program.method == "q-learning") != (
            mistake in ("q-learning-for-sarsa", "sarsa-for-q-learning")
        )
        gamma = program.alpha if mistake == "alpha-for-gamma" else program.gamma
        state, done = self.reset(), False
        action = self.choose(state, 0)[0]
        while not done:
            following, reward, done = self.step(action)
            next_action = self.choose(following, 1)[0]
            rest = self.value(self.key(following, self.greedy(following) if takes_max else next_action))
            rest *= not done or mistake == "bootstraps-past-the-end"
            sample = gamma * reward + rest if mistake == "discount-misplaced" else reward + gamma * rest
            self.update(self.key(following if mistake == "next-state-credited" else state, action), sample)
            state, action = state if mistake == "state-never-advances" else following, next_action


def wrong_program(method, mistake, luck):
    """In a random style in which that mistake makes a difference."""
    style = vars(right_program(method, luck)) | {"mistake": mistake, "schedule": "constant"}
    if mistake in ("counts-start-at-one", "counts-shared"):
        style["alpha"] = None
    if mistake == "discount-misplaced":
        style["gamma"] = 0.9
    if mistake == "alpha-for-gamma":
        style["alpha"] = 0.1
    if mistake == "both-actions-updated":
        style["arithmetic"] = "running"
    if mistake == "weights-not-summed":
        style |= {"ordinary": False, "arithmetic": "running"}
    return Program(**style)
