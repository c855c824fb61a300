"""Files as people save and type them."""

import json

import numpy as np
import pytest

from mcviz.common.errors import InputError
from mcviz.homework.submission import read_table
from mcviz.tasks.blackjack import solver
from mcviz.tasks.blackjack.states import IN_BOOK, INDEX, STATES, card_name, states_by_card
from tests.homework.layouts import as_array

WIDE = {
    "named": ("Player Sum,Dealer Showing,Usable Ace,Q(hit),Q(stand)", "{s},{d},{flag},{hit},{stick}"),
    "pandas index": (",sum,dealer,ace,q0,q1", "{n},{s},{d},{a},{stick},{hit}"),
    "pandas keys": (",,,0,1", "{s},{d},{flag},{stick},{hit}"),
    "R": ('"sum","dealer","ace","stick","hit"', '"{n}",{s},{d},{a},{stick},{hit}'),
    "no header": ("", "{d},{a},{s},{hit},{stick}"),
    "spaces": ("# saved by numpy", "{s:.3e}  {d:.3e}  {a:.3e}  {stick}  {hit}"),
    "other language": ("Summe;Geber;Ass;Halten;Ziehen", "{s};{d};{a};{stick};{hit}"),
    "tuples": ("state,Q", '"({s}, {d}, {flag})",[{stick} {hit}]'),
    "long": ("state,action,q_value,visits", '"({s}, {d}, {a})",0,{stick},9\n"({s}, {d}, {a})",1,{hit},9'),
    "long, no header": ("", "{s}\t{card}\t{flag}\tH\t{hit}\n{s}\t{card}\t{flag}\tS\t{stick}"),
    "hand type": ("total,upcard,hand_type,stand,hit,best_action", "{s},{card},{softness},{stick},{hit},1"),
    "negated flag": ("sum,dealer,is_hard,stick,hit", "{s},{d},{hard},{stick},{hit}"),
    "state last": ("n_hit,n_stick,q_hit,q_stick,ace,dealer,sum", "7,9,{hit},{stick},{a},{d},{s}"),
    "numbered actions": ("sum,dealer,ace,action_0,action_1", "{s},{d},{a},{stick},{hit}"),
    "unquoted tuples": ("", "({s}, {d}, {flag}),{stick},{hit}"),
    "hands": ("hand,dealer,stand,hit", "{softness} {s},{card},{stick},{hit}"),
}


def text_of(q, header, row):
    lines = [header]
    for n, ((s, d, a), (stick, hit)) in enumerate(zip(STATES, q.tolist(), strict=True)):
        words = {"flag": bool(a), "hard": not a, "card": card_name(d), "softness": ("hard", "soft")[a]}
        lines.append(row.format(n=n, s=s, d=d, a=a, stick=stick, hit=hit, best=int(hit > stick), **words))
    return "\n".join(lines)


@pytest.mark.parametrize("form", WIDE)
def test_columns(q, saved, form):
    np.testing.assert_array_equal(read_table(saved(text_of(q, *WIDE[form]))).estimates.q, q)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_spreadsheets_habits_change_nothing(q, saved, encoding):
    text = text_of(q, *WIDE["named"]).replace(",", " ; ").replace(".", ",").upper()
    text = f"Résultats, 500000 épisodes;;;;\n;;;;\n{text}\n\n".replace("\n", "\r\n")
    np.testing.assert_array_equal(read_table(saved(text.encode(encoding))).estimates.q, q)


@pytest.mark.parametrize(
    ("header", "last", "kind"),
    [
        ("V", "{stick}", "v"),
        ("value", "{stick}", "v"),
        ("action", "{best}", "policy"),
        ("p_hit", "{best}", "policy"),
        ("q,action", "{stick},{best}", "policy"),
    ],
)
def test_one_column_of_entries(q, saved, header, last, kind):
    table = read_table(saved(text_of(q, f"sum,dealer,ace,{header}", "{s},{d},{a}," + last)))
    assert table.kind == kind
    np.testing.assert_array_equal(
        getattr(table.estimates, kind), q[:, 0] if kind == "v" else q.argmax(axis=1)
    )


def test_a_bad_state_is_named_by_its_line(q, saved):
    text = text_of(q, *WIDE["named"]).replace("\n4,3,False", "\n4,3,maybe")
    with pytest.raises(InputError, match="line 4 has 'maybe' for Usable Ace"):
        read_table(saved(text))


def test_a_value_that_is_no_number_is_not_taken_for_a_blank(q, saved):
    text = text_of(q, *WIDE["named"]).replace(str(q[0, 0]), "(0.77)")
    with pytest.raises(InputError, match=r"'\(0.77\)' for \(4, 1, hard\)"):
        read_table(saved(text))


def test_a_column_for_each_state(q, saved):
    rows = [*zip(("", "", ""), zip(*STATES, strict=True), strict=True), *enumerate(q.T)]
    text = "\n".join(",".join(map(str, [name, *cells])) for name, cells in rows)
    np.testing.assert_array_equal(read_table(saved(text)).estimates.q, q)


def test_a_state_given_twice_must_agree(q, saved):
    with pytest.raises(InputError, match=r"two different entries for \(13, 2, "):
        read_table(saved(text_of(q, *WIDE["named"]) + "\n13,2,True,0.5,0.5"))


