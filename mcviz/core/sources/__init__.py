"""Where episodes come from. Every source feeds the same updates."""

from mcviz.core.sources.builtin import BuiltinSource
from mcviz.core.sources.gymnasium_env import GymnasiumSource
from mcviz.core.sources.source import Source

SOURCES: dict[str, type[Source]] = {"builtin": BuiltinSource, "gymnasium": GymnasiumSource}
