"""The roles that a column can have, and what the names of columns and phases suggest."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile

ROLES = {
    "hand": "Hand angle in degrees, opposite in sign to the rotation",
    "adaptation": "What was measured outside a rotation, such as an adaptation index",
    "participant": "Whose reach the row is",
    "group": "The participant's group",
    "trial": "The trial's number",
    "block": "The block, where trial numbers start again in each",
    "rotation": "The cursor's rotation in degrees; missing means a clamp at 0°",
    "perturbation": "The field, or any perturbation other than a rotation",
    "rotated": "0, baseline or washout where the rotation was off, though its column gives its size",
    "direction": "CW or −1 where the rotation was clockwise, though it is not written so",
    "clamp": "1 where the cursor was clamped at the rotation, or else the clamp's angle",
    "clamp_size": "The clamp's angle, where another column says when it was on",
    "channel": "1 on channel trials, where the error was held at 0",
    "feedback": "0 where the cursor was hidden; or full, none, clamp, flashes",
    "hidden": "1 where the cursor was hidden",
    "flashes": "Where the cursor was flashed, in cm",
    "target": "The target's direction in degrees",
    "cue": "What the participant could sense of the context, such as a tone or a colour",
    "aim": "0 where the participant was told not to aim",
    "no_aim": "1 where the participant was told not to aim",
    "aim_report": "Where the participant said that they aimed, in degrees from the target",
    "probe": "A reach without a cursor and without aiming, made beside each trial",
    "effector": "wrist or arm",
    "day": "A change in it is a day break",
    "break": "Not 0 where a break came before the trial",
    "rest": "Minutes of rest before the trial",
    "time": "When the trial began, in seconds",
    "interval": "The seconds from the trial's start to that of the next",
    "excluded": "1, x or any other mark where the reach is to be left out",
    "valid": "0 where the reach is to be left out",
    "reach": "The name of a single reach in the study",
    "endpoint": "Where that reach ended, in cm",
    "ignore": "Kept with the data, but no part of the schedule",
}
GENERAL_ROLES = {"hand": "adaptation", "rotation": "perturbation"}
"""What two roles are called outside a rotation. Either name may be given."""
SHARED_ROLES = ("hand", "feedback", "excluded", "valid", "ignore")
"""Several columns can have one of these."""

_NUMBERED = "(s|id|idx|index|n|no|nr|num|number|code|name|label|count)?"
_SIZED = "(angle|ang|size|magnitude|mag|amount|value|val|theta|offset)"
_CURSOR = "(cursor|feedback|fb|vision|visualfeedback|visfb|vf|cursorfeedback|cursorfb|curseur|rückmeldung)"
_NAMES = {
    "hand": "hand|(hand|reach|reaching)(angle|ang|theta|dev|deviation|direction|dir|winkel|hoek)s?",
    "participant": f"(participante?|subject|subj|sub|sbj|person|pp|vp|proband|versuchsperson|sujet|sujeto|proefpersoon)"
    f"{_NUMBERED}|sn|id|pid|sid",
    "group": f"(groupe?|grp|gruppe|grupo|groep){_NUMBERED}",
    "trial": f"(trial|durchgang|essai|ensayo){_NUMBERED}|tn|step",
    "block": f"(block|blk){_NUMBERED}|bn",
    "rotation": f"(cursor|visuomotor)?(rotation|rot|distortion|perturbation|perturb|pert)s?{_SIZED}?|ri|schedule|vmr"
    "|drehung|rotatie|rotaci[oó]n|(force)?field",
    "direction": "(rotation|rot|perturbation|pert|clamp)(direction|dir|sign)|direction|dir",
    "clamp": "(is)?(error)?clamp(ed|i|on|flag|trials?|edfb|edfeedback|fb)?",
    "clamp_size": f"(error)?clamp({_SIZED}|rotation|rot)",
    "channel": "(is)?channel(trials?|on|flag)?",
    "feedback": f"(show|has|is)?{_CURSOR}(type|vis|visible|visibility|shown|show|on|flag)?|fbi|visible",
    "hidden": f"(is)?(no|hide){_CURSOR}|{_CURSOR}(hidden|off)",
    "flashes": "flashes",
    "target": "(aiming)?(target|tgt|targ|tar)s?(angle|ang|theta|direction|dir|location|loc|position|pos)?|ti"
    "|ziel(winkel)?|cible",
    "cue": "(context|contextual)?cue(id|type)?|context|cstone|tone",
    "aim": "aim|aiming",
    "no_aim": "noaim(ing)?|dontaim|nostrategy",
    "aim_report": "(aim|aiming)(report|reported|angle|theta|deviation|dev|direction|dir)s?|reportedaim|explicitreport",
    "effector": "effector|limb",
    "day": f"day{_NUMBERED}",
    "break": "(is|set|after)?breaks?(before|trial)?",
    "rest": "restminutes",
    "time": "(trial)?(starttime|onset|onsettime|timestamp)(s|sec|ms)?|trialstart|times",
    "interval": "interval(s|sec|ms)?",
    "reach": "reach",
    "endpoint": "endpoint",
    "ignore": "cycle|phase|epoch|session|condition|time|rt|mt|index|x|n|mean|average|avg|median|sd|std|se|sem|total"
    "|simulated",
}
_ROLE = re.compile("|".join(f"(?P<{role}>{names})" for role, names in _NAMES.items()))

_WORDS = {
    "summary": "mean|average|avg|median|sd|std|stdev|se|sem|ci",
    "angle": "angles?|ang|theta|deviations?|devs?|heading|direction|adaptation|compensation",
    "hand": "hand|reach|reaches|reaching|aiming",
    "error": "errors?|err|cursor",
    "other": "target|tgt|block|time|rt|mt|st|ms|sec|latency|duration|vel|velocity|speed|dist|distance|length|radius|"
    "extent|amplitude|pos|position|x|y|cm|mm|px|score|points|reward|hit|success|correct|age|gain",
    "stage": "blocks?|blk|phase|epoch|stage|cycle|run|set|part|bin",
    "session": "session|sess|ses|day|visit|date",
    "person": "subj.*|particip.*|person|name|code|initials|who",
    "group": "cond.*|group|grp|cohort|age|population|treatment",
    "aim": "aims?|aiming|reports?|explicit",
}
_TOPICS = {topic: re.compile(words) for topic, words in _WORDS.items()}
_PLAINLY = (
    "phase|epoch|stage|cycle|bin|block|blk|part|file|sheet|folder|repetition|rep"  # where a trial lies
    "|hit|success|correct|points?|score|reward(ed)?|rt|mt|(reaction|movement)time"  # how it turned out
)
_BESIDE = "is|this|move|trials?|in|within|of|target|tgt|total|n|no|nr|num|number|name|label|id|idx|index|count|ms|s"
_SOMETHING_ELSE = re.compile(f"({_BESIDE})*(({_PLAINLY})({_BESIDE})*)+")
_PLACE = "(hand|reach|cursor|pen|stylus|mouse|robot|target|tgt|start|home|end|final|point|pos|position|coord|mm|px|m)*"
_COORDINATE = re.compile(f"{_PLACE}[xyz]{_PLACE}")

_PRACTICE = "practi[cs]e|famil"
_BASELINE = r"base|(?<!mis)align|verid|^(bl|pre).?(test|\d)?$"
_PERTURBED = "adapt|rot|train|pert"
_WASHOUT = r"wash|de-?adapt|^wo.?(test|\d)?$"
_UNPERTURBED = rf"{_PRACTICE}|{_BASELINE}|{_WASHOUT}|null|no.?(rot|pert)|unrot|^post.?(test|\d)?$"
_PHASES = (
    _PRACTICE,
    f"{_BASELINE}|early",
    f"{_PERTURBED}|learn|clamp|expos",
    "counter|revers",
    "after|post|late$",
    _WASHOUT,
    "re-?(learn|adapt)|saving",
)
"""How the names of an experiment's phases begin, in their usual order."""

