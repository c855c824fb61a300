"""The replay's words, letter for letter. Each sum below can be checked with a pencil."""

import re
from dataclasses import replace
from itertools import pairwise

import pytest

import mcviz
from mcviz.engine.jit import kernel
from mcviz.engine.parts import average_in, step_at
from mcviz.engine.showing import Act, show
from mcviz.methods import METHODS
from mcviz.runs.history import History
from mcviz.runs.replay import replay_next
from mcviz.runs.validation import make_setup
from mcviz.teaching.narration import narrate, pseudocode
from mcviz.teaching.storyboard import storyboard


def told(method, episode, **options):
    """Each remark after the line of pseudocode that it explains."""
    replay = mcviz.train(method, episode, **options).replay(episode)
    lines = pseudocode(replay.setup)
    return [(lines[remark.line].text, remark.text) for remark in narrate(replay)]


RETURN = "G ← γG + r"
FIRST = "Update Q and V on first visits only"
FIRST_PAIR = "Skip it unless this is the first visit to s, a"
MEAN_Q = "N(s,a) += 1;  Q(s,a) += (G − Q(s,a)) / N(s,a)"
MEAN_V = "N(s) += 1;  V(s) += (G − V(s)) / N(s)"
WEIGHTED_Q = "C(s,a) += W;  Q(s,a) += W/C · (G − Q(s,a))"
WEIGHTED_V = "C(s) += W;  V(s) += W/C · (G − V(s))"
ORDINARY_Q = "N(s,a) += 1;  Q(s,a) += (WG − Q(s,a)) / N(s,a)"
ORDINARY_V = "N(s) += 1;  V(s) += (WG − V(s)) / N(s)"
RATIO = "W ← W · π(a|s) / b(a|s)"
GREEDY = "π(s) ← the action with the largest Q(s,·)"
SOFT_GREEDY = "Make π(s) ε-greedy in Q(s,·)"
EXIT = "If a ≠ π(s), leave the For loop"


def first_visit(does):
    return f"A first visit: no earlier step {does}, so the return counts."


def test_prediction_with_a_discount():
    assert told("prediction", 398, gamma=0.5) == [
        (RETURN, "t = 1: stick on hard 20 v 5. G = 0.5 × 0 + 1 = 1"),
        (FIRST, first_visit("sticks on hard 20 v 5")),
        (MEAN_Q, "N = 8.\nQ(stick) = 0.4286 + 1/8 × (1 − 0.4286) = 0.5"),
        (MEAN_V, "N = 8.\nV = 0.4286 + 1/8 × (1 − 0.4286) = 0.5"),
        (RETURN, "t = 0: hit on hard 15 v 5. G = 0.5 × 1 + 0 = 0.5"),
        (FIRST, first_visit("hits on hard 15 v 5")),
        (MEAN_Q, "N = 5.\nQ(hit) = −0.75 + 1/5 × (0.5 − (−0.75)) = −0.5"),
        (MEAN_V, "N = 5.\nV = −0.75 + 1/5 × (0.5 − (−0.75)) = −0.5"),
    ]


def test_a_constant_step():
    assert told("prediction", 300, alpha=0.25)[2:] == [
        ("Q(s,a) += α (G − Q(s,a))", "Q(stick) = 0.8999 + 0.25 × (1 − 0.8999) = 0.9249"),
        ("V(s) += α (G − V(s))", "V = 0.8999 + 0.25 × (1 − 0.8999) = 0.9249"),
    ]


def test_exploring_starts_changing_the_policy():
    assert told("exploring-starts", 424) == [
        (RETURN, "t = 0: stick on hard 20 v 6. G = 1 × 0 + 1 = 1"),
        (FIRST_PAIR, first_visit("sticks on hard 20 v 6")),
        (MEAN_Q, "N = 4.\nQ(stick) = −0.6667 + 1/4 × (1 − (−0.6667)) = −0.25"),
        (GREEDY, "The policy changes: it now sticks on hard 20 v 6. Q(stick) −0.250, Q(hit) −0.333."),
    ]


def test_on_policy_control_with_an_untried_action_and_a_tie():
    assert told("on-policy", 590) == [
        (RETURN, "t = 1: stick on hard 20 v 4. G = 1 × 0 + 1 = 1"),
        (FIRST_PAIR, first_visit("sticks on hard 20 v 4")),
        (MEAN_Q, "N = 5.\nQ(stick) = 0.5 + 1/5 × (1 − 0.5) = 0.6"),
        (SOFT_GREEDY, "Q(stick) +0.600, Q(hit) 0 (untried): the policy still sticks."),
        (RETURN, "t = 0: hit on hard 11 v 4. G = 1 × 1 + 0 = 1"),
        (FIRST_PAIR, first_visit("hits on hard 11 v 4")),
        (MEAN_Q, "N = 4.\nQ(hit) = −0.3333 + 1/4 × (1 − (−0.3333)) = 0"),
        (
            SOFT_GREEDY,
            "The policy changes: it now hits on hard 11 v 4. Q(stick) 0 (untried), Q(hit) +0.000; "
            "a tie goes to the starting policy.",
        ),
    ]


