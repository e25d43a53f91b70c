"""Real exports, measured and read back with other libraries than the one that wrote them."""

import base64
import io
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from fontTools.ttLib import TTFont
from PIL import Image
from pypdf import PdfReader
from sheets import AWKWARD, study_of

import reachlab
from reachlab import Block, Group, InputError, Study
from reachlab.components.chrome import figure_files
from reachlab.components.cli import main

SVG = "{http://www.w3.org/2000/svg}"
PAIR = study_of(["σ² low", "other"])


def pdf_page(study, **choices):
    (page,) = PdfReader(io.BytesIO(figure_files.content_of(study, ".pdf", **choices))).pages
    return page


def svg_texts(content):
    return [text.text for text in ElementTree.fromstring(content).iter(f"{SVG}text")]


@pytest.mark.parametrize(("size", "width"), [("one-column", 85), ("two-columns", 174), ("slide", 338.67)])
def test_a_pdf_has_its_exact_width(size, width):
    box = pdf_page(PAIR, size=size, panels=["error"]).mediabox
    assert float(box.width) / 72 * 25.4 == pytest.approx(width, abs=1e-3)
    assert (float(box.width / box.height) == pytest.approx(16 / 9, abs=1e-3)) == (size == "slide")


def test_a_pdfs_text_is_live_at_its_true_size_in_embedded_fonts():
    page, sizes = pdf_page(PAIR, width_mm=85, font_pt=7.5, letters=False), set()

    def note(text, matrix, text_matrix, _font, size):
        if text.strip():
            sizes.add(round(size * np.hypot(*matrix[:2]) * np.hypot(*text_matrix[:2]), 3))

    text = page.extract_text(visitor_text=note)
    assert [words for words in ("ŵ (°)", "σ² low", "−30°", "−40") if words not in text] == []
    assert sizes == {7.5}
    for font in page["/Resources"]["/Font"].values():
        assert "Inter" in font["/BaseFont"]
        assert "/FontFile2" in font["/DescendantFonts"][0]["/FontDescriptor"]


def test_an_svg_has_its_width_live_text_and_its_font():
    content = figure_files.content_of(PAIR, ".svg", width_mm=85, font_pt=7)
    root, texts = ElementTree.fromstring(content), svg_texts(content)
    points = float(root.get("width").removesuffix("pt"))
    assert points / 72 * 25.4 == pytest.approx(85, abs=1e-3)
    assert float(root.get("viewBox").split()[2]) == points  # so a px inside is a point
    assert {"ŵ (°)", "σ² low", "−40"} <= set(texts)
    assert b"font-size: 7px" in content
    fonts = [TTFont(io.BytesIO(base64.b64decode(data))) for data in re.findall(rb"woff;base64,([^)]+)", content)]
    assert set(map(ord, "".join(texts))) <= fonts[0].getBestCmap().keys()


@pytest.mark.parametrize(("dpi", "least"), [(None, 600), (300, 300)])
def test_a_png_is_tagged_with_the_resolution_that_gives_its_width(dpi, least):
    image = Image.open(io.BytesIO(figure_files.content_of(PAIR, ".png", width_mm=85, dpi=dpi, panels=["error"])))
    assert least <= image.info["dpi"][0] < least + 1
    assert image.width / image.info["dpi"][0] * 25.4 == pytest.approx(85, abs=0.005)


def test_greyscale_has_no_colour():
    study = study_of("abc", models=[{"name": "kalman"}, {"name": "two_rate"}])
    content = figure_files.content_of(study, ".png", width_mm=85, dpi=300, greyscale=True)
    pixels = np.asarray(Image.open(io.BytesIO(content)).convert("RGB"))
    assert np.ptp(pixels, axis=2).max() == 0
    assert pixels.min() == 0


def test_awkward_names_stay_text():
    study = study_of(AWKWARD)
    texts = svg_texts(figure_files.content_of(study, ".svg"))
    assert [name for name in AWKWARD if texts.count(name) < 2] == []  # in its lane, and in the legend
    text = pdf_page(study).extract_text()
    assert [name for name in AWKWARD if name not in text] == []


