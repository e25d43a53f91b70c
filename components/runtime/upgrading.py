"""Sessions that were autosaved while planning was a mode of the Fit page."""

from reachlab.components.runtime.session import Session


def upgraded(session: Session) -> Session:
    """With a plan's settings moved to the Plan page, which is opened if the plan was in view."""
    choices = dict(session.private.get("fit-choices", {}))
    if "effort" not in choices:
        return session
    session = session.put(["view", "plan", "repeats"], choices.pop("effort")["repeats"])
    if choices.get("mode") == "plan":
        del choices["mode"]
        session = session.with_view(page="plan") if session.study.view.page == "fit" else session
    return session.with_private("fit-choices", choices)
