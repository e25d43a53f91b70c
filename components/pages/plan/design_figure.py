"""A design beside the lane that it improves on, each under a true learner and the other refitted to it."""

import numpy as np

from reachlab.components.figures.description import Axis, Figure, Panel, Series, Style
from reachlab.components.figures.timeline import open_loop_marks, step_word, trace_told, traces_of
from reachlab.models.plan.design.results import Design, Refit
from reachlab.models.study.sequence import Group
from reachlab.models.trials.schedule import schedule_of
from reachlab.models.trials.simulation import simulate


def design_figure(design: Design) -> Figure:
    """A row for each lane, and a column for each learner that is taken as true. A colour is a learner."""
    study, lanes = design.study, (design.after, design.before)
    panels = tuple(_panel(design, study.stepped(lane.group), refit) for lane in lanes for refit in lane.refits)
    caption = (
        f"Two simulated learners on a new schedule and on the one that it improves on. {design.headline} "
        f"{design.direction} The gap is the root mean square (RMS) difference between the two curves."
    )
    return Figure("Design", panels, study, len(design.after.refits), caption=caption)


def _panel(design: Design, lane: Group, refit: Refit) -> Panel:
    group = lane.doing(lane.sequence)  # the refit's models hold the lane's own values already
    schedule, labels = schedule_of(group), [model.label for model in design.models]
    paradigm, measured = lane.paradigm, schedule.measured
    curves = [
        Series(
            f"{model.title}, refitted" if refitted else model.title,
            np.arange(1.0, len(schedule) + 1),
            paradigm.sign * simulate(group, model)["prediction"] + 0.0,
            Style(labels.index(model.label), variant=int(refitted)),
            meta={"group": group.name, "model": model.label, "signal": paradigm.measure_column},
        )
        for refitted, model in ((False, refit.truth), (True, refit.rival))
    ]
    marks = open_loop_marks(schedule)
    return Panel(
        f"{group.name}, {refit.truth.title}",
        Axis(step_word(design.study), (0.5, len(schedule) + 0.5)),
        Axis(paradigm.measure_axis),
        (*traces_of(schedule, group.name), *curves),
        f"{group.name}: {paradigm.amount(refit.rms, 2)} RMS" + ("" if measured.all() else " on channel trials"),
        marks,
        caption=f"The dashed curve is the nearest that {refit.rival.title} comes to {refit.truth.title}.",
        remarks=(trace_told(paradigm),),
    )
