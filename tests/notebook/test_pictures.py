"""``plot`` and the pages for notebooks."""

import html
import io
import os
import re
import subprocess
import sys
from base64 import b64decode
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from PIL import Image

import mcviz
from mcviz.notebook import picture, studio
from mcviz.notebook.drawable import VIEWS
from mcviz.render.blackjack.map import HIT_FILL, STICK_FILL
from tests.helpers import run_mcviz
from tests.homework.loops import watched
from tests.homework.programs import Program

NO_DISPLAY = {
    name: value for name, value in os.environ.items() if "DISPLAY" not in name and "QT_" not in name
}


@pytest.fixture(scope="module", autouse=True)
def no_painter_left():
    yield
    studio.dismiss_painter()


@pytest.fixture(scope="module")
def run():
    return mcviz.train("on-policy", "300k")


def pixels_of(png, colour):
    pixels = np.array(Image.open(io.BytesIO(png)).convert("RGB"))
    return int((pixels == tuple(bytes.fromhex(colour[1:]))).all(axis=2).sum())


def svg_text(drawn, folder):
    drawn.save(folder / "picture.svg")
    return html.unescape(
        " ".join(re.findall(r">([^<>]+)</text>", (folder / "picture.svg").read_text("utf-8")))
    )


def page_text(result):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", result._repr_html_())).split())


def test_each_view_is_another_picture(run):
    pictures = {mcviz.plot(run, view)._repr_png_() for view in VIEWS}
    assert len(pictures) == 6
    assert all(Image.open(io.BytesIO(png)).width == 2400 for png in pictures)


def test_a_tables_policy_is_the_one_drawn():
    """Of the book's 200 states, stick-17 hits in 100, and stick-20 in 160."""
    for threshold, share in ((17, 0.5), (20, 0.8)):
        png = mcviz.plot(mcviz.solve(policy=f"stick-{threshold}"))._repr_png_()
        hits, sticks = pixels_of(png, HIT_FILL), pixels_of(png, STICK_FILL)
        assert hits / (hits + sticks) == pytest.approx(share, abs=0.02)


def test_a_table_gives_the_four_q_surfaces(run, tmp_path):
    table = dict(zip(mcviz.STATES, run.q, strict=True))
    drawn = mcviz.plot(table, "q", exact=True)
    assert np.array_equal(drawn.figure.rows[1][0].values[80:], run.q[80:, 1], equal_nan=True)
    text = svg_text(drawn, tmp_path)
    assert all(f"Q({action}), {ace}usable ace" in text for action in ("stick", "hit") for ace in ("", "no "))
    assert "fits it best" in text
    assert "Exact is the best ε-soft policy (ε = 0.1)" in repr(mcviz.plot(run))
    assert "Figure 2 <mine>" in svg_text(mcviz.plot(table, caption="Figure 2 <mine>"), tmp_path)


def test_a_run_can_be_drawn_as_it_was(run):
    assert np.array_equal(
        mcviz.plot(run, "v", at="1k").figure.rows[0][0].values, run.at(1000).v, equal_nan=True
    )


def test_the_command_draws_what_python_does(run, tmp_path):
    run.save(tmp_path / "run.mcviz")
    run.to_csv(tmp_path / "table.csv")
    for name, view in (("run.mcviz", "curves"), ("table.csv", "visits")):
        result = run_mcviz(
            "plot", name, "--view", view, "--out", "a.png", "--dark", cwd=tmp_path, env=NO_DISPLAY
        )
        assert (result.returncode, result.stderr) == (0, "")
        assert (tmp_path / "a.png").read_bytes() == mcviz.plot(tmp_path / name, view, dark=True)._repr_png_()
    result = run_mcviz("plot", "table.csv", "--view", "curves", "--out", "b.png", cwd=tmp_path)
    assert (result.returncode, "only a run has a past" in result.stderr) == (2, True)


def test_a_picture_replaces_only_its_own_kind(run, tmp_path):
    (tmp_path / "essay.pdf").write_text("mine")
    with pytest.raises(mcviz.InputError, match="Will not overwrite"):
        mcviz.plot(run).save(tmp_path / "essay.pdf")
    with pytest.raises(mcviz.InputError, match="must end in"):
        mcviz.plot(run).save(tmp_path / "a.jpg")
    mcviz.plot(run).save(tmp_path / "a.PDF")
    assert (tmp_path / "a.PDF").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("make", "view", "message"),
    [
        (lambda run: run, "surface", "view must be one of v, q"),
        (lambda run: dict(zip(mcviz.STATES, run.v, strict=True)), "q", "only state values"),
        (lambda run: dict(zip(mcviz.STATES, run.v, strict=True)), "policy", "do not say when to hit"),
        (lambda run: dict(zip(mcviz.STATES, run.policy, strict=True)), "v", "a policy, and no values"),
        (lambda run: dict(zip(mcviz.STATES, run.q, strict=True)), "visits", "no counts"),
        (lambda run: mcviz.train("td0", 100), "q", "only state values"),
        (lambda run: mcviz.train("prediction", 9, task="loop"), "error", "has no maps"),
        (lambda run: mcviz.solve(), "error", "it is exact"),
        (lambda run: None, "v", "Cannot read the table"),
    ],
)
def test_a_view_that_there_is_not_says_why(run, make, view, message):
    with pytest.raises(mcviz.InputError, match=message):
        mcviz.plot(make(run), view)