def test_json_with_blanks(q, saved):
    entries = {str(tuple(state)): list(values) for state, values in zip(STATES, q, strict=True)}
    entries |= {"(13, 2, 1)": None, "(14, 2, 1)": [float("nan"), float("inf")], "(25, 2, 0)": [0, 0]}
    lacking = ~read_table(saved(json.dumps(entries), "q.json")).estimates.visited
    assert list(np.flatnonzero(lacking)) == [INDEX[13, 2, 1], INDEX[14, 2, 1]]


def test_archives(q, tmp_path):
    array, path = as_array(q), tmp_path / "q.npz"
    counts = np.full(array.shape, 7)
    for unnamed, named in (
        ([array], {}),
        ([array, counts], {}),
        ([array, array.argmax(axis=3)], {}),
        ([array[:, :, 1], array[:, :, 0]], {}),
        ([], {"Q_no_usable_ace": array[:, :, 0], "Q_usable_ace": array[:, :, 1]}),
        ([], {"q_hit": array[..., 1], "q_stick": array[..., 0]}),
        ([], {"states": np.roll(STATES, 7, axis=0), "q": np.roll(q, 7, axis=0)}),
        ([], {"policy": array.argmax(axis=3), "N": counts, "Q": array, "gamma": 1.0}),
    ):
        np.savez_compressed(path, *unnamed, **named)
        np.testing.assert_array_equal(read_table(path).estimates.q, q)
    assert (read_table(path).estimates.counts == 7).all()


CHART = """\
Hard totals,2,3,4,5,6,7,8,9,T,A
17+,S,S,S,S,S,S,S,S,S,Rs
13-16,S,S,S,S,S,H,H,H,Rh,H
12,H,H,S,S,S,H,H,H,H,H
9 to 11,D,D,D,D,D,Dh,D/H,H,H,H
8 or less,H,H,H,H,H,H,H,H,H,H
Soft totals,2,3,4,5,6,7,8,9,T,A
A8-A10,S,S,S,S,S,S,S,S,S,S
A,7,S,Ds,Ds,Ds,Ds,S,S,H,H,H
13-17,H,H,H,H,H,H,H,H,H,H
Pairs,2,3,4,5,6,7,8,9,T,A
"8,8",P,P,P,P,P,P,P,P,P,P
10-10,H,H,H,H,H,H,H,H,H,H
Pair of 9s,P,P,P,P,P,S,P,P,S,S
A-A,P,P,P,P,P,P,P,P,P,P
"""


def test_a_casino_chart(saved):
    # Two aces are only ever split, so soft 12 carries on from soft 13.
    np.testing.assert_array_equal(read_table(saved(CHART)).estimates.policy, solver.best().policy)


def test_a_chart_with_a_typing_slip(saved):
    with pytest.raises(InputError, match=r"has 'X' for \(12, hard, 2\).*chart's usual codes"):
        read_table(saved(CHART.replace("12,H", "12,X")))


@pytest.mark.parametrize("titles", [("Usable ace", "No usable ace, 500000 episodes"), ("", "")])
@pytest.mark.parametrize("turned", [False, True])
def test_the_books_two_blocks(saved, titles, turned):
    lines = []
    for title, ace in zip(titles, (1, 0), strict=True):
        letters = np.where(solver.best().policy[states_by_card(ace)], "H", "S")
        block = np.array([["", *map(card_name, range(1, 11))], *np.c_[range(12, 22), letters]])
        lines += [title, *(",".join(row) for row in (block.T if turned else block))]
    policy = read_table(saved("\n".join(lines))).estimates.policy
    np.testing.assert_array_equal(policy[IN_BOOK], solver.best().policy[IN_BOOK])


def test_a_pivot_table_of_values(q, saved):
    v = q.max(axis=1)
    rows = [[*STATES[n][::2], *v[n : n + 10]] for n in range(0, len(STATES), 10)]
    text = "\n".join(",".join(map(str, row)) for row in [["sum", "usable_ace", *range(1, 11)], *rows])
    np.testing.assert_array_equal(read_table(saved(text)).estimates.v, v)


def test_values_without_labels(q, tmp_path):
    np.savetxt(tmp_path / "q.txt", as_array(q).reshape(-1, 2))
    np.testing.assert_array_equal(read_table(tmp_path / "q.txt").estimates.q, q)


@pytest.mark.parametrize(
    "titles", [("Usable ace", "No usable ace after 500000"), ("usable ace: True", "usable ace: False")]
)
def test_a_chart_set_out_with_spaces_may_have_titles_of_several_words(saved, titles):
    policy, lines = solver.best().policy, []
    for title, ace in zip(titles, (1, 0), strict=True):
        lines += [title, "   A 2 3 4 5 6 7 8 9 10"]
        for total, states in enumerate(states_by_card(ace), 12):
            lines.append(f"{total} {' '.join('SH'[int(hit)] for hit in policy[states])}")
    np.testing.assert_array_equal(
        read_table(saved("\n".join(lines))).estimates.policy[IN_BOOK], policy[IN_BOOK]
    )


def test_q_beside_n_is_no_pair_of_cards(q):
    array = np.zeros((32, 11, 2, 2))
    array[tuple(np.array(STATES).T)] = q
    table = read_table({"Q": array, "N": np.full_like(array, 7)})
    np.testing.assert_array_equal(table.estimates.q, q)
