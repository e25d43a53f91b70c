"""The two-rate model of Smith, Ghazizadeh & Shadmehr 2006: a slow and a fast state, each x ← A·x + B·e."""

from reachlab.models.learners.equations.learner import explaining, learner_from
from reachlab.models.learners.learner import Signal
from reachlab.models.parameters import Parameter

EQUATIONS = """prediction = slow + fast
slow <- slow_retention*slow + slow_rate*error
fast <- fast_retention*fast + fast_rate*error"""

# Ours: the wrist and the arm each have a slow state. Where no step counts as the arm's, it is the paper's model.
_PER_EFFECTOR = """slow = slow_arm if {arm} else slow_wrist
prediction = slow + fast
slow_arm <- slow_retention*slow_arm + slow_rate*error*{arm}
slow_wrist <- slow_retention*slow_wrist + slow_rate*error*(1 - {arm})
fast <- fast_retention*fast + fast_rate*error"""

_PARAMETERS = (
    Parameter("slow_retention", "As", "Share of the slow state kept per step", 0.992, usual=(0.9, 1)),
    Parameter("slow_rate", "Bs", "Share of the error that the slow state learns", 0.02, usual=(0, 0.2)),
    Parameter("fast_retention", "Af", "Share of the fast state kept per step", 0.59),
    Parameter("fast_rate", "Bf", "Share of the error that the fast state learns", 0.21),
    Parameter(
        "slow_per_effector", "", "Give the wrist and the arm a slow state each; they share the fast one", False,
        scale="switch", fitted=False, rotation_only=True,
    ),
)  # fmt: skip

LEARNER = learner_from(
    _PER_EFFECTOR.format(arm="(slow_per_effector*arm)") + "\ngain_slow = slow_rate*seen\ngain_fast = fast_rate*seen",
    _PARAMETERS,
    name="two_rate",
    title="Two rates",
    summary="Adds a fast memory that soon forgets to a slow one that lasts.",
    source="Smith, Ghazizadeh & Shadmehr 2006, PLoS Biology 4:e179",
    family="Time course of learning",
    signals=(
        Signal("slow", "slow", "state"),
        Signal("fast", "fast", "state"),
        Signal("net", "slow + fast", "state", total=True, field="prediction"),
        Signal("gain_slow", "slow", "gain"),
        Signal("gain_fast", "fast", "gain"),
    ),
    equations=lambda values: _PER_EFFECTOR.format(arm="arm") if values["slow_per_effector"] else EQUATIONS,
    axes={"state": "state x (°)", "gain": "rate B"},
    explain=explaining(EQUATIONS, _PARAMETERS),
)
