"""Workbooks, printed tables, real charts, functions, and the form that mcviz saves."""

import io
import json
import pprint
from collections import defaultdict
from pathlib import Path

import numpy as np
import openpyxl
import pytest

import mcviz
from mcviz.homework.submission import read_table
from mcviz.tasks.blackjack import solver
from tests.homework.layouts import as_array

TABLES = Path(__file__).parents[1] / "tables"
BEST, LEARNED = -0.043113, -0.055330
READ = {
    **dict.fromkeys(("q-dict.pkl", "q-dict.npy", "q-printed.txt"), ("q", LEARNED)),
    **dict.fromkeys(("q-typeset-minus.csv", "q-masked.csv", "q-one-row-a-hand.npy"), ("q", BEST)),
    **{
        f"chart{name}": ("policy", BEST)
        for name in (".xlsx", "-short.csv", "-jqk.csv", "-pair-rows.csv", "-long.csv")
    },
}
REFUSED = {
    "chart-digits.csv": "chart.*codes",
    "q-three-actions.json": "third action",
    "v-hard-half.dat": "half of a table",
}


@pytest.mark.parametrize("name", READ)
def test_samples_that_are_read(name):
    report = mcviz.check(TABLES / "formats" / name)
    assert (report.kind, round(report.expected_return, 6), report.bug) == (*READ[name], False)


@pytest.mark.parametrize("name", REFUSED)
def test_samples_that_are_refused(name):
    with pytest.raises(mcviz.InputError, match=REFUSED[name]):
        mcviz.check(TABLES / "formats" / name)


PRINTED = {
    "defaultdict": lambda table: repr(defaultdict(lambda: 0, table)),
    "below a title": lambda table: f"Trained for 500000 episodes\nQ = {pprint.pformat(table)}\nDone.",
    "numpy's numbers": lambda table: repr({tuple(map(np.int64, s)): list(pair) for s, pair in table.items()}),
    "key: value": lambda table: "\n".join(f"{state}: {pair}" for state, pair in table.items()),
    "below settings": lambda table: "Date: 2027-01-04 10:30\n" + PRINTED["key: value"](table),
    "key value": lambda table: "\n".join(f"{state} {pair}" for state, pair in table.items()),
    "subscripts": lambda table: "\n".join(f"Q[{s}, {a}] = {table[s][a]}" for s in table for a in (0, 1)),
    "in words": lambda table: "\n".join(
        f"Player: {s[0]}, Dealer: {s[1]}, Usable ace: {s[2]} -> Hit: {hit}, Stick: {stick}"
        for s, (stick, hit) in table.items()
    ),
    "dicts on lines": lambda table: "\n".join(
        f"State {s}: {dict(enumerate(pair.tolist()))}" for s, pair in table.items()
    ),
    "strings in JSON": lambda table: json.dumps({str(state): str(pair) for state, pair in table.items()}),
    "strings in CSV": lambda table: (
        ",0,1\n" + "\n".join(f'{n},"{s}",{table[s]}' for n, s in enumerate(table))
    ),
}


@pytest.mark.parametrize("style", PRINTED)
def test_printed_tables(saved, q, style):
    table = {(total, card, bool(ace)): pair for (total, card, ace), pair in zip(mcviz.STATES, q, strict=True)}
    np.testing.assert_allclose(read_table(saved(PRINTED[style](table), "out.txt")).estimates.q, q, atol=1e-7)


@pytest.mark.parametrize("show", [str, repr])
def test_a_printed_array_is_read_unless_it_was_shortened(saved, q, show):
    with np.printoptions(threshold=10**6):
        np.testing.assert_allclose(read_table(saved(show(as_array(q)))).estimates.q, q, atol=1e-7)
    with pytest.raises(mcviz.InputError, match=r"printed with '\.\.\.'"):
        read_table(saved(show(as_array(q))))


def test_printed_text_is_never_evaluated(saved, tmp_path):
    with pytest.raises(mcviz.InputError):
        read_table(saved(f"{{(13, 2, True): open({str(tmp_path / 'made')!r}, 'w')}}"))
    assert not (tmp_path / "made").exists()


def chart_rows(cards=range(1, 11)):
    plays = np.where(solver.best().policy, "H", "S").reshape(-1, 10).tolist()
    hands = [state.player_sum for state in mcviz.STATES[::10]]
    rows = [[hand, *row] for hand, row in zip(hands, plays, strict=True)]
    return ["", *cards], rows[:18], rows[18:]


