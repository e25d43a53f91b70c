"""Bringing what version 0.1 left in a browser to today's shape, once, as it is opened.

That version kept the pages' values in two dicts: `private`, which was undone, and `looking`, which was not.
"""

from typing import Any

from reachlab.components.runtime.states import KeptByScenes, States, Upload, with_entry
from reachlab.models.study import files
from reachlab.models.study.edits.places import put
from reachlab.models.study.study import Study

Json = dict[str, Any]

_FITTED = {"models": ["two_rate", "single_rate", "kalman"], "method": {}}
"""What was fitted where the settings said nothing."""
_IN_VIEW = ("previewing", "focus", "paused", "resample_slow")
"""Those of Fit's choices that are no part of an analysis."""


def upgraded(saved: Json) -> Json:
    """An autosave, a step of its history, or the work that a talk has set aside."""
    if "states" in saved:
        return saved
    study = _with_plan_moved(files.read(saved["study"].encode()), saved.get("private", {}).get("fit-choices", {}))
    if fitted := saved.get("looking", {}).get("contrast-fit"):
        study = put(study, ("view", "papers", "fitted"), fitted)
    export = study.view.export.model_dump(mode="json", exclude_defaults=True, exclude={"figure"})
    new = {"study": study.model_dump_json(), "states": _states(saved, export)}
    if saved.get("own"):
        new["own"] = upgraded(saved["own"])
    return {key: value for key, value in saved.items() if key not in ("private", "looking")} | new


def _with_plan_moved(study: Study, choices: Json) -> Study:
    """Planning and the published contrasts were modes of the Fit page. The page that has what was in view opens."""
    if "effort" not in choices:
        return study
    study = put(study, ("view", "plan", "repeats"), choices["effort"]["repeats"])
    mode = choices.get("mode") if study.view.page == "fit" else None
    if mode == "contrasts":
        return put(put(study, ("view", "page"), "papers"), ("view", "papers", "section"), "claims")
    return put(study, ("view", "page"), "plan") if mode == "plan" else study


def _states(saved: Json, export: Json | None = None) -> States:
    """Of a session, or of what a scene kept. Fit's figures were exported with the study's choices, `export`."""
    private, looking = saved.get("private", {}), saved.get("looking", {})
    upload, choices = dict(private.get("fit", {})), private.get("fit-choices", {})
    analysis = _said({key: upload.pop(key, None) for key in ("reading", "schedule", "windows")})
    analysis |= {"export": export} if export and analysis else {}
    if choices.keys() & {"models", "settings", "method"}:
        chosen = {key: choices.get(key, usual) for key, usual in _FITTED.items()}
        analysis["fit"] = chosen | {"parameters": choices.get("settings", {}), "method": _method(chosen["method"])}
    earlier = [
        {"name": each["name"], "layout": layout, "analysis": _said(each | {"name": None})}
        for layout, each in private.get("fit-answers", [])
    ]
    in_view = {key: choices.get(key) for key in _IN_VIEW} | looking.get("fit", {}) | {"key": upload.get("key")}
    if (views := looking.get("fit-data", {})).get("key") == upload.get("key"):
        in_view |= views
    scenes = {key: _states(each) for key, each in private.get("scenes", {}).items()}
    unlike_the_screen = {key: looking.get(f"export-{key}", (None, {})) for key in ("groups", "panels")}
    ticks = {key: own for key, (work, own) in unlike_the_screen.items() if own and work == saved["work"]}

    def named(key: str, *names: str) -> Json:
        return dict(zip(names, looking.get(key) or (), strict=False))

    entries: dict[tuple[str, ...], Json] = {
        Upload.stored_at: upload,
        KeptByScenes.stored_at: {"states": scenes},
        ("data", "fit", "analysis"): {"analysis": analysis, "unticked": choices.get("unticked")},
        ("data", "fit", "earlier analyses"): {"latest_first": earlier},
        ("tab", "fit", "in view"): in_view,
        ("study", "plan", "pilot"): {"unused": private.get("plan-without-data")},
        ("study", "plan", "search"): private.get("plan-design", {}),
        ("tab", "plan", "in view"): {key: looking.get(f"plan-{key}") for key in ("tab", "paused", "recovery")},
        ("tab", "plan", "search under way"): {"run": looking.get("plan-design-search")}
        | named("plan-design-problem", "failed_on", "problem"),
        ("study", "", "drafts"): {"by_label": private.get("equations")},
        ("tab", "", "match"): named("match", "model", "target", "of_models", "of_lanes"),
        ("tab", "", "cautions"): {"number": looking.get("caution"), "dismissed": looking.get("dismissed")},
        ("tab", "", "baselines"): {"guessed": looking.get("baselines")},
        ("tab", "", "table rows"): named("table", "table", "first"),
        ("tab", "", "export ticks"): {"work": ticks and saved["work"], **ticks},
    }
    states = with_entry({}, ("tab", "", "schedule options"), _said(looking.get("schedule", {})))
    for path, fields in entries.items():
        states = with_entry(states, path, {key: value for key, value in fields.items() if value})
    return states


def _method(stored: Json) -> Json:
    """Fits of the mean were drawn, with 200 resamples unless told otherwise. Other resampling was a choice."""
    resampling = {key: stored.get(key, usual) for key, usual in (("bootstrap", 200), ("folds", None))}
    if resampling == {"bootstrap": 200, "folds": None}:
        return {key: value for key, value in stored.items() if key not in resampling}
    return stored | {"method": "mean"}


def _said(parts: Json) -> Json:
    """Without the parts, and the options of a reading, for which nothing was chosen."""
    return {key: _said(each) if key == "reading" else each for key, each in parts.items() if each is not None}
