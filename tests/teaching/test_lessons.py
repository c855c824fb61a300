import operator
import re

import pytest

from mcviz.teaching.lessons import all_lessons, prepare

HOLDS = {
    "==": operator.eq,
    "<": operator.lt,
    ">": operator.gt,
    "about": lambda a, b: abs(a - b) < 0.015,
    "mentions": operator.contains,
}


def test_there_are_eight_lessons():
    assert len({lesson.title for lesson in all_lessons()}) == 8


@pytest.mark.parametrize("lesson", all_lessons(), ids=lambda lesson: lesson.title)
def test_every_step_runs_and_its_claims_hold(lesson):
    for index, step in enumerate(lesson.steps):
        scene = prepare(lesson, index)
        assert step.claims
        for left, relation, right in step.claims:
            sides = scene.facts[left], scene.facts.get(right, right)
            assert HOLDS[relation](*sides), f"step {index + 1}: {left} {relation} {right}, with {sides}"
        assert bool(scene.question) == bool(scene.answer)
        assert not re.search(r"[{}]|\bnan\b", scene.text + scene.question + scene.answer)
