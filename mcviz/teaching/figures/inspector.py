"""One state: its estimates, how sure they are, and their history."""

from dataclasses import dataclass, replace

import numpy as np

from mcviz.common.counts import short_count
from mcviz.common.plots import Figure, Plot
from mcviz.common.wording import NO_VALUE, sentence, signed, visits_name
from mcviz.engine.tables import V_COLUMN
from mcviz.teaching.subject import Subject


@dataclass(frozen=True, eq=False)
class StateCard(Plot):
    header: list[str]
    rows: list[list[str]]
    verdict: str


def inspector_figure(subject: Subject, state: int, wide: bool) -> Figure:
    card, history = state_card(subject, state), subject.state_history(state)
    caption = f"{sentence(str(subject.task.states[state]))}. {subject.caption}"
    if history is None:
        return Figure([[card]], caption, size=(700, 520))
    if wide:
        return Figure([[card, history.chart]], caption, history.csv, size=(1200, 520))
    chart = replace(history.chart, title=history.brief_title)
    return Figure([[card], [chart]], caption, history.csv, (6, 5), size=(640, 900))


def state_card(subject: Subject, state: int) -> StateCard:
    known = subject.estimates
    # Close to the end of a run, three decimals would not tell the actions apart.
    digits = 4 if known.counts is not None and known.counts[state].max() > 10**6 else 3
    numbers = {"Estimate": known.values}
    if known.gap is not None and known.low is not None and known.high is not None:
        numbers |= {"95% from": known.low, "to": known.high}
    numbers |= {name: exact.values for name, exact in subject.shown_answers.items()}
    rows = [[name, *(signed(value, digits) for value in values[state])] for name, values in numbers.items()]
    if known.counts is not None:
        counts = [f"{count:,.0f}" if count < 10**5 else short_count(count) for count in known.counts[state]]
        rows.append([sentence(visits_name(known.weighted)), *counts])
        if known.sample_sizes is not None and (known.sample_sizes[state] < known.counts[state] - 0.5).any():
            sizes = known.sample_sizes[state]
            rows.append(["Effective", *(NO_VALUE if np.isnan(size) else short_count(size) for size in sizes)])
    header = ["", *subject.task.actions, "V"]
    if not subject.has_q:
        return StateCard(["", "V"], [[row[0], row[V_COLUMN]] for row in rows], subject.verdict(state))
    if np.isnan(known.q[state]).all() and not np.isnan(known.v[state]):
        return StateCard(header, rows, subject.verdict(state))
    return StateCard(header[:V_COLUMN], [row[:V_COLUMN] for row in rows], subject.verdict(state))
