"""What the axes of a table mean is worked out from the game."""

from collections import defaultdict
from itertools import permutations

import numpy as np
import pytest

from mcviz.common.errors import InputError
from mcviz.homework.grader import grade
from mcviz.homework.submission import AmbiguousLayout, policy_from, read_table
from mcviz.tasks.blackjack import solver
from mcviz.tasks.blackjack.states import IN_BOOK, STATES, states_by_card, stick_on
from tests.homework.layouts import LAYOUTS, as_array, shuffled

BOOK = (range(12, 22), list(range(1, 11)))


def assert_same(found, expected):
    np.testing.assert_allclose(found[IN_BOOK], expected[IN_BOOK])


def codes(source):
    return [finding.code for finding in grade(read_table(source)).findings]


@pytest.mark.parametrize("kind", ["q", "v", "policy"])
def test_every_layout_in_a_random_order_of_axes(q, kind):
    entries = {"q": q, "v": q.max(axis=1), "policy": solver.best().policy}[kind]
    chance = np.random.default_rng(1)
    for layout in LAYOUTS:
        array = as_array(entries, *layout)
        table = read_table(array.transpose(chance.permutation(array.ndim)))
        assert table.kind == kind
        assert_same(getattr(table.estimates, kind), entries)


def test_a_noisy_table_is_read_rightly(q):
    chance = np.random.default_rng(2)
    for _ in range(20):
        noisy = q + chance.normal(0, 0.2, q.shape)
        assert_same(read_table(shuffled(noisy, chance)).estimates.q, noisy)


def test_junk_in_impossible_cells_changes_nothing(q):
    array = as_array(q)
    junk = np.random.default_rng(3).normal(size=array.shape)
    np.testing.assert_array_equal(read_table(np.where(array == 0, junk, array)).estimates.q, q)


def test_the_books_fixed_policy_and_its_values_are_recognised():
    assert_same(read_table(as_array(stick_on(20), *BOOK)).estimates.policy, stick_on(20))
    v = solver.evaluate(stick_on(20)).v
    assert_same(read_table(as_array(v, *BOOK).T).estimates.v, v)


def test_probabilities_for_each_action_are_a_policy():
    hit = 0.05 + 0.9 * solver.best().policy
    array = as_array(np.stack([1 - hit, hit], axis=1))
    report = grade(read_table(array))
    assert (report.table.kind, report.wrong_cells) == ("policy", [])
    assert [finding.code for finding in report.findings] == ["stochastic-policy"]
    np.testing.assert_allclose(np.array(policy_from(array).chances)[:, 1], hit)


def test_zeros_below_12_in_an_array_of_actions_are_unfilled():
    table = read_table(as_array(solver.best().policy * IN_BOOK))
    assert "unfilled" in table.layout
    assert grade(table).wrong_cells == []


@pytest.mark.parametrize("layout", [BOOK, ()])
def test_states_numbered_along_one_axis(q, layout):
    assert_same(read_table(as_array(q, *layout).reshape(-1, 2)).estimates.q, q)


@pytest.mark.parametrize("order", list(permutations(range(4))))
def test_keys_in_any_order(q, order):
    entries = {(*state, action): q[n, action] for n, state in enumerate(STATES) for action in (0, 1)}
    table = read_table({tuple(key[part] for part in order): value for key, value in entries.items()})
    np.testing.assert_array_equal(table.estimates.q, q)


FORMS = {
    "printed": lambda s, d, a, q: (f"({s}, {d}, {bool(a)})", list(q)),
    "bare": lambda s, d, a, q: (f"{s},{d},{a}", {"0": q[0], "1": q[1]}),
    "numpy": lambda s, d, a, q: (f"(np.int64({s}), np.int64({d}), np.{bool(a)}_)", q),
    "named tuple": lambda s, d, a, q: (f"State(total={s}, card={d}, soft={bool(a)})", q),
    "underscores": lambda s, d, a, q: (f"{s}_{'A' if d == 1 else d}_{a}", {"Hit": q[1], "Stand": q[0]}),
    "ace as 11": lambda s, d, a, q: ((s, 11 if d == 1 else d, np.bool_(a)), q[::-1]),
    "indices": lambda s, d, a, q: ((s - 4, d - 1, a), tuple(q)),
}


@pytest.mark.parametrize("form", FORMS)
def test_dicts_as_people_key_them(q, form):
    table = read_table(dict(FORMS[form](*state, values) for state, values in zip(STATES, q, strict=True)))
    np.testing.assert_array_equal(table.estimates.q, q)


def test_nested_defaultdicts_are_read_and_left_alone(q):
    nested = defaultdict(lambda: defaultdict(dict))
    for (total, card, ace), values in zip(STATES, q, strict=True):
        nested[total][card][ace] = values
    before = repr(nested)
    np.testing.assert_array_equal(read_table(nested).estimates.q, q)
    assert repr(nested) == before