_UNITS = (
    {"ms|msecs?|milliseconds?": 0.001, "s|secs?|seconds?": 1.0, "mins?|minutes?": 60.0, "h|hours?": 3600.0},
    {"°": 1.0, "rad|radians?": math.degrees(1)},
)


@lru_cache(maxsize=16_384)
def role_by_name(name: str) -> str | None:
    """The role that a column of this name usually has, or None if the name is unknown."""
    found = _ROLE.fullmatch(bare(name))
    return found.lastgroup if found else None


@lru_cache(maxsize=16_384)
def bare(name: str) -> str:
    """A name without its case, punctuation, unit, or the number that set it apart from its twin."""
    letters = re.sub(r"[\W_]", "", re.sub(r"\(.*\)|\[.*\]", "", name.casefold()))
    return re.sub(r"(?<=.)(degrees|deg|radians|rad|cm)$", "", letters)


def unit_factor(name: str, unit: str) -> float:
    """What takes a column into `unit` from the one that its name ends in: 0.001 for "ITI (ms)" and "s". Or else 1."""
    last = "".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)[-1:]).lower()
    for sizes in _UNITS:
        stated, wanted = (
            next((size for words, size in sizes.items() if re.fullmatch(words, each)), None) for each in (last, unit)
        )
        if stated and wanted:
            return stated / wanted
    return 1.0