def test_any_thread_may_draw_and_a_lost_painter_is_replaced(run):
    usual = [mcviz.plot(run, view).png for view in ("v", "policy")]
    studio._painters[os.getpid()].kill()
    studio._painters[os.getpid()].wait()
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(lambda view: mcviz.plot(run, view).png, ("v", "policy"))) == usual


def test_drawing_loads_no_qt_and_leaves_no_process():
    code = (
        "import mcviz, psutil, sys; assert '<img' in mcviz.solve()._repr_html_(); "
        "assert 'PySide6' not in sys.modules; print(psutil.Process().children()[0].pid)"
    )
    done = subprocess.run([sys.executable, "-c", code], env=NO_DISPLAY, capture_output=True, check=True)
    assert done.stderr == b""
    assert not Path(f"/proc/{int(done.stdout)}").exists()


def test_every_result_has_a_page_and_a_short_repr(run):
    env = watched(Program("on-policy", "counts-shared"), 1000)
    comparison, report = mcviz.compare("td-control", "5k", 2), mcviz.check(run)
    replay, wrong = run.replay(999), env.verdict.first_wrong
    loop = mcviz.train("prediction", 99, task="loop")
    expected = {
        run: f"{run.score.matching}/200 states match",
        run.target: f"{run.target.expected_return:.6f}",
        mcviz.solve(): "Optimal policy, sab rules, γ 1 Return per hand -0.043113",
        comparison: f"2. Sarsa, ε 0.1 {comparison.entries[1].errors[:, -1].mean():.4f}",
        replay: f"N = {run.at(999).counts[replay.decisions[0][:2]]:.0f}.",
        report: f"{report.wrong_cells[0].state}",
        env: f"Failed. The first wrong update is in hand {wrong['episode']}",
        env.run.replay(wrong["episode"]): f"but your table has {wrong['got']:+.3f}".replace("-", "−"),
        loop: "loop task",
        loop.replay(5): "from the last step back",
        mcviz.solve(task="loop"): "Q(left)",
    }
    for result, text in expected.items():
        assert text in page_text(result)
        (png,) = re.findall(r'src="data:image/png;base64,([^"]*)"', result._repr_html_())
        assert len(Image.open(io.BytesIO(b64decode(png))).getcolors(10**6)) > 100
    assert env.verdict.cause in page_text(env.verdict)
    for result in (
        *expected,
        env.verdict,
        run.estimates,
        run.history,
        comparison.entries[0],
        mcviz.plot(run),
    ):
        assert len(repr(result)) < 320


def test_a_name_stays_text(run, tmp_path):
    name = "<img src=x onerror=alert(1)>$a$.csv"
    run.to_csv(tmp_path / name)
    for result in (mcviz.check(tmp_path / name), mcviz.solve(policy=tmp_path / name)):
        assert name in page_text(result)
        assert "<img src=x" not in result._repr_html_()


def test_without_qt_a_page_keeps_its_tables(run, monkeypatch):
    def refuse(*_):
        raise mcviz.InputError("Qt cannot be loaded: libEGL.so.1")

    monkeypatch.setattr(picture, "drawn", refuse)
    assert "states match the target No picture. Qt cannot be loaded" in page_text(run)


def test_the_example_notebook_runs_in_a_real_kernel(tmp_path):
    notebook = nbformat.read(Path(__file__).parents[2] / "docs" / "homework.ipynb", as_version=4)
    client = NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}})
    client.execute(env=NO_DISPLAY | {"MCVIZ_HOME": str(tmp_path), "IPYTHONDIR": str(tmp_path)})
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert {output.output_type for output in outputs} == {"execute_result"}
    verdict, loop, replay, surfaces, *others = (output.data for output in outputs)
    assert "share one count" in verdict["text/html"]
    assert "Over 50,000 hands" in loop["text/html"]
    assert Image.open(io.BytesIO(b64decode(surfaces["image/png"]))).size == (2400, 1520)
    assert all("<img" in each["text/html"] for each in (loop, replay, *others))
    assert (len(others), (tmp_path / "policy.pdf").is_file()) == (3, True)
