"""The lower right of the workbench: the tabs over the cursor's frame, and the table of blocks."""

from typing import Any

from reachlab.components import html
from reachlab.components.figures.identity import Compared
from reachlab.components.figures.outcomes import COMPARED
from reachlab.components.figures.timeline import item_label
from reachlab.components.pages.workbench.panels import panels_on_screen, results
from reachlab.components.pages.workbench.report import block_numbers
from reachlab.components.pages.workbench.viewing import show_blocks_from
from reachlab.components.runtime.gestures import do, set_value
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.solver import failures, solver_of
from reachlab.components.widgets.controls import attributes, choice, icon_button, text_box
from reachlab.components.widgets.frames import note, row, table_opener
from reachlab.models.trials.measures import WINDOW
from reachlab.models.trials.outcome import Outcome

_ROWS = 40
_EARLY, _LATE = f"The mean of the block's first {WINDOW} steps", f"The mean of its last {WINDOW} steps"
_MEASURES = {
    "adaptation": ("The perturbation that the learner predicts, and acts against", 2),
    "error": ("Signed so that positive is under-compensation", 3),
}
_COLUMNS = (
    ("early", _EARLY), ("late", _LATE), ("early", _EARLY), ("late", _LATE),
    ("savings", "A naive learner's early error in the same block, minus this one's"),
)  # fmt: skip


def tabs(screen: Screen) -> Any:
    options = ({"groups": "Groups"} if screen.once(repeated_panel) else {}) | {
        "cursor": "Why",
        "maths": "Maths",
        "blocks": "Blocks",
    }
    return choice(options, open_tab(screen), do(set_value, place=["view", "readout"]), "Readout", "readout")


def open_tab(screen: Screen) -> str:
    chosen = screen.study.view.readout
    if chosen in ("cursor", "maths", "blocks"):
        return chosen
    return "groups" if screen.once(repeated_panel) else "cursor"


def repeated_panel(screen: Screen) -> str | None:
    """The panel that is drawn again for each of many groups: the first on screen that compares them."""
    compared = [key for key in panels_on_screen(screen.study) if key in COMPARED]
    return compared[0] if compared and Compared(screen.study).crowded else None


def blocks(screen: Screen) -> list[Any] | None:
    if screen.study.view.readout != "blocks":
        return None
    outcome = screen.once(results).inner
    if outcome is None:
        waiting = screen.once(results).awaited
        words = "Working…" if waiting else "Add a block to see its early and late error."
        return [html.H3("Blocks"), note(screen.once(failures).get(screen.study.selected_model.label, words))]
    count = len(outcome.schedule.blocks)
    first = min(screen.study.view.first_block, count) - 1 if count > _ROWS else 0
    rows = [_row(screen, outcome, index) for index in range(first, min(first + _ROWS, count))]
    measures = [
        html.Th(html.Abbr(screen.study.paradigm.axis(name), title=tip), colSpan=span)
        for name, (tip, span) in _MEASURES.items()
    ]
    columns = [html.Th(html.Abbr(name, title=tip)) for name, tip in _COLUMNS]
    whose = f"{outcome.model.title} in {outcome.group.name}"
    head = html.Thead([html.Tr([html.Th(["block", table_opener("blocks")], rowSpan=2), *measures]), html.Tr(columns)])
    return [
        html.H3("Blocks"),
        html.P(whose, className="whose", title=whose),
        # Each page has its own id, so that it opens scrolled to its top.
        html.Div(html.Table([head, html.Tbody(rows)], **attributes("blocks")), id=f"blocks-{first}", className="rows"),
        _pager(first, count) if count > _ROWS else None,
    ]


def _row(screen: Screen, outcome: Outcome, index: int) -> html.Tr:
    schedule, block = outcome.schedule, outcome.schedule.blocks[index]
    name = html.Td([html.Span(f"{index + 1:,} ", className="quiet"), item_label(block, schedule.paradigm)])
    cells = list(map(html.Td, block_numbers(screen.study, outcome, index, screen.once(solver_of))))
    if len(cells) < len(_COLUMNS):
        # The error is then the clamp's whatever is learnt, and a rebound peaks between early and late.
        adaptation, shown = outcome["prediction"][schedule.span(index)], schedule.paradigm.number
        reach = f"adaptation {shown(adaptation.min())} to {shown(adaptation.max())}"
        tip = "The lowest and highest adaptation in the block. Its error is fixed."
        cells.append(html.Td(reach, colSpan=3, className="quiet", title=tip))
    return html.Tr([name, *cells])


def _pager(first: int, count: int) -> html.Div:
    def turn(picture: str, tip: str, to: int, disabled: bool) -> Any:
        return icon_button(
            picture, tip, do(show_blocks_from, value=to + 1), disabled=disabled, name=f"blocks-{picture}"
        )

    return row(
        "Blocks",
        text_box(first + 1, do(show_blocks_from), "The first block to list", name="first-block"),
        f"to {min(first + _ROWS, count):,} of {count:,}",
        turn("left", "Earlier blocks", max(first - _ROWS, 0), first == 0),
        turn("right", "Later blocks", first + _ROWS, first + _ROWS >= count),
    )