def test_a_script_that_the_bundled_font_lacks_comes_from_another():
    fonts = pdf_page(study_of(["Խումբ"]), panels=["error"])["/Resources"]["/Font"].values()
    assert {font["/BaseFont"].split("+")[1] for font in fonts} == {"Inter-Regular", "DejaVuSans"}


def test_a_character_that_no_font_has_is_refused_by_name(monkeypatch):
    from reachlab.components.export.lettering import fontManager

    monkeypatch.setattr(fontManager, "ttflist", fontManager.ttflist[:3])
    with pytest.raises(InputError, match=r'no font on this machine has "组", in "组 1"'):
        figure_files.content_of(study_of(["组 1"]), ".pdf")


def test_a_long_line_loses_no_step():
    study = Study(groups=[Group(name="long", sequence=[Block(effector="wrist", rotation=30, steps=100_000)])])
    paths = ElementTree.fromstring(figure_files.content_of(study, ".svg", panels=["error"])).iter(f"{SVG}path")
    assert max(path.get("d").count("L") for path in paths) == 99_999


@pytest.mark.parametrize("suffix", figure_files.SUFFIXES)
def test_python_the_command_line_and_the_figure_itself_give_the_same_bytes(suffix, tmp_path):
    first, second, third = (tmp_path / f"{name}{suffix}" for name in "abc")
    with matplotlib.rc_context({"lines.linewidth": 9, "savefig.bbox": "tight", "font.family": "serif"}):
        reachlab.figure("example", first, width_mm=85, panels=["error"])
        assert matplotlib.rcParams["lines.linewidth"] == 9
    main(["figure", "example", "-o", str(second), "--width-mm", "85", "--panel", "error"])
    main(["figure", str(second), "-o", str(third)])
    assert first.read_bytes() == second.read_bytes() == third.read_bytes()


@pytest.mark.slow
def test_the_script_remakes_the_file_in_another_process(tmp_path):
    study = study_of(AWKWARD, view={"pinned": study_of(AWKWARD[:1], 9).essentials, "hidden_groups": ["$x_"]})
    script = figure_files.content_of(study, ".py", size="one-column")
    subprocess.run([sys.executable, "-"], input=script, cwd=tmp_path, check=True)
    (made,) = tmp_path.glob("*.pdf")
    assert made.read_bytes() == figure_files.content_of(study, ".pdf", size="one-column")


def test_exports_at_the_same_time_do_not_mix():
    def export(font_pt):
        return figure_files.content_of(PAIR, ".svg", font_pt=font_pt, greyscale=font_pt % 2 == 1, panels=["error"])

    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(export, range(6, 10)))
    assert together == list(map(export, range(6, 10)))


def test_an_edited_figure_is_saved_with_live_text():
    figure = reachlab.figure(PAIR, panels=["error"])
    figure.axes[0].set_ylabel("miss (°)")
    figure.savefig(file := io.BytesIO(), format="svg")
    assert "miss (°)" in svg_texts(file.getvalue())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("example -o x.jpg", "must end in one of .pdf"),
        ("example -o x.pdf --format svg", "must end in .svg"),
        ("example --width-mm 5", 'width_mm: "5" is out of range'),
        ("example --dpi 72", "give 300 to 2,400"),
        ("example --figure fig5", "is not one of curves"),
        ("example --panel eror", 'panels: "eror" is not one of error'),
        ("example --group nobody", 'groups: "nobody" is not one of Group 1'),
        ("example --width-mm 30 --font-pt 20", "30 mm is too narrow for 6 panels at 20 pt"),
        ("example --figure krakauer-contrasts --width-mm 55 --font-pt 12", "55 mm is too narrow"),
        ("example --height-mm 40", "40 mm is too low for 5 panels, a strip of 3 groups"),
        ("example --width-mm 1500 --format png --dpi 2400", "megapixels"),
        ("empty", "nothing to draw"),
        ("empty --schedule", "no schedule"),
    ],
)
def test_a_mistake_names_its_cause_and_writes_nothing(arguments, cause, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match="2"):
        main(["figure", *arguments.split()])
    printed = capsys.readouterr()
    assert cause in printed.err
    assert not printed.out
    assert not list(tmp_path.iterdir())
