"""Text files, as spreadsheets, R and NumPy write them, all give the same table."""

import gzip
import lzma
import pickle

import pytest

from labs import (
    assert_same,
    csv,
    long,
    read,
    wide,
    zipped,
)
from reachlab import InputError
from reachlab.models.data.formats.files import MAX_BYTES

DEGREES = long(group="Ältere").rename(columns={"hand_angle": "hand angle (°)"})
TEXT = csv(long()).decode()


# Each is the clean experiment, in these groups.
TEXTS = {
    "Windows": (DEGREES.to_csv(index=False, sep=";", decimal=",").encode("cp1252"), ["Ältere"]),
    "Unicode text": (DEGREES.to_csv(index=False, sep="\t").encode("utf-16"), ["Ältere"]),
    "UTF-8": (csv(DEGREES), ["Ältere"]),
    "UTF-8 with true minus signs": (csv(DEGREES).decode().replace("-", "−"), ["Ältere"]),
    "spaces": (csv(long(), sep=" "), [""]),
    "spaces and decimal commas": (csv(long(), sep=" ", decimal=","), [""]),
    "aligned by spaces": (long().to_string(index=False), [""]),
    "NumPy's": ("# " + csv(wide(), sep=" ").decode(), [""]),
    "R's write.table": (long().to_csv(sep=" ", index_label=False, quoting=2), [""]),
    "a row of units": (TEXT.replace("\n", "\n,deg,,deg\n", 1), [""]),
    "a wide title": (f"Study 3,June,lab 2,final\n{TEXT}", [""]),
    "headers between the participants": (b"".join(csv(rows) for _, rows in long().groupby("subject")), [""]),
    "groups above the participants": (",Young,,Old,\n" + csv(wide(["1", "2", "1 ", "2 "])).decode(), ["Young", "Old"]),
    "a row of groups below them": (csv(wide()).replace(b"\n", b"\ngroup,a,a,b,b\n", 1), ["a", "b"]),
    "a row of groups above them": (b"Group,a,a,b,b\n" + csv(wide()), ["a", "b"]),
    "gzip": (gzip.compress(csv(long())), [""]),
    "xz": (lzma.compress(csv(long())), [""]),
}


@pytest.mark.parametrize("kind", TEXTS)
def test_each_form_is_read_without_a_question(kind):
    content, groups = TEXTS[kind]
    data = read(content)
    assert data.groups == groups
    assert_same(data)


HALF = bytes(MAX_BYTES // 2 + 1)
REFUSED = {
    "gzip": (lambda: 2 * gzip.compress(HALF, 1), "unpacks to more than 250 MB"),
    "zip": (lambda: zipped({"a.csv": HALF, "b.csv": HALF}), "unpacks to more than 250 MB"),
    "nested": (lambda: zipped(dict.fromkeys(["a.gz", "b.gz"], gzip.compress(HALF, 1))), "unpacks to more than 250 MB"),
    "cut off": (lambda: gzip.compress(csv(long()))[:-20], "is damaged"),
    "pickle": (lambda: pickle.dumps(long()), "is not a table"),
}


@pytest.mark.parametrize("kind", REFUSED)
def test_a_refusal_names_its_cause(kind):
    make, cause = REFUSED[kind]
    with pytest.raises(InputError, match=cause):
        read(make())