def mentions(name: str, *topics: str) -> bool:
    """Whether a word of the name, such as RT in "meanRT_ms", is about one of the topics."""
    return not _topics_of(name).isdisjoint(topics)


@lru_cache(maxsize=16_384)
def _topics_of(name: str) -> frozenset[str]:
    words = [] if re.fullmatch(r"[A-Za-z]\W?\d+", name) else _words_of(name)  # Y01 is a participant, not a position
    return frozenset(topic for topic, known in _TOPICS.items() if any(map(known.fullmatch, words)))


def _words_of(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]


def says_something_else(name: str) -> bool:
    """Whether a name plainly says that its column is no part of the schedule, as "phase", "cycle" and "hit" do."""
    words = "".join(_words_of(re.sub(r"\(.*\)|\[.*\]", "", name)))
    return bool(_SOMETHING_ELSE.fullmatch(words))


def are_numbered_afresh(names: Sequence[str]) -> bool:
    """Whether participants' names are plain numbers, such as P1 and P2, which each group may have for itself."""
    return all(re.fullmatch(r"\D*\d{1,3}", name) for name in names)


def in_running_order(phases: Sequence[str]) -> list[str] | None:
    """Names such as baseline, adaptation and washout in their usual order. None if one of them is not known."""
    places = {name: at for name in phases for at, start in enumerate(_PHASES) if re.match(start, name, re.IGNORECASE)}
    return sorted(phases, key=places.__getitem__) if len(set(places.values())) == len(phases) else None


def is_perturbed(phase: str) -> bool:
    """Whether a name, such as "isTraining", speaks of the phase that has the rotation."""
    return bool(re.search(_PERTURBED, phase, re.IGNORECASE))


def is_unperturbed(phase: str) -> bool:
    """Whether a name, such as "Baseline 2", is that of a phase without a rotation."""
    return bool(re.search(_UNPERTURBED, phase, re.IGNORECASE))


def coordinates_among(names: Sequence[str]) -> list[str]:
    """The names of positions, such as hand_x and hand_y. An x alone is none, since R numbers rows under it."""
    found = [name for name in names if _COORDINATE.fullmatch(bare(name))]
    return found if len(found) > 1 else []


def shared_start(names: Sequence[str]) -> str:
    """The letters with which all the names begin."""
    return "".join(letters[0] for letters in takewhile(lambda each: len(set(each)) == 1, zip(*names, strict=False)))


def hand_rank(name: str) -> int:
    """How well a name suits hand angles: 4 for "hand_angle", 3 for "hand_theta_maxv", 2 for "angle", 1 for "error"."""
    if role_by_name(name) == "hand":
        return 4
    if mentions(name, "summary") or (mentions(name, "other") and not mentions(name, "angle")):
        return 0
    if mentions(name, "error"):
        return 1
    if mentions(name, "angle") and mentions(name, "hand"):
        return 3
    return 2 if mentions(name, "angle", "hand") and not mentions(name, "other") else 0