def test_weighted_sampling_doubles_the_ratio_at_each_step():
    assert told("off-policy-prediction", 701) == [
        (RETURN, "t = 1: stick on hard 20 v 7. G = 1 × 0 + 1 = 1"),
        (FIRST, first_visit("sticks on hard 20 v 7")),
        (WEIGHTED_Q, "C = 8 + 1 = 9.\nQ(stick) = 0.875 + 1/9 × (1 − 0.875) = 0.8889"),
        (RATIO, "W = 1 × 1/0.5 = 2"),
        (WEIGHTED_V, "C = 16 + 2 = 18.\nV = 0.875 + 2/18 × (1 − 0.875) = 0.8889"),
        (RETURN, "t = 0: hit on hard 13 v 7. G = 1 × 1 + 0 = 1"),
        (FIRST, first_visit("hits on hard 13 v 7")),
        (WEIGHTED_Q, "C = 4 + 2 = 6.\nQ(hit) = −1 + 2/6 × (1 − (−1)) = −0.3333"),
        (RATIO, "W = 2 × 1/0.5 = 4"),
        (WEIGHTED_V, "C = 8 + 4 = 12.\nV = −1 + 4/12 × (1 − (−1)) = −0.3333"),
    ]


def test_weighted_sampling_stops_at_a_ratio_of_zero():
    assert told("off-policy-prediction", 309)[2:] == [
        (WEIGHTED_Q, "C = 6 + 1 = 7.\nQ(stick) = −0.3333 + 1/7 × (1 − (−0.3333)) = −0.1429"),
        (RATIO, "W = 1 × 0/0.5 = 0: the target never sticks here."),
        ("If W = 0, leave the For loop", "W is 0, so nothing more of this hand has any weight: stop."),
    ]


def test_ordinary_sampling_counts_a_ratio_of_zero():
    assert told("off-policy-prediction", 886, sampling="ordinary")[2:] == [
        (ORDINARY_Q, "N = 19.\nQ(stick) = 0.4444 + 1/19 × (1 × 1 − 0.4444) = 0.4737"),
        (RATIO, "W = 1 × 1/0.5 = 2"),
        (ORDINARY_V, "N = 35.\nV = 0.4706 + 1/35 × (2 × 1 − 0.4706) = 0.5143"),
        (RETURN, "t = 0: hit on soft 21 v 10. G = 1 × 1 + 0 = 1"),
        (FIRST, first_visit("hits on soft 21 v 10")),
        (ORDINARY_Q, "N = 10.\nQ(hit) = 0.2222 + 1/10 × (2 × 1 − 0.2222) = 0.4"),
        (
            RATIO,
            "W = 2 × 0/0.5 = 0: the target never hits here. Ordinary sampling still counts the visits, as 0.",
        ),
        (ORDINARY_V, "N = 19.\nV = 1 + 1/19 × (0 × 1 − 1) = 0.9474"),
    ]


def test_off_policy_control_leaves_the_loop_at_an_action_that_is_not_greedy():
    assert told("off-policy-control", 851) == [
        (RETURN, "t = 2: stick on hard 17 v 10. G = 1 × 0 + (−1) = −1"),
        (WEIGHTED_Q, "C = 13 + 1 = 14.\nQ(stick) = −0.4615 + 1/14 × (−1 − (−0.4615)) = −0.5"),
        (GREEDY, "Q(stick) −0.500, Q(hit) −0.556: the policy still sticks."),
        (EXIT, "The action taken, stick, is the greedy one, so the pass goes on."),
        (
            "W ← W / b(a|s)",
            "W = 1/0.5 = 2: π takes this action with probability 1, and b took it with probability 0.5.",
        ),
        (RETURN, "t = 1: hit on hard 16 v 10. G = 1 × (−1) + 0 = −1"),
        (WEIGHTED_Q, "C = 12 + 2 = 14.\nQ(hit) = −0.8333 + 2/14 × (−1 − (−0.8333)) = −0.8571"),
        (GREEDY, "Q(stick) −0.200, Q(hit) −0.857: the policy still sticks."),
        (
            EXIT,
            "The action taken, hit, is not the greedy one, so the pass ends: earlier steps would have no "
            "weight.",
        ),
    ]


