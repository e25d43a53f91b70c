"""The declaration of a learner: how it starts, what it predicts and how it updates."""

from collections import namedtuple
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from numbers import Real
from typing import Any, Literal, NamedTuple

import numpy as np

from reachlab.models.errors import InputError, quoted
from reachlab.models.fields import Array, Records
from reachlab.models.learners.common import DAY_STEPS, FIXED_RATE_NOISE, SCHEDULE, SHARED, is_among
from reachlab.models.learners.explanation import Explanation, error_line
from reachlab.models.paradigms import ROTATION, Paradigm
from reachlab.models.parameters import Parameter, Values, find

OWN_FAMILY = "Your own"
RUNAWAY = 1e12
"""A learner whose error is larger stays where it is, which keeps its numbers finite for a fit or a sweep."""


class Trial(NamedTuple):
    """What a learner can know of a step. It never knows the rotation. Its `inputs` follow these, by name."""

    error: float
    """In the study's unit: 0 without feedback, and NaN while the prediction is being made."""
    seen: float
    """1 if there is feedback, and 0 if not."""
    variance: float
    """v, what brief feedback adds to the error's variance: 0 under full feedback, and infinite under none."""
    clamped: float
    aim: float
    """0 where people are told not to aim, and otherwise 1."""
    arm: float
    """1 for the whole arm, and 0 for the wrist alone."""
    cue: float
    target: float


Sampler = Callable[[Records, Records, Array, np.random.Generator, Array], None]
"""kernel(steps, runs, out, random, halt) makes one run of the one record in `runs`, and fills out[:, 0, step] with the
error, the prediction and the signals. It gives up once another thread sets halt[0]."""


@dataclass(frozen=True)
class Signal:
    name: str
    """Its column in the CSV, and its key in a result."""
    label: str
    """Its name in a legend. Signals with one label are hidden together."""
    panel: Literal["state", "gain", "posterior", "uncertainty"] | None
    """None keeps it out of the plots, but not out of the CSV."""
    total: bool = False
    """Whether it is a sum of others in its panel."""
    occasional: bool = False
    """Whether it is left out of an outcome in which it never applies, being NaN or 0 throughout."""
    field: str = ""
    """The field of the report, or else of the state, that holds it, where that is not its name."""


@dataclass(frozen=True)
class Pooling:
    """Signals that mean the same only in runs of one kind. Their mean is over the commonest kind, step by step."""

    signals: tuple[str, ...]
    kind: str
    """The signal that tells the kinds apart: one of a few whole numbers."""
    share: str
    """The signal that weighs each run. In the mean, it is the share of all the weight that was kept."""


class MotorNoise(NamedTuple):
    """The parameters whose product is the SD, in degrees, of the hand around a sampling learner's prediction."""

    sd: str
    unit: str | None = None

    def degrees(self, values: Mapping[str, float]) -> float:
        return values[self.sd] * (values[self.unit] if self.unit else 1)


_AXES = {"state": "state (°)", "gain": "gain", "posterior": "probability", "uncertainty": "variance (deg²)"}


