"""Typed equations that have a mistake. They stay in the session, while the study keeps the last good text."""

from typing import Any

from reachlab.components.runtime.session import Session
from reachlab.models.study.model import Model

DRAFTS = "equations"
"""Their key among the session's private values."""


def draft_of(session: Session, model: Model) -> dict[str, Any] | None:
    """What was typed over the learner's equations: its `text`, and the `problem` with it."""
    draft = session.private.get(DRAFTS, {}).get(model.label)
    return draft if draft and draft["of"] == model.equations else None


def with_draft(session: Session, label: str, draft: dict[str, Any] | None) -> Session:
    """With this as the learner's draft, or with none."""
    drafts = session.private.get(DRAFTS, {}) | {label: draft}
    return session.with_private(DRAFTS, {key: each for key, each in drafts.items() if each})


def left_out(session: Session) -> str:
    """What to tell someone who saves or shares the study while it has a draft."""
    titles = [f"“{model.title}”" for model in session.study.models if draft_of(session, model)]
    if not titles:
        return ""
    return f"The equations of {' and '.join(titles)} have a mistake, so it holds the last ones that worked."
