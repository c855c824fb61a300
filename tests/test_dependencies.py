import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def allowed(name, version, **system):
    requirements = [each for each in map(Requirement, PROJECT["dependencies"]) if each.name == name]
    return all(
        version in each.specifier for each in requirements if not each.marker or each.marker.evaluate(system)
    )


@pytest.mark.parametrize(
    ("platform", "machine", "newer"),
    [("darwin", "x86_64", False), ("darwin", "arm64", True), ("linux", "x86_64", True)],
)
def test_only_an_intel_mac_is_held_to_the_last_numba_with_a_wheel_for_it(platform, machine, newer):
    assert allowed("numba", "0.62.1", sys_platform=platform, platform_machine=machine)
    assert allowed("numba", "0.63.0", sys_platform=platform, platform_machine=machine) == newer


def test_no_msgspec_is_allowed_that_turns_a_damaged_file_into_a_traceback():
    assert not allowed("msgspec", "0.20.0")