@dataclass(frozen=True, eq=False)
class Learner:
    """A model of learning. A state is a NamedTuple of numbers or arrays, and `p` has each parameter by name."""

    name: str
    parameters: tuple[Parameter, ...] = ()
    """The learner's own. Those that the engine needs, such as `width`, are added."""
    start: Callable[..., Any] | None = None
    """start(p) gives the state before the first step."""
    predict: Callable[..., float] | None = None
    """predict(state, trial, p) gives the rotation that it expects, in degrees."""
    update: Callable[..., Any] | None = None
    """update(state, trial, p) gives the next state, with or without feedback."""
    report: Callable[..., Any] | None = None
    """report(state, trial, p) gives a NamedTuple of further signals, such as a gain."""
    rest: Callable[..., Any] | None = None
    """rest(state, steps, days, p) gives the state after a break. Without it, a break is updates without feedback."""
    decays: bool = False
    """Whether an update without feedback only multiplies each state by a constant, so that a break takes one."""
    weighs_flashes: bool = False
    """Whether it uses `trial.variance` itself. Otherwise the engine applies a share of its update."""
    global_states: tuple[str, ...] = ()
    """The states that are the same for all directions, such as an aim."""
    aim_report: str = "aim_report"
    """The signal that is the aim which it would report. If it has no such signal, it reports a constant."""
    inputs: tuple[str, ...] = ()
    """What else it reads of a trial: `dt`, the seconds until the next, and conditions of the user's own by name."""

    title: str = ""
    summary: str = ""
    source: str = "the user's own"
    family: str = OWN_FAMILY
    """Its heading in the list of learners."""
    step_unit: str = "one trial"
    """What one step was in the work that the defaults come from."""
    caveat: str = ""
    """Known faults, shown wherever it is offered."""
    theory_of: str = ""
    """What it is about, where only a rotation study has that. Other paradigms say so wherever it is offered."""
    signals: tuple[Signal, ...] = ()
    """By default, each number in the state and in the report."""
    axes: Mapping[str, str] = field(default_factory=dict)
    """The axis label of each panel that it fills, with the unit."""
    explain: Callable[[Mapping[str, Any]], Explanation] = lambda at: [error_line(at, "prediction")]
    """The update of one step, from that step's schedule, signals and the parameters, all by name."""
    notes: Callable[[Mapping[str, Array]], Mapping[str, str]] | None = None
    """From its outputs, a few words for each panel that needs them."""
    main: tuple[str, ...] = ()
    """The parameters whose sliders show first. By default they are the first four."""
    parameter_sets: Mapping[str, Values] = field(default_factory=dict)
    """Published sets of values, each as its departures from the defaults."""
    derive: Callable[[Records], None] | None = None
    """Fills in, in place, the parameters that are `overridden_by` another."""
    equations: Callable[[Values], str] | None = None
    """The same rule as typed equations, given its parameters, where it can be written so."""
    verify: Callable[[Mapping[str, Array]], None] | None = None
    """Raises an InputError if these outputs are not fit to be shown."""

    samples: bool = False
    """Whether it draws random numbers. It then has a `kernel`, and its result is the mean of `runs` runs."""
    kernel: Sampler | None = None
    pooling: Pooling | None = None
    motor_noise: MotorNoise | None = None
    """For a fit of a learner that samples. Without it, the fit estimates the noise from what is left over."""
    lighter: Mapping[str, float] = field(default_factory=dict)
    """Upper limits on parameters that make runs slow, for the rough first stage of such a fit."""

    in_degrees: "Learner | None" = None
    """The learner as it was declared, where this is its form in another paradigm."""

    def __post_init__(self) -> None:
        if not (self.kernel if self.samples else self.start and self.predict and self.update):
            needs = "a kernel" if self.samples else "the functions start, predict and update"
            raise InputError(f"the learner {self.name} needs {needs}; see docs/adding-a-learner.md")
        own = vars(self)
        own["title"] = self.title or self.name
        own["parameters"] = (*self.parameters, *self._shared_parameters())
        own["signals"] = self.signals or self._default_signals()
        panels = dict.fromkeys(signal.panel for signal in self.signals if signal.panel)
        own["axes"] = {panel: self.axes.get(panel, _AXES[panel]) for panel in panels}

    def within(self, paradigm: Paradigm) -> "Learner":
        """The same learner with its defaults, ranges and axes in a paradigm's unit."""
        declared = self.in_degrees or self
        return declared if paradigm == ROTATION else _within(declared, paradigm)

    @cached_property
    def offered(self) -> tuple[Parameter, ...]:
        """The parameters that apply in its paradigm."""
        return tuple(each for each in self.parameters if not (self.in_degrees and each.rotation_only))

    @cached_property
    def input_fields(self) -> tuple[str, ...]:
        """The field of a trial that holds each input. Those of equations are numbered, since any name will do."""
        if not self.by_a_user:
            return tuple(f"input_{index}" for index in range(len(self.inputs)))
        for name in self.inputs:
            if (
                not name.isidentifier()
                or name[0] == "_"
                or is_among(name, " ".join([SCHEDULE, *Trial._fields, "interval"]))
            ):
                raise InputError(
                    f"{self.name}: {quoted(name)} cannot be an input; give dt, or a name such as target_jump"
                )
        return self.inputs

    @cached_property
    def trial_class(self) -> Any:
        return namedtuple("Trial", Trial._fields + self.input_fields) if self.inputs else Trial

    def trial(self, usual: Trial, inputs: Iterable[float] = ()) -> Any:
        """A trial as this learner takes it. Its inputs are 0 unless they are given."""
        return self.trial_class(*usual, *(tuple(inputs) or np.zeros(len(self.inputs))))

    @cached_property
    def record(self) -> np.dtype[np.void]:
        """One run's parameters, as the engine takes them."""
        return np.dtype([(parameter.name, float) for parameter in self.parameters])

    @cached_property
    def defaults(self) -> tuple[float, ...]:
        """In the order of a record, where off is NaN."""
        return tuple(np.nan if each.default is None else float(each.default) for each in self.parameters)

    @cached_property
    def outputs(self) -> tuple[str, ...]:
        return ("error", "prediction", *(signal.name for signal in self.signals))

    @cached_property
    def named(self) -> Any:
        """The class of `p`, where the learner runs uncompiled."""
        return namedtuple("Parameters", self.record.names or (), rename=True)

    @cached_property
    def example(self) -> tuple[Any, Any]:
        """A state and a report (empty if it makes none), from which the engine learns their fields."""
        assert self.start
        p = self.named(*np.array(self.defaults))
        with np.errstate(all="ignore"):
            state = self.start(p)
            report = self.report(state, self.trial(Trial(*np.ones(len(Trial._fields)))), p) if self.report else None
        for function, values in {"start": state, **({"report": report} if self.report else {})}.items():
            if not hasattr(values, "_fields"):
                raise InputError(f"{self.name}: {function} must return a NamedTuple, so that each value has a name")
            for name, value in values._asdict().items():
                if not isinstance(value, Real | np.bool_ | np.ndarray):
                    kind = type(value).__name__
                    raise InputError(f"{self.name}: {function} gives {name} as a {kind}; use a number or a NumPy array")
        return state, report

    @cached_property
    def by_a_user(self) -> bool:
        """Whether its functions are a user's Python, and neither built in nor written from equations."""
        return not getattr(self.update, "__module__", "").startswith("reachlab.")

    def _shared_parameters(self) -> list[Parameter]:
        if self.samples:
            return []
        unused = {DAY_STEPS: self.rest, FIXED_RATE_NOISE: self.weighs_flashes}
        declared = {parameter.name for parameter in self.parameters}
        return [each for each in SHARED if each.name not in declared and not unused.get(each)]

    def _default_signals(self) -> tuple[Signal, ...]:
        if self.samples:
            return ()
        state, report = self.example
        panels: dict[str, Any] = {name: "state" for name, value in state._asdict().items() if np.ndim(value) == 0}
        panels |= {name: panel_of(name) for name in getattr(report, "_fields", ())}
        taken = f"error prediction group model target cue aim {SCHEDULE}"
        return tuple(
            Signal(f"own_{name}" if is_among(name, taken) else name, name, panel, field=name)
            for name, panel in panels.items()
        )


