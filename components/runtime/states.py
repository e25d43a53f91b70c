"""What a page keeps outside the study. It is autosaved, and never enters a link, a file or a figure.

    class PlanInView(PageState, name="plan in view", belongs_to="tab", page="plan"):
        paused: bool = False

`session.state(PlanInView)` reads it, and `session.with_state(PlanInView, paused=True)` changes it.
"""

from functools import cache
from typing import Any, ClassVar, Literal, Self

from pydantic import Field

from reachlab.models.fields import Frozen
from reachlab.models.study.view import PageName

Owner = Literal["study", "data", "tab", "dialog"]
"""What a state belongs to.

    study    It is part of the user's work: a change is an edit, and a step to undo.
    data     The same, but it tells of the user's data. It keeps an upload alive by holding its key, and a talk that is
             sent without data leaves it out.
    tab      It only says what is in view or under way. Undo leaves it alone.
    dialog   The same, and it is forgotten when a dialog opens or closes.
"""
OF_WORK: tuple[Owner, ...] = ("study", "data")
"""assets/00-queue.js keeps the states of these in each step of the history."""
States = dict[str, dict[str, dict[str, Any]]]
"""As the browser holds them: by owner, page and name, the JSON of the fields that are not at their defaults.

They stay JSON until they are read, so that no page need be imported for the sake of its state.
"""


class PageState(Frozen):
    """Every field has a default. A scene of `page` keeps the state; without a page, no scene does.

    Autosaves hold it under its `name`, so a change to that or to a field needs a step in `upgrading.py`.
    """

    stored_at: ClassVar[tuple[Owner, str, str]]

    def __init_subclass__(cls, name: str, belongs_to: Owner, page: PageName | None = None) -> None:
        cls.stored_at = (belongs_to, page or "", name)

    @classmethod
    def read_from(cls, states: States) -> Self:
        owner, page, name = cls.stored_at
        stored = states.get(owner, {}).get(page, {}).get(name)
        return cls.model_validate(stored) if stored else _usual(cls)

    def added_to(self, states: States) -> States:
        usual = _usual(type(self))
        chosen = {key for key, value in self if value != getattr(usual, key)}
        return with_entry(states, self.stored_at, self.model_dump(mode="json", include=chosen))


@cache
def _usual(kind: type[PageState]) -> Any:
    return kind()


def with_entry(tree: dict[str, Any], path: tuple[str, ...], value: Any) -> dict[str, Any]:
    """With the value at the end of this path. Whatever is left empty goes, so that equal states are stored alike."""
    key, *below = path
    value = with_entry(tree.get(key, {}), tuple(below), value) if below else value
    return {name: each for name, each in (tree | {key: value}).items() if each}


class Upload(PageState, name="upload", belongs_to="data", page="fit"):
    """The data file that is open on the Fit page. The workbench can draw it too, and Plan takes it as a pilot."""

    key: str = ""
    """Its key in the file store; empty while none is open."""
    name: str = ""
    layout: str | None = None
    """A digest of its columns, by which its answers are offered again; it is set with the first of them."""
    overlaid: bool = False
    """Whether the workbench shows the data."""
    fitted_to: str | None = None
    """A checksum of the data to which the workbench's curves were fitted."""


EXAMPLE = "simulated-example"
"""The key of the one file that the server makes itself."""


class KeptByScenes(PageState, name="scenes", belongs_to="data"):
    states: dict[str, Any] = Field(default_factory=dict)
    """By `Scene.page_values`, the states of its page as the scene was kept."""
