"""The report of any result, and of a study, for those who have no page open: the command line and Python.

A feature is imported when its report is wanted, since several bring in SciPy and pandas.
"""

from typing import Any

from reachlab.components.figures.reach import reach_report
from reachlab.components.figures.report import Report
from reachlab.components.pages.workbench.report import workbench_report
from reachlab.models.errors import InputError, not_one_of
from reachlab.models.study.edits.places import changed
from reachlab.models.study.study import Study
from reachlab.models.trials.outcome import Solver, outcome_of

_PAGE_OF = {"curves": "workbench", "blocks": "workbench", "reach": "reach", "sweep": "explore", "cohort": "explore"}


def pages_of_exhibits() -> dict[str, str]:
    """The page of each exhibit that a study can make without data."""
    from reachlab.components.pages.papers.report import EXHIBITS

    return _PAGE_OF | dict.fromkeys(EXHIBITS, "papers")


def report_of(result: object, name: str | None = None, windows: Any = None) -> Report:
    """Of what `read_data`, `summary`, `fit`, `fit_contrasts`, `plan` or `design` gave, led by the exhibit `name`."""
    kind = type(result).__name__
    if kind not in ("Plan", "Design", "ContrastFit"):
        from reachlab.components.pages.fit.report import analysed_report

        return analysed_report(result, name, windows)
    if windows:
        raise InputError("windows belong to the results figure of data or of a fit")
    from reachlab.components.pages.papers.contrast_report import contrast_report
    from reachlab.components.pages.plan.design_report import design_report
    from reachlab.components.pages.plan.power_report import power_report

    reports: dict[str, Any] = {"Plan": power_report, "Design": design_report, "ContrastFit": contrast_report}
    return reports[kind](result).led_by(name)


def study_report(study: Study, solve: Solver = outcome_of) -> Report:
    """Of the page that the study's view is on. `solve` gives the learners' curves."""
    page = _PAGE_OF.get(name_in(study), "papers")
    if page == "papers":
        from reachlab.components.pages.papers.report import papers_report

        return papers_report(study, solve)
    if page == "explore":
        from reachlab.components.pages.explore.report import explore_report

        return explore_report(study)
    return reach_report(study) if page == "reach" else workbench_report(study, solve).led_by(name_in(study))


def name_in(study: Study) -> str:
    """The exhibit that the study's view shows."""
    view = study.view
    if view.page == "papers":
        from reachlab.components.pages.papers.report import exhibit_in

        return exhibit_in(study)
    if view.page == "explore":
        return "cohort" if view.explore.mode == "cohort" else "sweep"
    if (view.page, view.table) == ("workbench", "blocks"):
        return "blocks"
    return "reach" if view.page == "reach" or (study.reaches and not study.groups) else "curves"


def showing(study: Study, name: str) -> Study:
    """The study with its view on that exhibit."""
    if name not in (pages := pages_of_exhibits()):
        raise not_one_of(name, pages, ["figure"])
    page, view = pages[name], study.view
    if page == "papers":
        from reachlab.components.pages.papers.report import at_exhibit

        return at_exhibit(study, name)
    if page == "explore" and (name == "cohort") != (view.explore.mode == "cohort"):
        view = changed(view, explore=changed(view.explore, mode="cohort" if name == "cohort" else "fan"))
    return changed(study, view=changed(view, page=page, table=name if name == "blocks" else None))


def remakes(study: Study, name: str | None = None) -> bool:
    """Whether drawing `name` gives again the figure that this study came from. One of data cannot be remade."""
    return not study.view.shows_results and (name is None or name.lower() == name_in(study))
