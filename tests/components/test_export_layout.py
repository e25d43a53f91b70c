"""Nothing is clipped and nothing lies on the data, by matplotlib's measurements and not the layout's own."""

import io

import pytest
from PIL import Image
from sheets import PLOTS, faults, study_of

import reachlab
from reachlab.models.explore.api import sweeping

LONG = "Participants who trained the wrist on the first day, and the whole arm on the second, with no feedback, "
MODELS = [{"name": name} for name in ("kalman", "two_rate", "delta")]
STUDIES = {
    "one group": study_of(["only"]),
    "13 groups": reachlab.load("krakauer-2006"),
    "long names": study_of([LONG + "a", LONG + "b", "W" * 120]),
    "learners and ghosts": study_of("abcd", models=MODELS, view={"pinned": study_of("ae", 30).essentials}),
}


def legend_of(axes):
    return [text.get_text() for text in axes.get_legend().get_texts()]


@pytest.mark.parametrize("size", ["one-column", "two-columns", "slide"])
@pytest.mark.parametrize("name", STUDIES)
@pytest.mark.slow
def test_curves_fit(name, size):
    assert faults(reachlab.figure(STUDIES[name], size=size)) == []


@pytest.mark.parametrize("name", PLOTS)
def test_every_figure_fits_one_column(name):
    study = "vetter-wolpert-2000-fig10" if name == "reach" else "example"
    assert faults(reachlab.figure(study, name=name, size="one-column")) == []


def test_a_heat_map_fits_with_its_colour_bar():
    figure = reachlab.figure(sweeping(reachlab.load("example"), "noise=1:9:5", "retention=0.9:1:4"), size="slide")
    assert figure.axes[0].images[0].get_array().shape == (4, 5)
    assert faults(figure) == []


@pytest.mark.parametrize(("count", "greyscale"), [(13, True), (50, False)])
def test_no_two_groups_look_alike(count, greyscale):
    study = study_of([f"G{number}" for number in range(count)])
    figure = reachlab.figure(study, size="one-column", greyscale=greyscale, panels=["error"], strip=False)
    lines = figure.axes[0].get_legend().legend_handles
    # Greys are too alike to count.
    looks = {
        (line.get_marker(), line.get_markerfacecolor() == "#ffffff", greyscale or line.get_color()) for line in lines
    }
    assert len(looks) == count
    assert faults(figure) == []


@pytest.mark.parametrize("panels", [["error", "gain"], ["gain"]])
def test_inner_panels_say_whose_they_are(panels):
    figure = reachlab.figure(study_of(["first", "second"], view={"group": "second"}), panels=panels, strip=False)
    assert "second" in [text.get_text() for text in figure.texts]
    assert legend_of(figure.axes[-1]) == ["upper arm", "wrist"]


def test_many_groups_under_many_learners_are_explained_apart():
    figure = reachlab.figure(STUDIES["learners and ghosts"], panels=["error"])
    assert legend_of(figure.axes[0]) == [
        "Kalman learner",
        "Two rates",
        "Delta rule",
        *"abcd",
        "e, earlier",
        "Kalman learner, earlier",
    ]


def test_the_zoom_and_hidden_lines_are_as_on_screen():
    view = {"zoom": (10.5, 30.5), "hidden_lines": ["wrist"], "panels": ["state"]}
    (axes,) = reachlab.figure(study_of("a", view=view)).axes
    assert axes.get_xlim() == (10.5, 30.5)
    assert [line.get_label() for line in axes.lines] == ["arm (sum)", "upper arm"]
    assert list(axes.lines[0].get_xdata()[[0, -1]]) == [10, 31]


def test_chosen_panels_of_a_grid_keep_their_columns():
    figure = reachlab.figure("example", name="krakauer-fig5", panels=["error A", "error C", "gain C"])
    lefts = {axes.get_label(): axes.get_position().x0 for axes in figure.axes}
    assert lefts["error A"] < lefts["error C"] == lefts["gain C"]
    assert faults(figure) == []


def test_blocks_of_one_step_are_seen_as_dots_over_whole_ticks():
    figure = reachlab.figure(study_of("a", 1), panels=["error"], strip=False)
    (axes,) = figure.axes
    assert list(axes.get_xticks()) == [1, 2]
    figure.savefig(file := io.BytesIO(), format="png", dpi=figure.dpi)
    x, y = axes.transData.transform((1, 30))
    image = Image.open(file)
    assert image.getpixel((int(x), int(image.height - y)))[0] < 100


def test_a_grid_keeps_its_labels_and_titles_whichever_panels_are_left():
    figure = reachlab.figure("example", name="krakauer-fig5", panels=["gain B", "gain C", "state B", "state C"])
    assert [axes.get_ylabel() for axes in figure.axes] == ["ŵ (°)", "", "Kalman gain", ""]
    assert [text.get_text() for text in figure.texts].count("Arm +30°") == 1


def test_in_grey_no_line_has_the_symbol_of_a_flash_and_no_flash_hides_another():
    (axes,) = reachlab.figure("vetter-wolpert-2000-fig10", panels=["paths"], greyscale=True).axes
    ring, dot = (line for line in axes.lines if line.get_label().endswith(" flash") and ":" not in line.get_label())
    assert ring.get_marker() not in {line.get_marker() for line in axes.lines if line not in (ring, dot)}
    assert (ring.get_markerfacecolor(), ring.get_markersize() > 1.5 * dot.get_markersize()) == ("none", True)


def test_in_grey_a_ghost_has_the_marker_of_its_group():
    study = study_of("ab", view={"pinned": study_of("ab", 30).essentials})
    (axes,) = reachlab.figure(study, panels=["error"], greyscale=True).axes
    markers = {line.get_label(): (line.get_marker(), line.get_markerfacecolor() == "#ffffff") for line in axes.lines}
    assert markers["a"] == markers["a, pinned"] != markers["b"] == markers["b, pinned"]
