"""Reading students' tables, and judging them. No Qt."""

from mcviz.grading.findings import Finding
from mcviz.grading.grader import grade
from mcviz.grading.override import LAYOUT_HELP
from mcviz.grading.report import Report, WrongCell
from mcviz.grading.table import AmbiguousLayout, Table, policy_from, read_table

__all__ = [
    "LAYOUT_HELP",
    "AmbiguousLayout",
    "Finding",
    "Report",
    "Table",
    "WrongCell",
    "grade",
    "policy_from",
    "read_table",
]
