"""The Export dialog, and the way back from a file that it saved."""

import pandas as pd
import pytest
from sheets import AWKWARD, study_of

import reachlab
from reachlab.components.chrome import export_dialog, figure_files
from reachlab.models.study import links
from reachlab.models.study.edits.places import changed


def drawn(tab):
    tab.settle().until("document.querySelector('.export [aria-busy=false]')")
    return tab


def save(tab, name, folder):
    return tab.download(f'[data-testid="save-{name}"]', folder)


def colours(tab):
    return tab.js("return document.querySelector('.js-plotly-plot').data.map((trace) => trace.line?.color)")


def test_the_saved_figure_is_pythons_and_brings_back_what_it_plots(start, tmp_path):
    tab = drawn(start().click("flip").click("export"))
    drawn(tab.click("export-size-one-column").click(tab.find("export-groups", 0))).click(tab.find("export-panels", 3))
    drawn(tab.click("export-exact").type("export-font_pt", "6,5"))
    assert tab.find("export-measures").text.startswith("85 × ")
    assert tab.find("export-measures").text.endswith("text at 6.5 pt")
    tab.until("document.querySelector('.export img').naturalWidth")
    study = tab.study
    assert (study.view.hidden_groups, study.view.panels) == ((), reachlab.load("example").view.panels)
    saved = save(tab, "figure.pdf", tmp_path)
    panels = {"panels": ["error", "gain", "posterior"], "result_panels": ["test", "result"]}
    ticked = changed(study, view=changed(study.view, hidden_groups=["Group 1"], **panels))
    assert saved.read_bytes() == figure_files.content_of(ticked, ".pdf")

    tab.click("#dialog .close")
    tab.visit(f"{tab.js('return location.origin')}/#{links.encode(ticked)}").until(lambda: tab.study == ticked)
    plotted, before = tab.settle().plotted(), colours(tab)
    tab.click("flip").open(saved)
    assert tab.study.groups == study.groups[1:]
    assert (tab.plotted(), colours(tab)) == (plotted, before)


def test_a_papers_figure_reopens_on_its_page(start, tmp_path):
    tab = start()
    drawn(tab.click(tab.button("Papers")).click("export"))
    tab.find("export-figure").send_keys("Vetter")
    saved = save(drawn(tab), "figure.svg", tmp_path)
    assert saved.read_bytes() == figure_files.content_of(reachlab.load("example"), ".svg", name="vetter-fig5")
    tab.click("#dialog .close").click(tab.button("Workbench")).open(saved)
    first = saved.rename(tmp_path / "first.svg").read_bytes()
    assert save(drawn(tab.click("export")), "figure.svg", tmp_path).read_bytes() == first


def test_a_size_that_cannot_fit_says_why_and_a_slow_file_arrives_when_ready(start, tmp_path, monkeypatch):
    tab = drawn(drawn(start().click("export")).click("export-exact").type("export-height_mm", "30"))
    assert "30 mm is too low for" in tab.find(".export .problem").text
    assert not tab.find('[data-testid="save-figure.png"]').is_enabled()

    monkeypatch.setattr(export_dialog, "_PATIENCE_SECONDS", 0)
    assert (
        reachlab.load(save(drawn(tab.type("export-height_mm", "")), "figure.png", tmp_path)).groups == tab.study.groups
    )


def test_a_figure_without_a_study_leaves_the_work_alone(start, tmp_path):
    (foreign := tmp_path / "other.svg").write_text("<svg></svg>")
    tab = start().click("flip")
    study = tab.study
    assert tab.open(foreign).study == study
    assert tab.message.startswith("other.svg: this SVG holds no study")


def test_the_interactive_file_stands_alone_and_shows_names_as_text(start, tmp_path):
    tab = drawn(start(study_of(AWKWARD)).click("export"))
    tab.visit(save(tab, "figure.html", tmp_path).as_uri())
    assert {name.get_attribute("aria-label") for name in tab.all("group")} == set(AWKWARD)
    assert tab.js("return performance.getEntriesByType('resource').length") == 0


def test_a_results_figure_is_saved_with_the_panels_as_ticked_and_ordered(start, tmp_path):
    people = reachlab.cohort(study_of("ab", 15, models=[{"name": "two_rate"}]), participants=3)
    people.to_csv(file := tmp_path / "simulated.csv", index=False)
    tab = start().open(file)
    tab.until("document.querySelector('[data-testid=ranking]')")
    drawn(tab.click("export")).find("export-figure").send_keys("Results")
    tab.until("document.querySelector('.export .ordered')")
    tab.click(tab.find("export-panels", 2)).click(tab.find("export-up", 1))
    panels = list(pd.read_csv(save(drawn(tab), "figure.csv", tmp_path)).panel.unique())
    assert (panels[:2], "residuals" in panels, "windows" in panels) == (["data and fits", "schedule"], False, True)


def recolour(tab, index, colour):
    """A colour's picker is a window of the browser's own, which a driver cannot reach."""
    script = "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('change', {bubbles: true}))"
    tab.js(script, tab.find("export-recolour", index), colour)
    return drawn(tab)


@pytest.mark.slow
def test_an_authors_choices_are_pythons_and_are_undone_and_kept(start, tmp_path):
    study = study_of("ab", name="Savings: aim 2/3", view={"panels": ["hand", "state"], "result_panels": []})
    tab = drawn(drawn(start(study).click("export")).click("export-upward").click("export-names"))
    drawn(drawn(tab.type(tab.find("export-rename", 0), "Young")).click(tab.find("export-group-up", 1)))
    recolour(tab, 1, "#008080").click("export-names").click("export-axes")
    drawn(drawn(tab.type(tab.find("export-ylim", 1), "10")).type(tab.find("export-height_share", 0), "70"))
    saved = save(tab, "figure.svg", tmp_path)
    chosen = {"rename": {"a": "Young"}, "group_order": ["b"], "recolour": {"a": "teal"}, "upward": True}
    chosen |= {"ylim": (None, 10), "height_share": {"hand": 70}}
    assert saved.read_bytes() == figure_files.content_of(study, ".svg", **chosen)
    names = [saved.name, *(save(tab, name, tmp_path).name for name in ("caption.txt", "schedule.csv"))]
    assert names == [
        f"savings-aim-2-3-{end}" for end in ("learning-curves.svg", "learning-curves-caption.txt", "schedule.csv")
    ]

    export = tab.click("#dialog .close").reload().study.view.export
    assert (export.rename, export.height_share, tab.study.groups) == ({"a": "Young"}, {"hand": 70}, study.groups)
    drawn(tab.click("export")).click("export-names").type(tab.find("export-rename", 0), "Young")
    assert 'two groups would be called "Young"' in tab.message.lower().replace("young", "Young").replace(
        "“", '"'
    ).replace("”", '"')
    assert not tab.click("export-reset-groups").study.view.export.rename
    assert tab.click("#dialog .close").click("undo").study.view.export == export
    assert save(drawn(tab.open(saved).click("export")), "figure.pdf", tmp_path).stem == saved.stem
