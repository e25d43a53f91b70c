"""One simulated experiment, and the means to save it as different labs would and to read it back."""

import io
import zipfile

import numpy as np
import pandas as pd
from scipy.io import savemat

from reachlab.models.data.formats.files import File
from reachlab.models.data.formats.opening import contents_of
from reachlab.models.data.interpretation import interpret
from reachlab.models.data.options import Reading, flags_of
from reachlab.models.data.questions import Question

ROTATION = np.repeat([0.0, 30.0, 0.0], [16, 48, 16])
BLOCK, TRIAL_IN_BLOCK = np.repeat([1, 2, 3], [16, 48, 16]), np.r_[1:17, 1:49, 1:17]
TARGETS = np.tile([0.0, 90, 180, 270], 20)
NAMES = ["P1", "P2", "P3", "P4"]


def simulated(rotation=ROTATION, seen=None, people=4, seed=0):
    """(people, trials) of a one-state learner's hand, with motor noise."""
    noise = np.random.default_rng(seed).normal(0, 2, (people, len(rotation)))
    state, hand = np.zeros(people), np.empty_like(noise)
    for trial, angle in enumerate(rotation):
        hand[:, trial] = noise[:, trial] - state
        state = 0.98 * state + 0.12 * (1 if seen is None else seen[trial]) * (hand[:, trial] + angle)
    return hand.round(2)


HAND = simulated()


def long(hand=HAND, **more):
    """A row for each reach. Each of `more` is a value for each trial, or for each row."""
    people, trials = hand.shape
    own = {"trial": np.arange(1, trials + 1), "rotation": ROTATION} | more
    own = {name: np.tile(each, people) if np.size(each) == trials else each for name, each in own.items()}
    return pd.DataFrame({"subject": np.repeat(NAMES[:people], trials), "hand_angle": hand.ravel()} | own)


EACH = {name: rows.drop(columns="subject") for name, rows in long().groupby("subject")}
YOUNG, OLD = long().head(160), long().tail(160)


def wide(names=NAMES, **more):
    return pd.DataFrame({"rotation": ROTATION} | dict(zip(names, HAND, strict=False)) | more)


def csv(table, **options):
    return table.to_csv(index=False, **options).encode()


def workbook(**sheets):
    with pd.ExcelWriter(buffer := io.BytesIO()) as writer:
        for name, table in sheets.items():
            table.to_excel(writer, sheet_name=name, index=False)
    return buffer.getvalue()


def matlab(**variables):
    savemat(buffer := io.BytesIO(), variables, do_compression=True)
    return buffer.getvalue()


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(name, csv(content) if isinstance(content, pd.DataFrame) else content)
    return buffer.getvalue()


def files_of(content):
    content = csv(content) if isinstance(content, pd.DataFrame) else content
    return [File("data", content.encode() if isinstance(content, str) else content)]


def asking(contents, study=None, **options):
    """The data. Its first question is raised instead, worded as the command line words it."""
    found = interpret(contents, Reading(**options), study)
    for question in found.questions:
        question.args = (question.worded(flags_of),)
        raise question
    return found.settled()


def read(content, study=None, **options):
    return asking(contents_of(files_of(content)), study, **options)


def answering(reader, **options):
    """The data that `reader(**options)` gives once each question has its first answer, and those answers."""
    answers = []
    while True:
        try:
            return reader(**options), answers
        except Question as question:
            if not question.answers:
                raise
            first = question.answers[0].settings
        assert flags_of(first) not in answers, "the answer did not settle its question"
        answers.append(flags_of(first))
        options = Reading(**options).answered(first).model_dump(exclude_defaults=True)


def assert_same(data, hand=HAND, rotation=ROTATION):
    np.testing.assert_allclose(np.vstack([each.hand for each in data.recordings]), hand, atol=1e-6)
    for each in data.recordings:
        np.testing.assert_allclose(each.schedule.angles, rotation, atol=1e-6)