@lru_cache(maxsize=256)
def _within(learner: Learner, paradigm: Paradigm) -> Learner:
    parameters = tuple(parameter.within(paradigm) for parameter in learner.parameters)

    def moved(name: str, value: Any) -> Any:
        return find(learner.parameters, name).moved_to(find(parameters, name), value, paradigm.scale)

    remark = learner.theory_of and f"A theory of {learner.theory_of}; here its values are only rescaled from degrees."
    return replace(
        learner,
        caveat=f"{remark} {learner.caveat}".strip(),
        parameters=parameters,
        axes={panel: paradigm.reworded(label) for panel, label in learner.axes.items()},
        parameter_sets={
            title: {name: moved(name, value) for name, value in values.items()}
            for title, values in learner.parameter_sets.items()
        },
        derive=learner.derive and partial(_derive_within, learner, paradigm.scale),
        in_degrees=learner,
    )


def _derive_within(learner: Learner, scale: float, runs: Records) -> None:
    """Derives values as the learner does in degrees, and puts them back in the other unit."""
    assert learner.derive
    factors = {each.name: scale ** (each.power or 0) for each in learner.parameters}
    in_degrees = runs.copy()
    for name, factor in factors.items():
        in_degrees[name] /= factor
    learner.derive(in_degrees)
    for parameter in learner.parameters:
        if parameter.overridden_by:
            given = ~np.isnan(runs[parameter.overridden_by])
            runs[parameter.name][given] = in_degrees[parameter.name][given] * factors[parameter.name]


def panel_of(quantity: str) -> Literal["gain"] | None:
    """A quantity whose name begins with "gain" is plotted. The others are only in the table."""
    return "gain" if quantity.startswith("gain") else None
