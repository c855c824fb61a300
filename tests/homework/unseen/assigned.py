"""Programs for five assignments that are stated in full: four right and six wrong for each.

The programs are model-written and model-labelled, without sight of the grader. The mistakes are
deliberate: each wrong program switches on one ``mistake`` in code that is otherwise right. No case
is marked ``listed``, because what the grader was designed for was not known.
"""

import random
from collections import Counter, defaultdict
from functools import partial
from itertools import product

import numpy as np

from tests.homework.unseen.case import labellers

STICK, HIT = 0, 1
EPSILON, ALPHA = 0.1, 0.05
STATES = [*product(range(4, 22), range(1, 11), [0]), *product(range(12, 22), range(1, 11), [1])]


def new_table(start, dtype):
    """Return a Q whose entries begin at ``start``, which is a number or "random"."""
    if start == "random":
        return defaultdict(lambda: np.random.uniform(-1, 1, 2).astype(dtype))
    return defaultdict(lambda: np.full(2, start, dtype))


def as_lists(Q):
    return {s: q.tolist() for s, q in Q.items()}


def as_pairs(Q):
    return {(s, a): float(q[a]) for s, q in Q.items() for a in (STICK, HIT)}


def as_array(table, lowest=None):
    """Index by the observation, or by (sum - lowest, dealer - 1, ace)."""
    sample = np.asarray(table[20, 10, 0])
    shape, row, column = ((32, 11, 2), 0, 0) if lowest is None else ((22 - lowest, 10, 2), lowest, 1)
    array = np.zeros(shape + sample.shape, sample.dtype)
    for total, showing, ace in STATES:
        if total >= row:
            array[total - row, showing - column, ace] = table[total, showing, ace]
    return array


def with_policy(Q):
    return {s: int(np.argmax(q)) for s, q in Q.items()}, Q


def unchanged(table):
    return table


from_4, from_12 = partial(as_array, lowest=4), partial(as_array, lowest=12)


def greedy(q, tie):
    if q[STICK] == q[HIT]:
        return random.randrange(2) if tie == "random" else tie
    return int(q[HIT] > q[STICK])


def epsilon_greedy(q, tie, epsilon=EPSILON):
    return np.random.randint(2) if np.random.rand() < epsilon else greedy(q, tie)


def deal(env, auto_hit):
    state, _ = env.reset()
    while auto_hit and state[0] < 12:
        state = env.step(HIT)[0]
    return state


def play(env, state, choose, first=None, mistake=None):
    """Finish the hand and return its (state, action, reward) steps."""
    steps, done = [], False
    while not done:
        action = choose(state) if steps or first is None else first
        after, reward, done, _, _ = env.step(action)
        steps.append((after if mistake == "logs-next-state" else state, action, reward))
        state = after
    return steps


def returns(steps, every_visit=False, mistake=None):
    """Yield (state, action, return) for each visit that counts."""
    G, visits = 0.0, [step[:2] for step in steps]
    order = range(len(steps))
    for t in order if mistake == "sums-forwards" else reversed(order):
        G = (0.9 if mistake == "discounts" else 1.0) * G + steps[t][2]
        if every_visit or visits[t] not in visits[:t]:
            yield *visits[t], G


def on_policy(
    env, episodes, start=0, dtype=float, tie=STICK, auto_hit=False, every=False, form=unchanged, mistake=None
):
    Q, N = new_table(start, dtype), Counter()

    def choose(state):
        best = greedy(Q[state], tie)
        explores = random.random() > EPSILON if mistake == "test-reversed" else random.random() < EPSILON
        if not explores:
            return best
        if mistake == "explores-other-action":
            return 1 - best
        return np.random.randint(0, 1 if mistake == "randint-bound" else 2)

    for episode in range(1, episodes + 1):
        for s, a, G in returns(play(env, deal(env, auto_hit), choose), every, mistake):
            N[s, a] += 1
            n = N[s, a]
            if mistake == "shared-count":
                n = N[s, STICK] + N[s, HIT]
            elif mistake == "divides-by-episode":
                n = episode
            Q[s][a] += (G - Q[s][a]) / n
    return form(Q)


def set_cards(env, state, mistake):
    total, showing, ace = state
    env.reset()
    if ace:
        env.unwrapped.player = [11 if mistake == "ace-as-eleven" else 1, total - 11]
    elif total == 21:
        env.unwrapped.player = [10, 9, 2]
    else:
        env.unwrapped.player = [10, total - 10] if total >= 12 else [2, total - 2]
    if mistake != "dealer-not-set":
        hole = random.randint(1, 10) if mistake == "uniform-hole-card" else env.unwrapped.dealer[1]
        env.unwrapped.dealer = [showing, hole]


