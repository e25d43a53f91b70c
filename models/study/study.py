"""The study: the saved file, the shared link, a preset and the page's state, all in one."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from reachlab.models.errors import InputError, explained
from reachlab.models.fields import Line, Name, number, tidied
from reachlab.models.study.experiment import Experiment
from reachlab.models.study.model import Model
from reachlab.models.study.sequence import Group
from reachlab.models.study.view import PANELS_WITH_MEASURE, View, noises_of

FORMAT = 1
MAX_SCENES = 100
_CLAIMS = (None, "krakauer-patterns", "krakauer-numbers", "krakauer-contrasts", "krakauer-fit", "vetter-claims")


class ShownExperiment(Experiment):
    """An experiment together with how it is shown."""

    view: View = Field(default_factory=View)

    @model_validator(mode="after")
    def _view_in_paradigm(self) -> Self:
        """What the view leaves out follows the paradigm, and its noises are at most three usual perturbations."""
        view, people, paradigm = self.view, self.view.explore.population, self.paradigm
        if not paradigm.is_rotation and "noise" not in people.model_fields_set:
            people = people.model_copy(update={"noise": tidied(people.noise * paradigm.scale)})
            view = view.model_copy(update={"explore": view.explore.model_copy(update={"population": people})})
        if not paradigm.is_rotation and "panels" not in view.model_fields_set:
            view = view.model_copy(update={"panels": PANELS_WITH_MEASURE})
        for place, settings in ((("explore", "population"), people), (("plan",), view.plan)):
            for key, noise in noises_of(settings).items():
                with explained("view", *place, key):
                    number(noise, 0, 3 * paradigm.size)
        vars(self)["view"] = view
        return self

    @property
    def visible_groups(self) -> list[Group]:
        return [group for group in self.groups if group.name not in self.view.hidden_groups]

    @property
    def selected_group(self) -> Group | None:
        visible = self.visible_groups
        return next((g for g in visible if g.name == self.view.group), visible[0] if visible else None)

    @property
    def selected_model(self) -> Model:
        return next((model for model in self.models if model.label == self.view.model), self.models[0])


class Scene(ShownExperiment):
    title: Name
    text: Line = ""
    """It stands under the title. With an answer, it is a question."""
    answer: Line = ""
    """It appears at the next click."""
    wide: bool = False
    """Whether the workbench's plots take the whole slide, without the readout beside them."""
    page_values: Name | None = None
    """The key under which the browser holds what else the scene shows, such as data. No file has those values."""

    @model_validator(mode="before")
    @classmethod
    def _from_scrolling(cls, given: Any) -> Any:
        """The Claims were once one long page, of which a scene kept the section that it was scrolled to."""
        if not isinstance(given, dict) or "scrolled_to" not in given:
            return given
        scene = {key: value for key, value in given.items() if key != "scrolled_to"}
        view = View.model_validate(scene.get("view", {}))
        if (view.page, view.papers.section) != ("papers", "claims"):
            return scene
        section = min(int(number(given["scrolled_to"] or 0, 0, 1_000)), len(_CLAIMS) - 1)
        export = view.export.model_copy(update={"figure": _CLAIMS[section]})
        return scene | {"view": view.model_copy(update={"export": export})}


class Study(ShownExperiment):
    """An experiment's `groups` and `models`, with how they are shown and the `scenes` of a talk. It never changes."""

    format: Literal[1] = 1
    name: Name | None = None
    scenes: Annotated[tuple[Scene, ...], Field(max_length=MAX_SCENES)] = ()

    def document(self) -> dict[str, Any]:
        """The study as plain JSON values, with every parameter spelled out."""
        head = {"format": self.format} | ({"name": self.name} if self.name else {})
        return head | self.model_dump(mode="json", exclude={"name"})


def require_study(given: object, kind: type[Experiment] = Study) -> None:
    """For the functions that users call from Python."""
    if not isinstance(given, kind):
        raise InputError(f"give a study, as reachlab.load returns it, not a {type(given).__name__}")
