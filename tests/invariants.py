"""What holds of every gesture, for the random sessions.

1. It changes only the values that it or its notice names.
2. Nothing that a user typed is lost without a notice.
"""

import json
import re

from reachlab.components.runtime.session import parsed

WHOLE = {"restore", "resume", "use_parameter_set", "split_steps", "repeat_items"}
"""Gestures that name a whole state or a new item, which other tests check."""
FEEDBACK = "feedback clamp flashes at_cm"
NAMED = {
    "flip_item": "rotation rotation_to clamp mirror",
    "resize_item": "steps times",
    "set_passes": "steps",
    "set_feedback": FEEDBACK,
    "set_cell": FEEDBACK,
    "add_flash": FEEDBACK,
    "remove_flash": FEEDBACK,
    "set_random": "seed mirror",
    "draw_again": "seed",
    "shuffle_repeat": "shuffle seed",
    "set_probes": "probe_every probe",
    **dict.fromkeys(("set_targets", "arrange_targets", "toggle_target"), "targets shuffle seed"),
    **dict.fromkeys(("add_condition", "set_condition"), "conditions"),
    "rename_group": "name",
    "relabel_learner": "label",
    "type_equations": "equations",
}
"""The fields that a gesture's own name stands for. Its arguments name the others."""


def values_in(stored):
    """Each value of the experiment, by whose it is and its field. Items go by their ids, so a move changes nothing."""
    study, found = parsed(stored["study"]), {}

    def add(owners, fields, path=()):
        for key, value in fields.items():
            if key == "sequence":
                for index, inner in enumerate(value):
                    add(owners, vars(inner), (*path, index, inner.kind))
            elif key != "kind":
                found[owners, path, key] = value

    add(("study",), {"seed": study.seed, "trials_per_step": study.trials_per_step, **study.observer})
    for model in study.models:
        add((model.label,), {"equations": model.equations, **model.parameters}, (model.name,))
        add((model.label,), model.ranges, ("ranges",))
    for group, (own, *items) in zip(study.groups, stored["ids"], strict=True):
        add((own,), {"name": group.name})
        for label, values in group.parameters.items():
            add((label, own), values)
        for name, item in zip(items, group.sequence, strict=True):
            add((name,), vars(item), (item.kind,))
    return found


def _words(value):
    return set(re.findall(r"\w+", json.dumps(value)))


def _targets(gesture, stored):
    """Whose values the gesture is about: those that it names, or else the selection."""
    named = {gesture.get(key) for key in ("item", "group", "model", "replacing")} - {None}
    if "group" in gesture and "model" not in gesture:
        named |= {name for row in stored["ids"] if row[0] == gesture["group"] for name in row}
    if not named or gesture.get("item") in stored["selection"]:
        named |= set(stored["selection"])
    return named | ({"study"} if "place" in gesture else set())


def check_changes(gesture, before, after, reply):
    old, new = values_in(before), values_in(after)
    told, targets = reply.get("notice", ""), _targets(gesture, before)
    named = _words(gesture) | set(NAMED.get(gesture["do"], "").split())
    named -= _words(gesture["value"]) if gesture["do"] == "type_equations" else set()
    for key in old.keys() & new.keys() if gesture["do"] not in WHOLE and before["work"] == after["work"] else ():
        owners, _, field = key
        if old[key] != new[key]:
            by_gesture = field in named and set(owners) <= targets
            by_notice = field.replace("_", " ") in told or told.startswith("Removed") or "block at 0°" in told
            assert by_gesture or by_notice, f"{gesture} changed {key} from {old[key]} to {new[key]}"


def _all_held(stored):
    study = parsed(stored["study"])
    held = (study.model_dump_json(exclude={"view"}), study.view.model_dump_json(include={"pinned"}))
    return json.dumps([*held, stored["states"], stored["own"]])


def check_losses(gesture, before, after, reply, typed):
    """`typed` are texts that stand nowhere by chance. A gesture that gives a field a value may replace the old one."""
    if "notice" in reply or gesture["do"] in ("restore", "resume"):
        return
    was, now = _all_held(before), _all_held(after)
    named = _words({key: each for key, each in gesture.items() if key != "do"})
    named |= set(NAMED.get(gesture["do"], "").split()[:1]) if gesture["do"] != "set_feedback" else set()
    for text in (text for text in typed if text in was and text not in now):
        fields = {field for (_, _, field), value in values_in(before).items() if text in str(value)}
        relabelled = gesture["do"] == "relabel_learner" and gesture["model"] == text
        replaced = relabelled or fields & named or (gesture["do"] == "type_equations" and not fields)
        assert replaced, f"{gesture} lost {text}, typed as {fields or 'a label, a draft or a ghost'}"


def checking(respond, typed, faults):
    """`respond`, noting in `faults` each gesture that breaks an invariant."""

    def checked(request, before):
        after, reply = respond(request, before)
        try:
            assert "a bug" not in str(reply), f"{request['gesture']} failed"
            check_changes(request["gesture"], before, after, reply)
            check_losses(request["gesture"], before, after, reply, typed)
        except AssertionError as fault:
            faults.append(str(fault))
        return after, reply

    return checked
