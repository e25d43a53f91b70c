"""Proprioceptive re-alignment (Tsay, Kim, Haith & Ivry 2022), in the form that Zhang et al. 2024 fitted.

The cursor shifts the felt hand, up to a limit, and the learner moves until the hand feels on target. The papers print
the shift without its sign; the signed limit is ours.
"""

from reachlab.models.learners.equations.learner import learner_from
from reachlab.models.learners.learner import Signal
from reachlab.models.parameters import Parameter

LEARNER = learner_from(
    """prediction = state
pull = recalibration * (seen_weight*error + felt_weight*state)
shift = seen * clip(pull, -saturation, saturation)
state <- retention*state + rate*(shift - felt_weight*state)""",
    (
        Parameter("retention", "A", "Share of the state kept per step", 0.9987, usual=(0.9, 1)),
        Parameter("rate", "B", "Share of the felt error that is learned", 0.3774),
        Parameter("seen_weight", "wv", "Weight of the cursor in where it is seen to be", 0.4361),
        Parameter("felt_weight", "wp", "Weight of the hand in where it is felt to be", 0.1424),
        Parameter("recalibration", "η", "Share of the gap between the two by which the felt hand shifts", 0.7238),
        Parameter("saturation", "sat", "The largest shift of the felt hand", 2.0756, 0, 180, "°", usual=(0, 10)),
    ),
    name="premo",
    title="Proprioceptive re-alignment",
    summary="The cursor shifts the felt hand, up to a limit; it adapts until the hand feels on target.",
    source="Tsay, Kim, Haith & Ivry 2022, eLife 76639, as fitted by Zhang et al. 2024",
    family="Implicit adaptation and its limits",
    theory_of="seen angles",
    step_unit="a cycle of 4 targets",
    signals=(Signal("state", "state", "state"), Signal("shift", "felt shift", "state")),
    axes={"state": "state x (°)"},
)
