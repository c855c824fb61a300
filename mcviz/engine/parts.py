"""The parts that the methods are written in. Bookkeeping and tricks for speed stay in here."""

from mcviz.engine.agent import END, Agent, Steps
from mcviz.engine.chance import Word
from mcviz.engine.jit import kernel, unsigned
from mcviz.engine.showing import Act, show
from mcviz.engine.tables import V_COLUMN, Cell
from mcviz.engine.tracing import larger


@kernel
def backwards(episode: Steps) -> range:
    """t = T − 1, ..., 0"""
    return range(len(episode) - 1, -1, -1)


@kernel
def step_at(episode: Steps, t: int) -> tuple[int, int, float, float]:
    """The state, the action, the reward that followed, and the chance b(a|s) with which it was drawn."""
    step = episode[unsigned(show(Act.GO_BACK, t))]
    return step.state, step.action, step.reward, step.chance


@kernel
def first_visit_to_pair(agent: Agent, s: int, a: int, t: int) -> bool:
    return show(Act.TEST_PAIR, not agent.revisits or agent.first_seen[s, a] == t)


@kernel
def first_visit_to_state(agent: Agent, s: int, t: int) -> bool:
    return show(Act.TEST_STATE, not agent.revisits or agent.first_seen[s, V_COLUMN] == t)


@kernel
def note_first_visits(agent: Agent, episode: Steps) -> None:
    """One pass before learning, so that a long episode need not be searched at each of its steps."""
    if agent.revisits:
        for t in backwards(episode):
            step = episode[t]
            agent.first_seen[step.state, step.action] = agent.first_seen[step.state, V_COLUMN] = t


@kernel
def average_in(cell: Cell, sample: float, alpha: float) -> None:
    """Move an estimate toward a sample. Without a constant step, it stays the mean of all its samples."""
    cell.N += 1
    step = alpha if alpha else 1 / cell.N
    cell.square += step * (sample * sample - cell.square)
    cell.value += step * (sample - cell.value)


@kernel
def weigh_in(cell: Cell, G: float, W: float) -> None:
    """Keep an estimate the mean of its returns G, weighted by W: the book's equation 5.8."""
    cell.N += 1
    cell.WW += W * W
    cell.WWG += W * W * G
    cell.WWGG += W * W * G * G
    cell.C += W
    cell.value += W / cell.C * (G - cell.value)


@kernel
def make_greedy(agent: Agent, s: int) -> int:
    """π(s) ← argmax Q(s, ·), which is returned."""
    best: int = agent.tie_break[s]
    highest = agent.Q[s, best].value
    for a in range(len(agent.behaviour.actions)):
        best = unsigned(a) if agent.Q[s, a].value > highest else best
        highest = max(highest, agent.Q[s, a].value)
    if agent.pi[s, best] != 1:
        for a in range(len(agent.behaviour.actions)):
            agent.pi[s, a] = a == best
        agent.changed[0] |= state_bit(s)
    show(Act.IMPROVE, s)
    return best


@kernel
def V_of(agent: Agent, s: int) -> float:
    """The end of an episode is worth 0, here and below."""
    return 0.0 if s == END else agent.V[s].value


@kernel
def Q_of(agent: Agent, s: int, a: int) -> float:
    return 0.0 if s == END else agent.Q[s, a].value


@kernel
def max_Q(agent: Agent, s: int) -> float:
    highest = Q_of(agent, s, 0)
    for a in range(1, len(agent.behaviour.actions)):
        highest = larger(highest, Q_of(agent, s, a))
    return highest


@kernel
def state_bit(state: int) -> Word:
    """One of 64 bits, so that a word can stand for a set of states. Several states may share a bit."""
    return Word(1) << (Word(state) & Word(63))
