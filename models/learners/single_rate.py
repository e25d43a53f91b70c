"""One state that learns a share of each error and forgets a share of itself.

It is the single-state model of Smith, Ghazizadeh & Shadmehr 2006.
"""

from reachlab.models.learners.equations.learner import learner_from
from reachlab.models.learners.learner import Signal
from reachlab.models.parameters import Parameter

LEARNER = learner_from(
    """prediction = state
gain = rate*seen
state <- retention*state + gain*error""",
    (
        Parameter("retention", "A", "Share of the state kept from one step to the next", 0.98, usual=(0.8, 1)),
        Parameter("rate", "B", "Share of the error that is learned", 0.1),
    ),
    name="single_rate",
    title="Single rate",
    summary="One memory for every effector, which learns and forgets at fixed rates.",
    source="The single-state model of Smith, Ghazizadeh & Shadmehr 2006, PLoS Biology 4:e179",
    family="Time course of learning",
    signals=(Signal("state", "state", "state"), Signal("gain", "rate", "gain")),
    axes={"state": "state x (°)", "gain": "rate B"},
)
