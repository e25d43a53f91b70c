"""An implicit and an explicit state that learn from one error: Eqs. 1 to 8 of Albert et al. 2022.

That the explicit state is left out and only decays where people are told not to aim is ours.
"""

from reachlab.models.learners.equations.learner import learner_from
from reachlab.models.learners.learner import Signal
from reachlab.models.parameters import Parameter

LEARNER = learner_from(
    """global explicit
prediction = implicit + aim*explicit
gain_implicit = implicit_rate*seen
gain_explicit = explicit_rate*seen*aim
drive = error + independent*(1 - clamped)*aim*explicit
implicit <- implicit_retention*implicit + gain_implicit*drive
explicit <- explicit_retention*explicit + gain_explicit*error""",
    (
        Parameter("implicit_retention", "Ai", "Share of the implicit state kept per step", 0.9829, usual=(0.9, 1)),
        Parameter("implicit_rate", "Bi", "Share of the error that the implicit state learns", 0.0629, usual=(0, 0.5)),
        Parameter("explicit_retention", "Ae", "Share of the aim kept per step", 0.9278, usual=(0.5, 1)),
        Parameter("explicit_rate", "Be", "Share of the error that the aim learns", 0.0632, usual=(0, 0.7)),
        Parameter(
            "independent", "", "Let the implicit state learn from the error that aiming hides", False,
            scale="switch", fitted=False,
        ),
    ),
    name="competition",
    title="Implicit and explicit",
    summary="An aim and an implicit state compete for one error, so more aiming leaves less implicit learning.",
    source="Albert et al. 2022, eLife 65361",
    family="Implicit adaptation and its limits",
    aim_report="explicit",
    signals=(
        Signal("implicit", "implicit", "state"),
        Signal("explicit", "explicit", "state"),
        Signal("net", "in the reach", "state", total=True, field="prediction"),
        Signal("gain_implicit", "implicit", "gain"),
        Signal("gain_explicit", "explicit", "gain"),
    ),
    axes={"state": "state x (°)", "gain": "rate B"},
)  # fmt: skip
