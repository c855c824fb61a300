"""A subject's values and policy, in its task's own pictures."""

from dataclasses import replace
from functools import partial

from mcviz.common.plots import Figure
from mcviz.runs.storage.table_csv import table_csv
from mcviz.tasks.views import View
from mcviz.teaching.subject import Subject


def values_figure(subject: Subject, view: View) -> Figure:
    return _captioned(subject.task.pictures.values(subject.board, view), subject)


def maps_figure(subject: Subject, view: View, stacked: bool = False, narrow: bool = False) -> Figure:
    return _captioned(subject.task.pictures.maps(subject.board, view, stacked, narrow), subject)


def _captioned(figure: Figure, subject: Subject) -> Figure:
    caption = f"{subject.caption} {figure.caption}".strip()
    return replace(figure, caption=caption, csv=partial(table_csv, subject.task, subject.estimates))
