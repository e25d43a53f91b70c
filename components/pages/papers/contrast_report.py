"""The report of a fit to the nine contrasts of Krakauer et al. 2006."""

from dataclasses import replace
from functools import partial

import numpy as np

from reachlab.components.figures.description import ZERO, Axis, Figure, Panel, Series, Style
from reachlab.components.figures.report import Exhibit, Report
from reachlab.components.figures.tables import (
    Rows,
    aligned,
    fixed,
    idle_note,
    in_words,
    paragraphs,
    parameter_rows,
    table_figure,
)
from reachlab.models.fields import Array
from reachlab.models.fit.contrasts import ContrastFit
from reachlab.models.study.edits.places import put
from reachlab.models.study.study import Study
from reachlab.models.trials.contrasts import CONTRASTS, PEOPLE, STANDARD_ERROR


def contrast_report(result: ContrastFit) -> Report:
    def text() -> str:
        tables = map(aligned, (contrast_rows(result), parameter_rows(result.fit)))
        return paragraphs([str(result), *tables, idle_note(result.fit)])

    def values() -> Figure:
        title = f"{result.model.title}, fitted to the contrasts"
        return table_figure(
            title, parameter_rows(result.fit, in_words), _study(result), result.sentence(result.model.title)
        )

    exhibits = {
        "fit": Exhibit("Fit to the contrasts", partial(contrasts_figure, result)),
        "fitted": Exhibit("Fitted values", values),
    }
    return Report(exhibits, text, result.table, result.document)


def contrasts_figure(result: ContrastFit) -> Figure:
    at, label = np.arange(len(CONTRASTS), dtype=float), result.fit.model
    ends = PEOPLE - STANDARD_ERROR, PEOPLE + STANDARD_ERROR
    people = Series("people ± SE", at, PEOPLE, Style(emphasis="ghost"), "bars", *ends, 0.25, meta={"signal": "people"})

    def bars(hue: int, text: str, signal: str, values: Array) -> Series:
        meta = {"model": label, "signal": signal}
        return Series(text, at, values, Style(hue), "bars", width=0.25, meta=meta, shift=0.27 * hue)

    fitted = bars(0, "fitted to all nine", "fitted", result.fit.predicted)
    series = (replace(people, shift=-0.27), fitted, bars(1, "left out", "left_out", result.left_out))
    x = Axis.of("contrast, by its group", (contrast.key for contrast in CONTRASTS))
    panel = Panel("contrasts", x, Axis("naive − experienced early error (°)"), series, marks=(ZERO,))
    caption = (
        f"The nine contrasts of Krakauer et al. 2006; the SE is our estimate. {result.sentence(result.model.title)}"
    )
    return Figure("Fit to the contrasts", (panel,), _study(result), caption=caption)


def _study(result: ContrastFit) -> Study:
    """On the Fit page, which marks it as one that cannot make the figure again by itself."""
    return put(result.study(), ["view", "page"], "fit")


def contrast_rows(result: ContrastFit) -> Rows:
    keys = ("people", "fitted", "left_out")
    rows = [
        [f"{row['key']}: {row['contrast']}", *(fixed(row[key], 2) for key in keys)]
        for row in result.document()["contrasts"]
    ]
    return [["contrast (°)", "people", "fitted", "left out"], *rows]