def exploring_starts(
    env, episodes, start=0, dtype=float, tie=STICK, lowest=4, every=False, form=unchanged, mistake=None
):
    Q, N = new_table(start, dtype), Counter()
    starts = [s for s in STATES if s[0] >= lowest]

    def choose(state):
        if mistake == "random-throughout":
            return random.randrange(2)
        return int(np.argmin(Q[state])) if mistake == "argmin" else greedy(Q[state], tie)

    for _ in range(episodes):
        state = random.choice(starts)
        set_cards(env, state, mistake)
        for s, a, G in returns(play(env, state, choose, first=random.randrange(2)), every, mistake):
            N[s, a] += 1
            Q[s][a] += (G - Q[s][a]) / N[s, a]
    return form(Q)


def off_policy(env, episodes, start=0, dtype=float, tie=STICK, auto_hit=False, form=unchanged, mistake=None):
    Q, C = new_table(start, dtype), new_table(0, dtype)
    for _ in range(episodes):
        G, W = 0.0, 1.0
        for s, a, reward in reversed(play(env, deal(env, auto_hit), lambda _: random.randrange(2))):
            G += reward
            if mistake == "breaks-before-update" and a != greedy(Q[s], tie):
                break
            C[s][a] += 1 if mistake == "counts-visits" else W
            Q[s][a] += (1 if mistake == "step-lacks-weight" else W) / C[s][a] * (G - Q[s][a])
            target = int(s[0] < 20) if mistake == "target-never-improved" else greedy(Q[s], tie)
            if a != target and mistake != "no-break":
                break
            W *= 0.5 if mistake == "ratio-inverted" else 1 / 0.5
    return form(Q)


def prediction(
    env, episodes, start=0, dtype=float, auto_hit=False, every=False, form=unchanged, mistake=None
):
    V = defaultdict(lambda: dtype(random.uniform(-1, 1) if start == "random" else start))
    N = defaultdict(lambda: 1 if mistake == "count-starts-at-one" else 0)

    def choose(state):
        total = sum(env.unwrapped.player) if mistake == "ace-counts-one" else state[0]
        sticks = total > 20 if mistake == "hits-on-20" else total >= 20
        return STICK if sticks else HIT

    for _ in range(episodes):
        for s, _, G in returns(play(env, deal(env, auto_hit), choose, mistake=mistake), every, mistake):
            if mistake == "draw-is-loss":
                G = 1 if G > 0 else -1
            N[s] += 1
            V[s] += (G - V[s]) / N[s]
    return form(V)


def q_learning(env, episodes, start=0, dtype=float, tie=STICK, auto_hit=False, form=unchanged, mistake=None):
    Q = new_table(start, dtype)
    epsilon, alpha = (ALPHA, EPSILON) if mistake == "arguments-swapped" else (EPSILON, ALPHA)
    for _ in range(episodes):
        state, done = deal(env, auto_hit), False
        while not done:
            action = epsilon_greedy(Q[state], tie, epsilon)
            after, reward, done, _, _ = env.step(action)
            if done and mistake != "bootstraps-at-end":
                future = 0.0
            elif mistake == "argmax-for-max":
                future = Q[after].argmax()
            elif mistake == "same-action-target":
                future = Q[after][action]
            else:
                future = Q[after].max()
            step = 1 - alpha if mistake == "weights-swapped" else alpha
            Q[state][action] = (1 - step) * Q[state][action] + step * (reward + future)
            if mistake != "state-not-advanced":
                state = after
    return form(Q)


def assignment(method, program, variants, mistakes, **options):
    """Label one assignment's programs. Each entry maps a name to (description, arguments)."""
    right, wrong = (partial(label, listed=False, gamma=1.0, **options) for label in labellers(method))
    return [
        right(f"assigned-{name}", partial(program, **arguments), description)
        for name, (description, arguments) in variants.items()
    ] + [
        wrong(f"assigned-{name}", partial(program, mistake=name, **arguments), description)
        for name, (description, arguments) in mistakes.items()
    ]


