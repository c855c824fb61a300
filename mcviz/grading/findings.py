"""What a diagnosis says."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    code: str
    title: str
    evidence: str
    is_bug: bool = False
    """Otherwise it explains a difference that a correct program can show."""
