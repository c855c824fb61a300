"""What mcviz is measured against, and how."""

import random
import statistics
import time
from collections import defaultdict

import gymnasium

from mcviz.tasks.blackjack.states import states_by_card


def seconds(work, repeats=3):
    """The median time of a few calls."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def show(name, result):
    print(f"  {name:<58}{result}", flush=True)


def plain_gymnasium_loop(episodes):
    """First-visit epsilon-greedy control, as a student would write it."""
    learn(*fresh_start(), episodes)


def fresh_start():
    env = gymnasium.make("Blackjack-v1")
    env.reset(seed=0)
    return env, defaultdict(lambda: [0.0, 0.0]), defaultdict(int)


def learn(env, q, counts, episodes):
    for _ in range(episodes):
        (state, _), pairs, rewards, over = env.reset(), [], [], False
        while not over:
            action = random.randrange(2) if random.random() < 0.1 else int(q[state][1] > q[state][0])
            pairs.append((state, action))
            state, reward, over, _, _ = env.step(action)
            rewards.append(reward)
        total = 0.0
        for t, (state, action) in reversed(list(enumerate(pairs))):
            total += rewards[t]
            if (state, action) not in pairs[:t]:
                counts[state, action] += 1
                q[state][action] += (total - q[state][action]) / counts[state, action]


def baseline_rate():
    return 5_000 / seconds(lambda: plain_gymnasium_loop(5_000))


def matplotlib_redraw(run):
    """Gives a function that redraws the window's surfaces, maps and curves in matplotlib."""
    import numpy as np
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    figure = Figure((7, 6.3), dpi=100)
    canvas, curve = FigureCanvasAgg(figure), np.array(run.curve)
    axes = [figure.add_subplot(3, 2, n + 1, projection="3d" if n < 2 else None) for n in range(6)]
    dealer, player = np.meshgrid(range(1, 11), range(12, 22))
    v, policy = run.v, run.policy

    def redraw():
        for each in axes:
            each.clear()
            each.set(title="Title", xlabel="Dealer showing", ylabel="Player sum")
        for ace in (0, 1):
            axes[ace].plot_surface(dealer, player, v[states_by_card(ace)], cmap="viridis")
            axes[2 + ace].imshow(policy[states_by_card(ace)], origin="lower")
            for (row, column), hit in np.ndenumerate(policy[states_by_card(ace)]):
                axes[2 + ace].text(column, row, "SH"[int(hit)])
        axes[4].loglog(curve[:, 0], curve[:, 1])
        axes[5].semilogx(curve[:, 0], curve[:, 4])
        canvas.draw()

    return redraw