def workbook(sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


def test_workbooks(saved, q):
    heading, hard, soft = chart_rows()
    chart = workbook({"Soft": [[], heading, *soft], "Hard": [heading, *hard]})
    assert mcviz.check(saved(chart, "chart.xlsx")).wrong_cells == []
    rows = [
        ["sum", "dealer", "ace", "stick", "hit"],
        *([*s[:2], bool(s[2]), *pair] for s, pair in zip(mcviz.STATES, q, strict=True)),
    ]
    np.testing.assert_allclose(read_table(saved(workbook({"About": [["My run"]], "Q": rows}))).estimates.q, q)
    with pytest.raises(mcviz.InputError, match=r"several sheets of numbers \(A, B\)"):
        read_table(saved(workbook({"A": rows, "B": rows})))


@pytest.mark.parametrize("line_end", ["\n", "\r", "\r\n", "\r\r\n", "\u2028"])
def test_a_chart_in_words_with_any_line_end_and_symbols(saved, line_end):
    words = ["Ace", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten"]
    heading, hard, soft = chart_rows(words)
    # Rows for hands that the game lacks, and pairs that are named by one card.
    others = [["Blackjack", *"S" * 10], [3, *"H" * 10], [8, *"P" * 10], [10, *"S" * 10]]
    rows = [["♠♥ 表 ε"], heading, *hard, *([f"Soft {hand}", *row] for hand, *row in soft), *others]
    report = mcviz.check(saved(line_end.join(",".join(map(str, row)) for row in rows)))
    assert (report.wrong_cells, report.missing_states) == ([], [])


def test_a_chart_in_private_codes(saved):
    heading, hard, _ = chart_rows()
    text = "\n".join(",".join(map(str, row)) for row in (heading, *hard))
    with pytest.raises(mcviz.InputError, match="chart in codes of its own"):
        read_table(saved(text.replace("H", "1").replace("S", "2")))


@pytest.mark.parametrize(
    "answer", [int, bool, lambda hits: "hit" if hits else "stand", lambda hits: [1 - hits, hits]]
)
def test_a_policy_function(answer):
    report = mcviz.check(lambda state: answer(int(state[0] < 17)))
    assert report.expected_return == pytest.approx(mcviz.solve("stick-17").expected_return)


def test_a_function_that_gives_chances():
    report = mcviz.check(lambda state: [0.2, 0.8] if state[0] < 19 else [0.8, 0.2])
    assert [finding.code for finding in report.findings] == ["fixed-policy", "stochastic-policy"]


def test_a_workbook_with_a_merged_index(saved, q):
    rows, above = [[None, None, None, 0, 1]], None
    for (total, card, ace), pair in sorted(zip(mcviz.STATES, q.tolist(), strict=True)):
        is_new = (total != (above or [0])[0], (total, card) != above)
        rows.append([total if is_new[0] else None, card if is_new[1] else None, bool(ace), *pair])
        above = total, card
    np.testing.assert_allclose(read_table(saved(workbook({"Q": rows}))).estimates.q, q)


def test_a_chart_side_by_side_with_a_legend(saved):
    heading, hard, soft = chart_rows()
    left, right = [["Hard", *heading[1:]], *hard], [["Soft", *heading[1:]], *soft, *[[]] * 8]
    rows = [[*one, None, *other] for one, other in zip(left, right, strict=True)]
    report = mcviz.check(saved(workbook({"Chart": [*rows, [], ["H", "hit"], ["S", "stand"]]})))
    assert (report.wrong_cells, report.missing_states) == ([], [])


def test_a_short_row_in_a_chart_is_named(saved):
    heading, hard, _ = chart_rows()
    hard[10].pop()
    with pytest.raises(mcviz.InputError, match="line 12 has 9 entries for 10"):
        read_table(saved("\n".join(",".join(map(str, row)) for row in (heading, *hard))))


def test_a_function_that_draws_at_random_is_refused():
    luck = np.random.default_rng(0)
    with pytest.raises(mcviz.InputError, match="the chances of both"):
        mcviz.check(lambda state: luck.integers(2))


@pytest.mark.parametrize(
    "name", [*(f"formats/{name}" for name in READ), "formats/v-without-21.json", "agents/bug-next-state.json"]
)
def test_a_saved_table_gets_the_same_report_with_no_guess(tmp_path, name):
    for _ in range(2):  # It may replace its own kind.
        mcviz.save(TABLES / name, tmp_path / "q.csv")
    before, after = mcviz.check(TABLES / name), mcviz.check(tmp_path / "q.csv")
    assert (after.kind, after.verdict, after.expected_return) == (
        before.kind,
        before.verdict,
        before.expected_return,
    )
    assert not after.table.clues.is_guessed


def test_saving_takes_a_layout_and_harms_no_other_file(tmp_path):
    noise = np.random.default_rng(0).uniform(-1, 1, (10, 10, 2, 2))
    layout = "axes=sum,dealer,ace,action sums=12..21 dealer=1..10 soft=1 hit=1"
    mcviz.save(noise, tmp_path / "q.csv", layout)
    assert (
        read_table(tmp_path / "q.csv").estimates.q[mcviz.INDEX[13, 5, 1]].tolist() == noise[1, 4, 1].tolist()
    )
    (tmp_path / "notes.csv").write_text("mine")
    with pytest.raises(mcviz.InputError, match="Will not overwrite"):
        mcviz.save(noise, tmp_path / "notes.csv", layout)
