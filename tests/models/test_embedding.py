"""Reading the study out of figures that are whole, saved again, foreign, cut off or hostile in size."""

import io

import pytest
from PIL import Image
from PIL.PngImagePlugin import PngInfo
from pypdf import PdfWriter
from sheets import AWKWARD, study_of

from reachlab import InputError
from reachlab.components.chrome import figure_files
from reachlab.models.study import embedding, files
from reachlab.models.study.embedding import pack
from support import peak_memory

STUDY = figure_files.describe(
    study_of([*AWKWARD, "<dc:description>reachlab-study-1:x"]), width_mm=60, panels="error"
).study


@pytest.fixture(scope="module", params=embedding.SUFFIXES)
def exported(request):
    return figure_files.content_of(STUDY, request.param), f"figure{request.param.upper()}"


@pytest.fixture(scope="module")
def bomb():
    return pack(b" " * 120_000_000)


def foreign(suffix, field=""):
    file = io.BytesIO()
    if suffix == ".svg":
        return f"<svg><dc:description>{field}</dc:description></svg>".encode()
    if suffix == ".png":
        info = PngInfo()
        info.add_text("Comment", field)
        Image.new("L", (2, 2)).save(file, "png", pnginfo=info)
    else:
        writer = PdfWriter()
        writer.add_blank_page(10, 10)
        writer.add_metadata({"/Keywords": field})
        writer.write(file)
    return file.getvalue()


def test_a_figure_gives_back_its_study(exported):
    assert files.read(*exported) == STUDY


def test_a_pdf_that_another_program_saved_again_still_does():
    file = io.BytesIO()
    PdfWriter(clone_from=io.BytesIO(figure_files.content_of(STUDY, ".pdf"))).write(file)
    assert files.read(file.getvalue(), "again.pdf") == STUDY


def test_a_figure_cut_off_anywhere_gives_its_whole_study_or_says_so(exported):
    content, name = exported
    refusals = 0
    for length in (*range(0, 2400, 37), len(content) // 2):
        try:
            assert files.read(content[:length], name) == STUDY
        except InputError as error:
            assert "cut off" in str(error), length
            refusals += 1
    assert refusals > 10


@pytest.mark.parametrize("suffix", embedding.SUFFIXES)
def test_a_foreign_figure_has_no_study(suffix):
    with pytest.raises(InputError, match="holds no study"):
        files.read(foreign(suffix, "made by hand"), f"other{suffix}")


def test_a_file_of_another_kind_is_called_so():
    with pytest.raises(InputError, match="not a whole PDF file"):
        files.read(foreign(".png"), "renamed.pdf")


@pytest.mark.parametrize("suffix", embedding.SUFFIXES)
def test_a_study_that_unpacks_past_the_limit_is_refused_in_bounded_memory(suffix, bomb):
    content = foreign(suffix, f"reachlab-study-1:{bomb}")

    def refused():
        with pytest.raises(InputError, match="unpacks to more than 20 MB"):
            files.read(content, f"bomb{suffix}")

    assert peak_memory(refused) < 60e6


def test_a_pdf_with_endless_metadata_is_given_up(monkeypatch):
    content = foreign(".pdf", "x" * 200_000 + embedding.metadata_of(STUDY, ".pdf")["Keywords"])
    assert files.read(content, "long.pdf") == STUDY
    monkeypatch.setattr(embedding, "MAX_LENGTH", 1000)
    with pytest.raises(InputError, match="holds no study"):
        files.read(content, "long.pdf")
