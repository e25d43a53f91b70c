"""Figures of a plan. In all of them a colour is the learner that the participants were simulated from."""

import numpy as np

from reachlab.components.figures.description import LOG_NOTE, Axis, Figure, Heatmap, Mark, Panel, Series, Style, Ticks
from reachlab.components.figures.scales import round_step
from reachlab.models.numerals import shown, significant
from reachlab.models.plan.result import PILOT, WANTED, Plan, recovered

NO_WINNER = "no clear winner"
_TICKS = (1, 2, 4, 8, 16, 32, 64, 100, 200, 500, 1000)
_PERCENTAGES = tuple((float(share), str(share)) for share in range(0, 101, 20))
_MOST_DOTS = 200


def power_figure(plan: Plan) -> Figure:
    sizes = plan.sizes[plan.shown]
    at = np.log10(sizes)
    series = tuple(
        Series(
            "" if label == PILOT else f"if {plan.titles[label]} is true",
            at, 100 * curve.power[plan.shown], _style(plan, label),
            low=100 * curve.low[plan.shown], high=100 * curve.high[plan.shown],
            meta={"model": label, "signal": "power"}, dotted=True,
        )
        for label, curve in plan.curves.items()
    )  # fmt: skip
    ticks = tuple((float(np.log10(size)), str(size)) for size in _TICKS if sizes[0] <= size <= sizes[-1])
    x = Axis(plan.counted + LOG_NOTE, (at[0] - 0.03, at[-1] + 0.03), ticks, log=True)
    marks = [Mark(100 * WANTED, kind="dashed", axis="y", meaning=f"The dashed level is {WANTED:.0%} power.")]
    if plan.needed:
        marks.append(Mark(float(np.log10(plan.needed)), None, str(plan.needed), "dashed"))
    banded = any(np.any(curve.high > curve.low) for curve in plan.curves.values())
    caption = f"Power is the chance that {plan.test}." + " Bands are 95% intervals of the simulation." * banded
    panel = Panel("power", x, Axis("power (%)", (-3, 103), _PERCENTAGES), series, marks=tuple(marks), caption=caption)
    return Figure("Power", (panel,), plan.study, caption=_caption(plan))


def confusion_figure(plan: Plan) -> Figure:
    titles, shares = list(plan.titles.values()), plan.outcomes
    across, up = np.arange(len(titles) + 1.0), np.arange(float(len(titles)))
    heatmap = Heatmap(across, up, 100 * shares[::-1], "simulated studies (%)")
    caption = f"The verdicts of simulated studies with {plan.participants:,} participants a group."
    x, y = Axis.of("verdict of the fit", [*titles, NO_WINNER]), Axis.of("true learner", titles[::-1])
    panel = Panel("confusion", x, y, heatmap=heatmap, caption=caption)
    return Figure("Confusion", (panel,), plan.study, caption=_caption(plan))


def recovery_figure(plan: Plan, label: str) -> Figure:
    """Fitted against true values, with a panel for each parameter in which the simulated people differ."""
    varied = {name: pair for name, pair in plan.recovery[label].items() if np.ptp(pair[0])} or plan.recovery[label]
    panels, count = [], len(varied)
    columns = count if count <= 4 else (count + 1) // 2
    for index, (name, (true, fitted)) in enumerate(varied.items()):
        r, meta = recovered(true, fitted)["correlation"], {"model": label, "signal": name}
        true, fitted = true[:_MOST_DOTS], fitted[:_MOST_DOTS]
        ends = np.array([true.min(), true.max()])
        dots = Series("", true, fitted, _style(plan, label), "points", meta=meta)
        series = (dots, Series("", ends, ends, Style(emphasis="guide")))
        title = name.replace("_", " ") + ("" if r is None else f", r = {shown(r, 2)}")
        label_below = "" if index + columns < count else "true"  # the title of a panel below needs the room
        across = Axis(label_below, ticks=_few_ticks(*ends))
        panels.append(Panel(name, across, Axis("" if index % columns else "fitted"), series, title))
    learner = plan.titles[label]
    opening = (
        f"Recovery of the parameters of {learner}. Each dot is the fit to one simulated participant, and would lie on "
        f"the line if it were exact. At most {_MOST_DOTS} are drawn, and r is of all."
    )
    return Figure(f"Recovery of {learner}", tuple(panels), plan.study, columns, caption=_caption(plan, opening))


def _few_ticks(low: float, high: float) -> Ticks | None:
    """Ticks at two round values, since the panels are narrow and the values have many digits."""
    if high <= low:
        return None
    for count in (2, 3, 5):
        step = round_step(high - low, count)
        if len(values := (step * np.arange(np.ceil(low / step), high / step)).tolist()) > 1:
            break
    return tuple((at, significant(at, 6)) for at in (values[0], values[-1]))


def _style(plan: Plan, label: str) -> Style:
    return Style(plan.labels.index(label))


def _caption(plan: Plan, opening: str = "") -> str:
    basis = plan.basis.text if plan.basis and not opening else ""
    return " ".join(filter(None, [opening or plan.answer, basis, plan.people_in_words, plan.method, *plan.notes]))
