"""The report of what the Fit page has, for its stage and for Export."""

from dataclasses import replace

from reachlab.components.figures.report import Report
from reachlab.components.pages.fit.fitting import focus_of, work
from reachlab.components.pages.fit.loading import EXAMPLE_SOURCE, shown, view_of
from reachlab.components.pages.fit.opening import whole_analysis
from reachlab.components.pages.fit.report import AGAINST, data_report
from reachlab.components.pages.fit.state import in_view, required_upload
from reachlab.components.pages.fit.windows import beside_of, summary_on_show
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.states import EXAMPLE
from reachlab.models.data.summaries.summary import Summary
from reachlab.models.study.edits.places import changed

_OF_A_SUMMARY = {"means": "means-and-windows"}
"""The fit has an exhibit of that name too."""


def report_on_show(screen: Screen) -> Report:
    """All that there is to draw, with that of the view on show first."""
    found, summary, result = screen.once(shown), screen.once(summary_on_show), screen.once(work).result
    if (result := result or (found.data if found else None)) is None:
        return Report()
    analysis, looking = screen.once(whole_analysis), in_view(screen.session)
    source: tuple[str, ...] | str = analysis.data.files if analysis.data else ()
    if required_upload(screen.session).key == EXAMPLE:
        analysis, source = changed(analysis, data=None), EXAMPLE_SOURCE

    report = data_report(result, analysis, source, focus_of(screen), looking.pair)
    exhibits = dict(sorted(report.exhibits.items(), key=lambda each: each[0] != "results"))
    if isinstance(summary, Summary):
        own = data_report(summary, analysis, source).exhibits.items()
        exhibits |= {
            _OF_A_SUMMARY.get(name, name): each
            for name, each in own
            if not name.startswith(("participants", "results"))
        }
    first = view_of(screen) or "means"
    if first == "windows":
        first = _OF_A_SUMMARY.get(beside := beside_of(screen), beside)
    elif first == "parameters" and looking.own_values == "pair":
        first = next((name.partition(":")[0] for name in exhibits if AGAINST in name), first)
    elif first == "parameters" and looking.own_values == "table":
        first = "people"
    name = next((name for name in exhibits if name.partition(":")[0] == first), None)
    return replace(report, exhibits=exhibits).led_by(name)
