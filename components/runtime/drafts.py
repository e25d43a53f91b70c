"""Typed equations that have a mistake. They stay in the session, while the study keeps the last good text."""

from pydantic import Field

from reachlab.components.runtime.session import Session
from reachlab.components.runtime.states import PageState
from reachlab.models.fields import Frozen
from reachlab.models.study.model import Model


class Draft(Frozen):
    of: str
    """The equations that it was typed over."""
    text: str
    problem: str


class Drafts(PageState, name="drafts", belongs_to="study"):
    by_label: dict[str, Draft] = Field(default_factory=dict)


def draft_of(session: Session, model: Model) -> Draft | None:
    draft = session.state(Drafts).by_label.get(model.label)
    return draft if draft and draft.of == model.equations else None


def with_draft(session: Session, label: str, draft: Draft | None) -> Session:
    """With this as the learner's draft, or with none."""
    drafts = session.state(Drafts).by_label | {label: draft}
    return session.with_state(Drafts, by_label={key: each for key, each in drafts.items() if each})


def left_out(session: Session) -> str:
    """What to tell someone who saves or shares the study while it has a draft."""
    titles = [f"“{model.title}”" for model in session.study.models if draft_of(session, model)]
    if not titles:
        return ""
    return f"The equations of {' and '.join(titles)} have a mistake, so it holds the last ones that worked."
