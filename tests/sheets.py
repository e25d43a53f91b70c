"""What the export tests share: awkward studies, and a look at a drawn figure with matplotlib's own measurements."""

from itertools import combinations

from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

from reachlab import Block, Day, Group, Rest, Study
from reachlab.components.pages.papers.report import EXHIBITS, OF_THE_FIT

AWKWARD = ("<b>", "$x_", "=1+1", 'Müller "2"', "_under", "</script>", "$a$ & \\n")


def study_of(names, steps=20, **more):
    def sequence(index):
        second = Block(effector="arm", rotation=-30 + index, steps=steps)
        return (Block(effector="wrist", rotation=30 - index, steps=steps), Day() if index % 2 else Rest(), second)

    return Study(groups=[Group(name=name, sequence=sequence(index)) for index, name in enumerate(names)], **more)


@rc_context({"text.hinting": "no_hinting"})
def faults(sheet):
    """Text off the sheet, on other text or on a panel, and legends on a panel."""
    sheet.set_dpi(72)
    renderer = FigureCanvasAgg(sheet).get_renderer()
    sheet.draw(renderer)
    unused = {
        id(label)
        for axes in sheet.axes
        for axis in (axes.xaxis, axes.yaxis)
        for tick in axis.majorTicks[len(axis.get_ticklocs()) :]
        for label in (tick.label1, tick.label2)
    }
    texts = [text for text in sheet.findobj(Text) if text.get_text() and text.get_visible() and id(text) not in unused]
    # A line's box holds some air above and below its letters.
    boxes = [(text.get_text(), text.get_window_extent(renderer).padded(-0.12 * text.get_size())) for text in texts]
    legends = [axes.get_legend().get_window_extent(renderer) for axes in sheet.axes if axes.get_legend()]
    whole, inner = sheet.bbox, {text.get_text() for axes in sheet.axes for text in axes.texts}
    found = [
        f"{text!r} is clipped" for text, box in boxes if not (whole.contains(*box.min) and whole.contains(*box.max))
    ]
    found += [f"{a!r} is on {b!r}" for (a, first), (b, second) in combinations(boxes, 2) if first.overlaps(second)]
    for axes in sheet.axes:
        found += [f"{text!r} is on a panel" for text, box in boxes if box.overlaps(axes.bbox) and text not in inner]
        found += [f"a legend is on {axes.get_label()}" for box in legends if box.overlaps(axes.bbox)]
    return found


PLOTS = ["curves", "reach", "sweep", "cohort"]
PLOTS += [name for name, topic in EXHIBITS.items() if topic.height and name not in OF_THE_FIT]
"""The figures that a study makes in a moment. test_reports.py has the tables, and the fit to the contrasts."""
