"""Perceptual error adaptation: Eqs. 1 to 4 of Zhang, Wang, Zhang, Nie & Wei 2024.

The hand is felt to be at a precision-weighted mean of the cursor, the hand itself and the target. A cursor that is
further off is seen less sharply, so learning stops growing with the error.
"""

from reachlab.models.learners.equations.learner import learner_from
from reachlab.models.learners.learner import Signal
from reachlab.models.parameters import Parameter

LEARNER = learner_from(
    """prediction = state
sight = seen / (seen_sd + seen_slope*abs(error))^2
precision = sight + 1/felt_sd^2 + 1/predicted_sd^2
felt = (sight*error - state/felt_sd^2) / precision
gain = rate * sight / precision
state <- retention*state + rate*felt""",
    (
        Parameter("retention", "A", "Share of the state kept per step", 0.974, usual=(0.8, 1)),
        Parameter("rate", "B", "Share of the felt error that is learned", 0.208),
        Parameter("felt_sd", "σp", "SD of the hand's felt direction", 11.119, 0.01, 1000, "°", "log", (1, 50)),
        Parameter("seen_sd", "a", "SD of a cursor that is on the target", 1.853, 0.01, 1000, "°", "log", (0.2, 20)),
        Parameter("seen_slope", "b", "Share of the error that adds to the cursor's SD", 0.309, 0, 10, usual=(0, 1)),
        # Scaling the four terms together changes nothing, so a fit holds this one.
        Parameter(
            "predicted_sd", "σu", "SD of the expectation that the hand goes to the target", 5.048, 0.01, 1000, "°",
            "log", (1, 50), fitted=False,
        ),
    ),
    name="pea",
    title="Perceptual error",
    summary="Learns from where the hand is felt to be; large errors are seen less sharply, so adaptation saturates.",
    source="Zhang, Wang, Zhang, Nie & Wei 2024, eLife 94608",
    family="Implicit adaptation and its limits",
    theory_of="seen angles",
    step_unit="a cycle of 4 targets",
    signals=(
        Signal("state", "state", "state"),
        Signal("felt", "felt error", "state"),
        Signal("gain", "rate", "gain"),
    ),
    axes={"state": "state x (°)", "gain": "share learned"},
)  # fmt: skip
