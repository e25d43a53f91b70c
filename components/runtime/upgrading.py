"""Bringing the pages' values in an earlier version's autosave, and in the scenes that it kept, to today's shape."""

from dataclasses import replace
from typing import Any

from reachlab.components.runtime.session import KEPT, Session

Values = dict[str, Any]
"""`private` and `looking`, as a session, a scene or the work that a talk sets aside has them."""

_FITTED = {"models": ["two_rate", "single_rate", "kalman"], "method": {}}
"""What version 0.1 fitted where its settings said nothing."""


def upgraded(session: Session) -> Session:
    session = _with_plan_moved(session)
    export = session.study.view.export.model_dump(mode="json", exclude_defaults=True, exclude={"figure"})
    own = session.own and session.own | _with_analysis(session.own)
    return replace(session, own=own, **_with_analysis({"private": session.private, "looking": session.looking}, export))


def _with_plan_moved(session: Session) -> Session:
    """Planning and the published contrasts were modes of the Fit page. The page that has what was in view opens."""
    choices = dict(session.private.get("fit-choices", {}))
    if "effort" not in choices:
        return session
    session = session.put(["view", "plan", "repeats"], choices.pop("effort")["repeats"])
    mode = choices.pop("mode", "data")
    if session.study.view.page == "fit" and mode == "plan":
        session = session.with_view(page="plan")
    elif session.study.view.page == "fit" and mode == "contrasts":
        session = session.with_view(page="papers").put(["view", "papers", "section"], "claims")
    return session.with_private("fit-choices", choices)


def _with_analysis(values: Values, export: Values | None = None) -> Values:
    """Version 0.1 kept the reading and the windows with Fit's file, and the fit's settings apart from any file.

    Its figures were exported with the study's choices, which are `export`.
    """
    private, looking = dict(values.get("private", {})), dict(values.get("looking", {}))
    upload, choices = dict(private.get("fit", {})), private.pop("fit-choices", {})
    analysis = _said({key: upload.pop(key, None) for key in ("reading", "schedule", "windows")})
    analysis |= {"export": export} if export and analysis else {}
    if choices.keys() & {"models", "settings", "method"}:
        chosen = {key: choices.get(key, usual) for key, usual in _FITTED.items()}
        analysis["fit"] = chosen | {"parameters": choices.get("settings", {}), "method": _method(chosen["method"])}
    earlier = [
        {"name": each["name"], "layout": layout, "analysis": _said(each | {"name": None})}
        for layout, each in private.pop("fit-answers", [])
    ]
    new = {
        "fit": upload,
        "fit-analysis": analysis,
        "fit-unticked": choices.get("unticked"),
        "fit-earlier": earlier,
        KEPT: {key: _with_analysis(each) for key, each in private.get(KEPT, {}).items()},
    }
    if "fit-data" in looking or "key" not in looking.get("fit", {"key": ""}):
        key, views = upload.get("key", ""), looking.pop("fit-data", {})
        slow = {"resample_slow": True} if choices.get("resample_slow") else {}
        looking["fit"] = looking.get("fit", {}) | (views if views.get("key") == key else {}) | slow | {"key": key}
    return {"private": private | {key: value for key, value in new.items() if value}, "looking": looking}


def _method(stored: Values) -> Values:
    """Version 0.1 drew fits of the mean, with 200 resamples unless told otherwise. Other resampling was a choice."""
    resampling = {key: stored.get(key, usual) for key, usual in (("bootstrap", 200), ("folds", None))}
    if resampling == {"bootstrap": 200, "folds": None}:
        return {key: value for key, value in stored.items() if key not in resampling}
    return stored | {"method": "mean"}


def _said(parts: Values) -> Values:
    """Without the parts, and the options of a reading, for which nothing was chosen."""
    return {key: _said(each) if key == "reading" else each for key, each in parts.items() if each is not None}
