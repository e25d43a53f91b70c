"""Sessions that were autosaved while planning and the published contrasts were modes of the Fit page."""

from reachlab.components.runtime.session import Session


def upgraded(session: Session) -> Session:
    """With a plan's settings moved to the Plan page, and the page open that now has what was in view."""
    choices = dict(session.private.get("fit-choices", {}))
    if "effort" not in choices:
        return session
    session = session.put(["view", "plan", "repeats"], choices.pop("effort")["repeats"])
    mode = choices.pop("mode", "data")
    if session.study.view.page == "fit" and mode == "plan":
        session = session.with_view(page="plan")
    elif session.study.view.page == "fit" and mode == "contrasts":
        session = session.with_view(page="papers").put(["view", "papers", "section"], "claims")
    return session.with_private("fit-choices", choices)