def test_lists_of_many_shapes(q):
    rows = [[*state, *values] for state, values in zip(STATES, q.tolist(), strict=True)]
    names = ("player", "dealer", "ace", "stick", "hit")
    for source in (
        q,
        as_array(q).tolist(),
        rows,
        np.array(rows),
        list(zip(STATES, q.tolist(), strict=True)),
        [(tuple(row[:3]), row[3:]) for row in rows],
        [dict(zip(names, row, strict=True)) for row in rows],
        dict(zip(names, zip(*rows, strict=True), strict=True)),
        {str(n): dict(zip(names, row, strict=True)) for n, row in enumerate(rows)},
        {
            ((s, d, bool(a)), hit): q[n, int(hit)]
            for n, (s, d, a) in enumerate(STATES)
            for hit in (False, True)
        },
        {**dict(zip(STATES, q, strict=True)), None: [0, 0]},
        q[sorted(range(len(STATES)), key=STATES.__getitem__)],
        {"episodes": 5000, "Q": as_array(q), "rewards": [1, -1, 0]},
    ):
        np.testing.assert_array_equal(read_table(source).estimates.q, q)


def test_a_swap_is_a_layout_in_an_array_and_a_bug_where_it_is_named(q):
    swapped = as_array(q[:, ::-1], aces=(1, 0))
    assert codes(swapped) == []
    assert "a usable ace is 0; action 0 is hit" in read_table(swapped).layout
    named = {
        (s, d, 1 - a): {"stick": hit, "hit": stick} for (s, d, a), (stick, hit) in zip(STATES, q, strict=True)
    }
    assert codes(named) == ["actions-swapped", "ace-swapped"]


def test_an_inverted_flag_is_not_explained_by_taking_it_for_the_action(q):
    inverted = {
        (s, d, 1 - a, action): q[n, action] for n, (s, d, a) in enumerate(STATES) for action in (0, 1)
    }
    assert codes(inverted) == ["ace-swapped"]
    np.testing.assert_array_equal(read_table(inverted, "soft=0").estimates.q, q)


def test_negated_rewards_are_not_explained_by_a_layout(q):
    assert codes(as_array(-q, *BOOK)) == ["rewards-negated"]


def test_equal_readings_are_listed_and_each_can_be_chosen():
    few = {(13, 2, True): [-0.3, 0.1], (20, 10, False): [0.4, -0.9]}
    with pytest.raises(AmbiguousLayout) as refusal:
        read_table(few)
    assert len(refusal.value.readings) == 2
    for offer in refusal.value.readings:
        assert offer.override in str(refusal.value)
        assert read_table(few, offer.override).layout == offer.words


def test_half_of_a_table_is_not_taken_for_an_ignored_ace(q):
    hard = as_array(q.max(axis=1), *BOOK)[..., 0]
    with pytest.raises(AmbiguousLayout, match="half of a table") as refusal:
        read_table(hard)
    report = grade(read_table(hard, refusal.value.readings[0][0]))
    assert [finding.code for finding in report.findings] == ["ace-ignored"]


def test_codes_for_actions_are_not_taken_for_values():
    with pytest.raises(InputError, match="a policy must hold"):
        read_table(as_array(solver.best().policy + 1) - 1)


def test_sums_below_12_show_which_half_is_hard():
    v = solver.best().v.copy()
    v[states_by_card(0)], v[states_by_card(1)] = v[states_by_card(1)], v[states_by_card(0)]
    assert "a usable ace is 1" in read_table(as_array(v), "sums=0..31 dealer=0..10").layout


def test_noise_gets_no_layout():
    with pytest.raises(AmbiguousLayout, match="too little in common"):
        read_table(np.random.default_rng(4).normal(size=(10, 10, 2, 2)))


def test_alternatives_and_partial_overrides(q):
    array = as_array(q, *BOOK)
    table = read_table(array)
    assert len(table.alternatives) == 5
    for offer in table.alternatives:
        assert read_table(array, offer.override).layout == offer.words != table.layout
    forced = read_table(array, "axes=sum,dealer,ace,action HIT = 0 soft=1")
    assert "sums 12 to 21" in forced.layout
    assert [finding.code for finding in grade(forced).findings] == ["actions-swapped"]


@pytest.mark.parametrize(
    ("layout", "cause"), [("hit=2", "not part of a layout"), ("axes=ace,sum", "not suit")]
)
def test_a_wrong_override_is_refused(q, layout, cause):
    with pytest.raises(InputError, match=cause):
        read_table(as_array(q), layout)


def test_state_values_give_no_policy(q):
    with pytest.raises(InputError, match="only state values"):
        policy_from(as_array(q.max(axis=1)))
