"""The methods, one to a file: each is the book's box, beside the pseudocode that a replay lights up."""

from mcviz.methods.off_policy_control import OFF_POLICY_CONTROL
from mcviz.methods.off_policy_prediction import OFF_POLICY_PREDICTION
from mcviz.methods.on_policy_control import EXPLORING_STARTS, ON_POLICY
from mcviz.methods.prediction import PREDICTION
from mcviz.methods.q_learning import Q_LEARNING
from mcviz.methods.sarsa import SARSA
from mcviz.methods.td0 import TD0

METHODS = {
    method.name: method
    for method in (
        PREDICTION,
        EXPLORING_STARTS,
        ON_POLICY,
        OFF_POLICY_PREDICTION,
        OFF_POLICY_CONTROL,
        TD0,
        SARSA,
        Q_LEARNING,
    )
}