@pytest.mark.parametrize(
    ("method", "opening"),
    [
        ("prediction", "Play one hand by π, and set G ← 0"),
        ("exploring-starts", "Start at random, then play by π; set G ← 0"),
        ("on-policy", "Play one hand ε-greedily, and set G ← 0"),
        ("off-policy-prediction", "Play one hand by b; set G ← 0 and W ← 1"),
        ("off-policy-control", "Play one hand by b; set G ← 0 and W ← 1"),
    ],
)
def test_the_pseudocode_plays_and_then_walks_backwards(method, opening):
    lines = [line.text for line in pseudocode(make_setup(method))]
    assert lines[:2] == [opening, "For t = T−1 down to 0, with its s, a and r:"]


@pytest.mark.parametrize("method", ["exploring-starts", "on-policy"])
def test_control_with_a_constant_step_shows_it(method):
    assert told(method, 1, alpha=0.5)[2][0] == "Q(s,a) += α (G − Q(s,a))"


def test_td0_leans_on_the_next_states_value():
    assert told("td0", 398, gamma=0.5) == [
        (
            "G ← r + γ V(s′)",
            "t = 0: hit on hard 15 v 5 led to hard 20 v 5, whose V stands for the rest.\n"
            "G = 0 + 0.5 × 0.4286 = 0.2143",
        ),
        (MEAN_V, "N = 5.\nV = −0.6429 + 1/5 × (0.2143 − (−0.6429)) = −0.4714"),
        (
            "G ← r + γ V(s′)",
            "t = 1: stick on hard 20 v 5 ended the hand, so nothing is to come.\nG = 1 + 0.5 × 0 = 1",
        ),
        (MEAN_V, "N = 8.\nV = 0.4286 + 1/8 × (1 − 0.4286) = 0.5"),
    ]


def test_sarsa_leans_on_the_action_that_it_chose_next_and_q_learning_on_the_best():
    assert told("sarsa", 1139)[0] == (
        "G ← r + γ Q(s′,a′)",
        "t = 0: hit on hard 12 v 10 led to hard 19 v 10, whose Q(hit) stands for the rest, "
        "as that action was chosen next.\n"
        "G = 0 + 1 × (−1) = −1",
    )
    assert told("q-learning", 1139)[0] == (
        "G ← r + γ max Q(s′,·)",
        "t = 0: hit on hard 12 v 10 led to hard 19 v 10, whose estimates stand for the rest.\n"
        "G = 0 + 1 × max(0.1364, −1) = 0.1364",
    )


def test_first_visit_skips_what_every_visit_counts():
    assert told("prediction", 1, task="loop", gamma=0.5) == [
        (RETURN, "t = 1: left in state s. G = 0.5 × 0 + 1 = 1"),
        (FIRST, "Not a first visit: an earlier step also goes left in state s, so this return is skipped."),
        (RETURN, "t = 0: left in state s. G = 0.5 × 1 + 0 = 0.5"),
        (FIRST, "A first visit: no earlier step goes left in state s, so the return counts."),
        (MEAN_Q, "N = 1.\nQ(left) = 0 + 1/1 × (0.5 − 0) = 0.5"),
        (MEAN_V, "N = 1.\nV = 0 + 1/1 × (0.5 − 0) = 0.5"),
    ]
    assert told("prediction", 1, task="loop", gamma=0.5, visit="every") == [
        (RETURN, "t = 1: left in state s. G = 0.5 × 0 + 1 = 1"),
        (MEAN_Q, "N = 1.\nQ(left) = 0 + 1/1 × (1 − 0) = 1"),
        (MEAN_V, "N = 1.\nV = 0 + 1/1 × (1 − 0) = 1"),
        (RETURN, "t = 0: left in state s. G = 0.5 × 1 + 0 = 0.5"),
        (MEAN_Q, "N = 2.\nQ(left) = 1 + 1/2 × (0.5 − 1) = 0.75"),
        (MEAN_V, "N = 2.\nV = 1 + 1/2 × (0.5 − 1) = 0.75"),
    ]


def test_a_new_action_in_an_old_state_counts_for_q_alone():
    assert told("prediction", 3, task="loop", policy="random")[:4] == [
        (RETURN, "t = 1: right in state s. G = 1 × 0 + 0 = 0"),
        (FIRST, "A first visit: no earlier step goes right in state s, so the return counts."),
        (MEAN_Q, "N = 2.\nQ(right) = 0 + 1/2 × (0 − 0) = 0"),
        (FIRST, "The action is new, but an earlier step was also in state s, so V skips this return."),
    ]


def test_an_untried_action_is_told_with_its_initial_value():
    assert told("on-policy", 1, initial=2)[2:4] == [
        (MEAN_Q, "N = 1.\nQ(hit) = 2 + 1/1 × (−1 − 2) = −1"),
        (
            SOFT_GREEDY,
            "The policy changes: it now sticks on hard 15 v 9. Q(stick) 2 (untried), Q(hit) −1.000.",
        ),
    ]
    frames = storyboard(mcviz.train("on-policy", 1, initial=2).replay(1))
    assert frames[1].moment.detail == "Q(stick) 2 (untried)   Q(hit) 2 (untried)"


