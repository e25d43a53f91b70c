"""What happens on one step, in plain words."""

from reachlab.models.numerals import significant
from reachlab.models.trials.outcome import Outcome


def step_in_words(outcome: Outcome, step: int) -> str:
    """What is done to the reach, what the learner expects and sees, and what it expects next."""
    schedule, paradigm = outcome.schedule, outcome.schedule.paradigm
    now, feedback = schedule.steps[step], schedule.sights[schedule.sight_of_step[step]].feedback
    expected, error = float(outcome["prediction"][step]), float(outcome["error"][step])

    def sized(value: float) -> str:
        return ("+" if value > 0 and round(value, paradigm.digits()) else "") + paradigm.amount(value)

    if now["clamped"]:
        shown = (
            "The channel allows no error" if feedback == "channel" else f"The clamp shows an error of {sized(error)}"
        )
        parts = [f"The learner expects {sized(expected)}. {shown}, whatever it does."]
    else:
        word = paradigm.perturbation
        given = f"The {word} is {paradigm.signed(now['rotation'])}" if now["rotation"] else f"There is no {word}"
        parts = [f"{given} and the learner expects {sized(expected)},"]
        miss = f"{'the cursor' if paradigm.is_rotation else 'it'} misses by {paradigm.amount(abs(error))}"
        parts.append(
            f"but with no feedback it cannot see that {miss}." if now["blur"] == float("inf") else f"so {miss}."
        )
        if feedback == "flashes" and now["blur"] < float("inf"):
            places = " and ".join(map(significant, schedule.sights[schedule.sight_of_step[step]].flashes_cm[:3]))
            parts.append(f"It only glimpses that, at {places} cm.")
    if step + 1 < len(schedule) and schedule.block_of_step[step + 1] == schedule.block_of_step[step]:
        parts.append(f"On the next step it expects {sized(float(outcome['prediction'][step + 1]))}.")
    return " ".join(parts)
