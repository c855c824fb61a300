"""Prints the lowest declared version of each dependency, as constraints for pip."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
for requirement in project["dependencies"]:
    if ">=" in requirement.partition(";")[0]:
        print(re.sub(r">=([\d.]+),<[\d.]+", r"==\1", requirement))
