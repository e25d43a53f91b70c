"""The Send dialog: the talk or the task as a file, for people who have nothing installed."""

from typing import Any

from reachlab.components import html
from reachlab.components.chrome.schedule_choices import schedule_boxes, schedule_people
from reachlab.components.runtime import drafts, file_store, jobs
from reachlab.components.runtime.documents import show_dialog
from reachlab.components.runtime.failures import sentence
from reachlab.components.runtime.gestures import do, gesture, on
from reachlab.components.runtime.naming import own_file_name
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.runtime.states import PageState, Upload
from reachlab.components.widgets.controls import button, checkbox
from reachlab.components.widgets.frames import alert, note, progress
from reachlab.models.errors import InputError
from reachlab.models.numerals import counted
from reachlab.models.study import links
from reachlab.models.study.study import Scene, Study
from reachlab.models.task.shortening import is_long, shortened

NAME = "Send a file"
_SLOT = "send"
_FORMATS = {
    ".html": ("Web page", "One file that opens in any browser, offline, with playback, hover and the sliders at hand."),
    ".pdf": ("PDF", "A slide for each scene."),
}
_OF_FINDINGS = "Findings is sent as far as its page has got, and marks the rest as pending."


class _Sending(PageState, name="send", belongs_to="dialog"):
    """Being the dialog's, it starts afresh, so that data is shown only if it is ticked this time."""

    suffix: str | None = None
    """The ending of the file that is being made."""
    with_data: bool = False
    short_task: bool = False


@gesture
def show_send_dialog(session: Session) -> Session:
    return show_dialog(choose_to_send(session), NAME)


@gesture
def share(session: Session) -> Session:
    notes = (
        "Link copied. It opens only for people who run reachlab themselves.",
        drafts.left_out(session),
        "Your data is not included." if session.upload else "",
    )
    offer = {"label": "Send a file to anyone else", "gesture": do(show_send_dialog)}
    return session.with_effect(copy=links.encode(session.study), offer=offer, notice=" ".join(filter(None, notes)))


@gesture
def choose_to_send(session: Session, suffix: str | None = None, value: bool | None = None) -> Session:
    """Starts on a file with this ending, ticks the data as `value` says, or with neither cancels."""
    jobs.cancel(session.tab, _SLOT)
    data = session.state(_Sending).with_data if value is None else value
    return session.with_state(_Sending, suffix=suffix, with_data=data)


@gesture
def save_talk(session: Session) -> Session:
    job, suffix = jobs.find(session.tab, _SLOT), session.state(_Sending).suffix
    if not (job and job.result and suffix):
        return session
    name = own_file_name(session, suffix)
    saved = file_store.download_as(choose_to_send(session), job.result, name)
    return saved.with_notice(f"Saved {name}, of {len(job.result) / 1e6:.1f} MB. {drafts.left_out(session)}".strip())


def dialog(screen: Screen) -> list[Any]:
    from reachlab.components.chrome.talk import api

    session, count = screen.session, len(screen.study.scenes)
    chosen, uploads = session.state(_Sending), api.uploads_in(session)
    suffix, data = chosen.suffix, chosen.with_data
    what = f"your {counted(count, 'scene')}" if count else "what is on screen. File → Scenes for a talk keeps more"
    names = ", ".join(dict.fromkeys(upload.name for upload in uploads))
    formats = [
        html.Div([button(label, do(choose_to_send, suffix=key), kind="primary", name=f"send-{key[1:]}"), about])
        for key, (label, about) in _FORMATS.items()
    ]
    parts = [
        html.P(f"Anyone can open these, with nothing installed. They show {what}."),
        *formats,
        checkbox(f"Show my data ({names})", data, do(choose_to_send), name="send-data") if uploads else None,
        html.Small("Each holds the study, less hidden groups that no scene shows. Drop it on reachlab to open that."),
        html.Small(_OF_FINDINGS) if any(map(_shows_findings, screen.study.scenes or [screen.study])) else None,
        _making(screen, suffix, uploads if data else []) if suffix else None,
    ]
    return [
        html.Div(
            [html.H3("A talk, to look at"), *parts, html.H3("A task, to do"), *_task(session)], className="sending"
        )
    ]


def _shows_findings(shown: Scene | Study) -> bool:
    return (shown.view.page, shown.view.papers.section) == ("papers", "findings")


def _task(session: Session) -> list[Any]:
    from reachlab.models.task.layout import USUAL_PARTICIPANTS, left_out, length_of, task_of

    try:
        study = _to_be_done(session)
        length = length_of(*task_of(study).people)
    except InputError as error:
        about: list[Any] = [note(sentence(error.cause))]
    else:
        words = f"Each participant types a number, reaches with the mouse and saves a CSV: {length}."
        about = [
            html.Div([button("Task", do(save_task), kind="primary", name="send-task"), words]),
            *schedule_boxes(session, USUAL_PARTICIPANTS),
            html.Small(unshown) if (unshown := left_out(study)) else None,
        ]
    tip = "One reach for each step, brief rests, and about 100 reaches or fewer"
    short = checkbox("Short version", session.state(_Sending).short_task, do(choose_short_task), tip, "send-short")
    return [*about, short if session.study.paradigm.is_rotation and is_long(session.study) else None]


def _to_be_done(session: Session) -> Study:
    return shortened(session.study) if session.state(_Sending).short_task else session.study


@gesture
def choose_short_task(session: Session, value: bool) -> Session:
    return session.with_state(_Sending, short_task=value)


@gesture
def save_task(session: Session) -> Session:
    """The file's name is not the study's, which might tell participants what is coming."""
    from reachlab.components.export.task_file import task_page
    from reachlab.models.task.layout import USUAL_PARTICIPANTS

    study, people = _to_be_done(session), schedule_people(session, USUAL_PARTICIPANTS)
    saved = file_store.download_as(session, task_page(study, **people), name := "reaching-task.html")
    numbers = people["participants"] * sum(bool(group.steps) for group in study.groups)
    return saved.with_notice(f"Saved {name}. Give each participant a number of their own, from 1 up to {numbers:,}.")


def _making(screen: Screen, suffix: str, uploads: list[Upload]) -> Any:
    from reachlab.components.chrome.talk import api

    session = screen.session
    for upload in uploads:
        api.require(upload)  # a job cannot ask the browser for a file

    def work(job: jobs.Job) -> bytes:
        return api.content_of(session, suffix, bool(uploads), lambda share: job.report(share, rest=True))

    job = jobs.watch(screen, _SLOT, (suffix, session.study, uploads), work)
    if job.error:
        return alert(job.error)
    if job.result:
        return html.Small("Saving", **on(now=do(save_talk)))
    step = api.step_at(session.study, suffix, job.progress)
    return html.Div([progress(job.progress, step), button("Cancel", do(choose_to_send))])
