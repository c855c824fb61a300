"""A replayed hand and its update, as they are painted."""

import mcviz
from mcviz.render.theme import SPOTLIGHT
from tests.gui.sight import find, matching, pixels, prose, row_of, words

RANKS = {"A": 1, "J": 10, "Q": 10, "K": 10} | {str(pips): pips for pips in range(2, 11)}


def replaying(app, method, episode, **options):
    """At the hand's first frame, with its cards landed."""
    app.open_run(mcviz.train(method, 1000, **options))
    app.go_to(episode)
    app.press("P", "Left")


def step(app, frames=1):
    # Stepping back skips the animation.
    app.press(*["Right"] * (frames + 1), "Left")


def seat(app, name):
    """The total under a name, and the values of the face-up cards beside it."""
    painted = words(app.space.episode_panel.sheet)
    head, pitch = find(painted, name), find(painted, "Player").y - find(painted, "Dealer").y
    (total,) = [word.text for word in painted if 0 < word.y - head.y < pitch / 3 and word.x < head.x + 35]
    corners = [word for word in painted if word.text in RANKS and pitch / 10 < head.y - word.y < pitch / 2]
    return total, [RANKS[word.text] for word in sorted(corners, key=lambda word: word.x)]


def lit_line(app):
    """The one line of pseudocode with a bar beside it."""
    sheet = app.space.update_panel.sheet
    bar = matching(pixels(sheet), app.model.viewpoint.look.theme.accent)[:, 1]
    (line,) = [word.text for word in words(sheet) if bar[round(word.y)]]
    return line


def test_each_seat_shows_its_own_cards_as_they_come(app):
    replaying(app, "on-policy", 590)
    assert (seat(app, "Player"), seat(app, "Dealer")) == (("11", [8, 3]), ("shows 4", [4]))
    step(app, 2)
    assert (seat(app, "Player"), seat(app, "Dealer")) == (("20", [8, 3, 9]), ("shows 4", [4]))
    step(app, 2)
    assert seat(app, "Dealer") == ("14", [4, 10])
    step(app, 2)
    assert (seat(app, "Player"), seat(app, "Dealer")) == (("20", [8, 3, 9]), ("23", [4, 10, 9]))
    assert row_of(words(app.space.episode_panel.sheet), "The dealer busts with 23") == ["+1"]


def test_a_loss_is_painted_as_one(app):
    replaying(app, "off-policy-control", 851)
    app.step_to_end()
    assert (seat(app, "Player"), seat(app, "Dealer")) == (("17", [9, 4, 3, 1]), ("natural 21", [10, 1]))
    assert row_of(words(app.space.episode_panel.sheet), "Loss, 17 against 21") == ["−1"]


def test_the_lit_line_is_the_one_whose_arithmetic_is_shown(app):
    replaying(app, "off-policy-prediction", 701)
    assert lit_line(app) == "Play one hand by b; set G ← 0 and W ← 1"
    while "Now the update" not in prose(app.space.update_panel):
        app.press("Right")
    for line, arithmetic in [
        ("G ← γG + r", "G = 1 × 0 + 1 = 1"),
        ("Update Q and V on first visits only", "A first visit: no earlier step sticks on hard 20 v 7"),
        ("C(s,a) += W;  Q(s,a) += W/C · (G − Q(s,a))", "Q(stick) = 0.875 + 1/9 × (1 − 0.875) = 0.8889"),
        ("W ← W · π(a|s) / b(a|s)", "W = 1 × 1/0.5 = 2"),
        ("C(s) += W;  V(s) += W/C · (G − V(s))", "V = 0.875 + 2/18 × (1 − 0.875) = 0.8889"),
        ("G ← γG + r", "t = 0: hit on hard 13 v 7"),
    ]:
        app.press("Right")
        assert lit_line(app) == line
        assert arithmetic in prose(app.space.update_panel)


def test_the_table_of_steps_has_each_number_under_its_heading(app):
    replaying(app, "off-policy-control", 851)
    app.step_to_end()
    painted = words(app.space.update_panel.sheet)
    assert row_of(painted, "state, action") == ["G", "W", "C", "Q before → after"]
    assert row_of(painted, "hard 17 v 10, stick") == ["−1", "1", "14", "−0.462 → −0.500"]
    assert row_of(painted, "hard 16 v 10, hit") == ["−1", "2", "14", "−0.833 → −0.857"]
    assert row_of(painted, "hard 13 v 10, hit") == ["–", "–", "–", "not reached"]


def test_the_state_being_played_is_ringed_on_the_map(app):
    replaying(app, "off-policy-control", 851)
    for state in ((13, 10, 0), (16, 10, 0)):
        rows, columns = matching(pixels(app.space.maps.sheet), SPOTLIGHT, 8).nonzero()
        assert abs(columns.mean() - app.cell(state).x()) < 3
        assert abs(rows.mean() - app.cell(state).y()) < 3
        step(app, 2)


def test_sarsa_is_stepped_through_between_the_cards(app):
    replaying(app, "sarsa", 590)
    while "stands for the rest" not in prose(app.space.update_panel):
        assert lit_line(app) == "Take a, see r and s′; choose a′ ε-greedily"
        app.press("Right")
    assert lit_line(app) == "G ← r + γ Q(s′,a′)"
    assert "Stick: greedy" in prose(app.space.episode_panel)
    assert seat(app, "Dealer") == ("shows 4", [4])
    app.select((20, 4, 0))
    before = row_of(words(app.space.inspector.sheet), "Visits")
    app.press("Right", "Right", "Right")
    assert row_of(words(app.space.inspector.sheet), "Visits") == before
    app.step_to_end()
    assert int(row_of(words(app.space.inspector.sheet), "Visits")[0]) == int(before[0]) + 1
    assert "95%" not in prose(app.space.inspector)
