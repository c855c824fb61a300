"""Regenerates screenshots/ from the real window: ``python -m tests.screenshots``. Needs no display."""

import os
import tempfile
from pathlib import Path

import numpy as np

import mcviz
from mcviz.engine.showing import Act
from mcviz.render.application import application
from tests.homework.loops import watched
from tests.homework.programs import Program

FOLDER = Path(__file__).parents[1] / "screenshots"


def main(scratch):
    from mcviz.render.export import write_gif
    from tests.gui.driver import Driver, rest

    def grab():
        app.model.messages.tell(None)
        app.space.setFocus()
        rest(700)  # Lets the cards land.
        return app.window.grab().toImage()

    def shot(name):
        grab().save(str(FOLDER / f"{name}.png"))

    def step_to(wanted):
        app.press("P")
        while not wanted(app.model.playhead.frame):
            assert not app.session.playback.at_end
            app.press("Right")

    app = Driver()
    shot("first-screen")
    app.train_to(20_000_000)
    frames = []
    for point in [*app.model.run.history.milestones[6:-1:4], app.model.run.history.latest]:
        app.go_to(point.episodes)
        app.press("P")
        app.step_to_end()
        frames.append((grab(), 330))
    write_gif([*frames, (frames[-1][0], 2500)], FOLDER / "learning.gif")

    app.press("Ctrl+D")
    app.set_method("off-policy-control")
    app.train_to(300_000)
    run = mcviz.Run(app.model.run.history)
    app.go_to(next(k for k in range(20_000, 30_000) if len(run.replay(k).updates) == 3))
    step_to(
        lambda frame: frame.remark and frame.remark.event.t == 0 and frame.remark.event.act is Act.UPDATE_Q
    )
    shot("replay")

    app.press("Ctrl+D")
    app.set_method("on-policy")
    app.train_to(30_000_000)
    app.select((16, 10, 0))
    app.press("6")
    shot("inspector")

    app.press("0")
    app.set_method("sarsa")
    app.train_to(200_000)
    app.go_to(1139)
    step_to(lambda frame: frame.remark)
    shot("sarsa")

    app.set_method("prediction")
    app.set_option("task", "loop")
    app.set_option("gamma", "0.9")
    app.train_to(1000)
    app.go_to(7)
    app.step_to_end()
    shot("loop")

    app.press("Ctrl+2")
    app.click(app.space.figure.switch.buttons["5.3"])
    app.settle()
    shot("figure")
    app.press("Ctrl+3")
    app.click(app.space.line_up.start)
    app.settle()
    shot("comparison")

    learned = mcviz.train("on-policy", 300_000, epsilon=0.2)
    np.save(scratch / "homework.npy", learned.q[80:].reshape(2, 10, 10, 2))
    app.drop(scratch / "homework.npy")
    app.session.class_play.luck.seed(4)
    app.press("N")
    app.step_to_end()
    shot("check")

    app.menu("lesson 1")
    app.settle()
    app.press("F5", "PgDown", "PgDown")
    app.window.resize(1920, 1080)
    app.settle()
    app.press("Ctrl+D", "PgDown")
    shot("lesson")
    app.press("Ctrl+D", "F5")
    app.close()

    app = Driver()
    app.open_run(watched(Program("on-policy", "counts-shared"), 200_000, epsilon=0.1).run)
    app.press("W", "J")
    app.settle()
    shot("watch")
    app.close()


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        os.environ["MCVIZ_HOME"] = home
        application(offscreen=True)
        main(Path(home))