@pytest.mark.parametrize(
    ("method", "order"),
    [
        ("on-policy", "choose see choose see learn learn"),
        ("q-learning", "choose see learn choose see learn"),
        ("sarsa", "choose see choose learn see learn"),
    ],
)
def test_each_update_is_shown_at_the_moment_when_it_is_made(method, order):
    frames, shown = storyboard(mcviz.train(method, 590).replay(590)), []
    for earlier, frame in pairwise(frames):
        if frame.decided > earlier.decided:
            shown.append("choose")
        elif frame.answered > earlier.answered:
            shown.append("see")
        elif frame.remark and frame.remark.event.act is Act.UPDATE_Q:
            shown.append("learn")
    assert " ".join(shown) == order


@kernel
def odd_prediction(agent, episode):
    s, _, r, _ = step_at(episode, 0)
    average_in(agent.V[s], show(Act.RETURN, (r - agent.gamma) * (1 - r) / (3 * agent.gamma)), agent.alpha)


def test_the_narration_reports_what_the_method_did_and_not_what_it_should_have():
    setup = replace(
        make_setup("prediction", gamma=0.5), method=replace(METHODS["prediction"], learn=odd_prediction)
    )
    remarks = narrate(replay_next(setup, History.begin(setup).latest))
    assert [remark.text.rpartition("\n")[2].rpartition(". ")[2] for remark in remarks] == [
        "G = ((0 − 0.5) × (1 − 0))/(3 × 0.5) = −0.3333",
        "V = 0 + 1/1 × (−0.3333 − 0) = −0.3333",
    ]


def test_a_hand_is_told_card_by_card():
    frames = storyboard(mcviz.train("on-policy", 590).replay(590))
    assert [(frame.moment.caption, frame.moment.detail) for frame in frames if not frame.remark] == [
        ("Hard 11 v 4: hit or stick?", ""),
        ("Hit: exploring (chance 0.05)", "Q(stick) untried   Q(hit) −0.333"),
        ("Hard 20 v 4: hit or stick?", "The player draws a 9."),
        ("Stick: greedy (chance 0.95)", "Q(stick) +0.500   Q(hit) untried"),
        ("The dealer turns up a ten", ""),
        ("The dealer draws a 9", "The dealer draws up to 17."),
        ("The dealer busts with 23", ""),
    ]


def test_what_rounding_leaves_over_is_told_as_zero():
    assert told("exploring-starts", 530)[2][1] == "N = 6.\nQ(stick) = −0.2 + 1/6 × (1 − (−0.2)) = 0"
    assert mcviz.train("exploring-starts", 530).replay(530).updates[0].after != 0


def test_a_change_of_policy_between_equal_numbers_is_put_down_to_rounding():
    assert told("exploring-starts", 739)[3][1] == (
        "The policy changes: it now sticks on hard 18 v 6. Q(stick) +0.000, Q(hit) +0.000; "
        "the computer's rounding breaks this tie."
    )


@pytest.mark.parametrize(
    ("method", "options"),
    [
        *((method, {}) for method in METHODS),
        ("on-policy", {"alpha": 0.5, "gamma": 0.01}),
        ("off-policy-prediction", {"sampling": "ordinary"}),
        ("off-policy-control", {"behaviour": "epsilon-greedy", "epsilon": 0.3}),
    ],
)
def test_no_hand_shows_residue_or_an_unexplained_tie(method, options):
    setup = make_setup(method, **options)
    snapshot = History.begin(setup).trained(1500).latest
    for _ in range(800):
        replay = replay_next(setup, snapshot)
        snapshot = replay.after
        for remark in narrate(replay):
            assert not re.search(r"\de[−+]|0\.0{12}|move of .0\.$", remark.text)
            both = re.search(r"Q\(stick\) (\S+), Q\(hit\) ([+−][\d.]*\d)", remark.text)
            assert not both or (both[1] == both[2]) == ("tie" in remark.text), remark.text


def test_a_step_too_small_to_show_is_spelled_out():
    assert told("prediction", 5_000_003)[2][1] == (
        "N = 206,389.\nQ(hit) = −0.6804 + 1/206,389 × (−1 − (−0.6804)) = −0.6804, a move of −0.000001548753"
    )


def test_an_action_tried_only_with_no_weight_is_not_called_untried():
    run = mcviz.train("off-policy-control", 300)
    for episode in range(1, 301):
        for frame in storyboard(run.replay(episode)):
            assert "untried" not in frame.moment.detail + (frame.remark.text if frame.remark else "")