CASES = [
    *assignment(
        "on-policy",
        on_policy,
        {
            "plain": ("A defaultdict of arrays from zero; ties stick.", {}),
            "optimistic": ("Starts at 1; ties are random.", {"start": 1, "tie": "random", "form": as_pairs}),
            "from-12": ("Hits below 12; ties hit.", {"auto_hit": True, "tie": HIT, "form": from_12}),
            "random": (
                "Starts at random; every-visit; float32; returns (policy, Q).",
                {"start": "random", "every": True, "dtype": np.float32, "form": with_policy},
            ),
        },
        {
            "test-reversed": ("Explores with chance 1 - ε.", {}),
            "explores-other-action": ("Exploring always takes the non-greedy action.", {"form": as_array}),
            "randint-bound": ("Explores with np.random.randint(0, 1), which sticks.", {"tie": "random"}),
            "shared-count": ("Divides by the visits to the state, not the pair.", {"form": as_lists}),
            "divides-by-episode": ("Divides by the episode number.", {"form": with_policy}),
            "discounts": ("Keeps γ = 0.9 from another exercise.", {"form": as_pairs}),
        },
        epsilon=EPSILON,
    ),
    *assignment(
        "exploring-starts",
        exploring_starts,
        {
            "plain": ("Starts at zero; returns (policy, Q).", {"form": with_policy}),
            "from-12": ("The book's 200 states; ties hit.", {"lowest": 12, "tie": HIT, "form": from_12}),
            "pessimistic": ("Starts at -1; random ties.", {"start": -1, "tie": "random", "form": as_lists}),
            "random": (
                "Starts at random; every-visit; float32; offset from 4.",
                {"start": "random", "every": True, "dtype": np.float32, "form": from_4},
            ),
        },
        {
            "ace-as-eleven": ("Deals the ace as 11, so soft starts are played hard.", {}),
            "dealer-not-set": ("The dealer keeps the cards from reset.", {"lowest": 12, "form": from_12}),
            "uniform-hole-card": ("The hidden card is a ten 1 time in 10, not 4 in 13.", {"form": as_array}),
            "random-throughout": ("Every action is random, not only the first.", {"form": as_pairs}),
            "argmin": ("Follows the action of least value.", {"form": as_lists}),
            "sums-forwards": ("Adds up the rewards so far, not those to come.", {"form": with_policy}),
        },
    ),
    *assignment(
        "off-policy-control",
        off_policy,
        {
            "plain": ("Starts at zero; returns (policy, Q).", {"form": with_policy}),
            "random": ("Starts at random; keyed by (state, action).", {"start": "random", "form": as_pairs}),
            "from-12": ("Hits below 12; float32.", {"auto_hit": True, "dtype": np.float32, "form": from_12}),
            "pessimistic": ("Starts at -1; ties hit.", {"start": -1, "tie": HIT, "form": as_array}),
        },
        {
            "breaks-before-update": ("Leaves before the non-greedy action is updated.", {}),
            "counts-visits": ("C grows by 1 instead of W.", {"form": as_lists}),
            "step-lacks-weight": ("The step is 1 / C instead of W / C.", {"form": as_array}),
            "target-never-improved": ("The target policy stays at stick on 20.", {"form": as_pairs}),
            "no-break": ("Carries on past a non-greedy action.", {"form": with_policy}),
            "ratio-inverted": ("Multiplies W by 0.5 instead of dividing.", {"form": from_4}),
        },
    ),
    *assignment(
        "prediction",
        prediction,
        {
            "plain": ("A defaultdict from zero.", {}),
            "from-12": ("Hits below 12 unrecorded; offset from 12.", {"auto_hit": True, "form": from_12}),
            "random": ("Starts at random; every-visit.", {"start": "random", "every": True, "form": dict}),
            "optimistic": ("Starts at 1; float32.", {"start": 1, "dtype": np.float32, "form": as_array}),
        },
        {
            "hits-on-20": ("Sticks above 20 instead of from 20.", {}),
            "ace-counts-one": ("The policy sums the cards, so it hits soft 20 and 21.", {"form": as_array}),
            "draw-is-loss": ("Anything but a win scores -1.", {"auto_hit": True, "form": from_12}),
            "logs-next-state": ("Records the state after each step.", {"form": dict}),
            "count-starts-at-one": ("Counts start at 1 to avoid dividing by zero.", {"form": from_4}),
            "discounts": ("Keeps γ = 0.9 from another exercise.", {"form": dict}),
        },
    ),
    *assignment(
        "q-learning",
        q_learning,
        {
            "plain": ("A defaultdict of arrays from zero; ties stick.", {}),
            "optimistic": ("Starts at 1; ties are random.", {"start": 1, "tie": "random", "form": as_pairs}),
            "from-12": ("Hits below 12; ties hit.", {"auto_hit": True, "tie": HIT, "form": from_12}),
            "random": ("Random start; float32.", {"start": "random", "dtype": np.float32, "form": as_array}),
        },
        {
            "bootstraps-at-end": ("Adds the next state's value after the hand has ended.", {}),
            "argmax-for-max": ("The target uses the best action's index.", {"form": as_array}),
            "same-action-target": ("The target uses Q(s', a), not the maximum.", {"form": as_pairs}),
            "weights-swapped": ("The old value gets α and the target 1 - α.", {"form": as_lists}),
            "state-not-advanced": ("The loop lacks state = next_state.", {"form": with_policy}),
            "arguments-swapped": ("Runs with ε = 0.05 and α = 0.1.", {"form": from_4}),
        },
        epsilon=EPSILON,
        alpha=ALPHA,
    ),
]
