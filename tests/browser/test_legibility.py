"""No text is clipped or lies on other text, in any preset or page: in a small window, and with --long at 3 sizes."""

import reachlab
from reachlab import Day, Group, Model, Repeat, Rest, Study
from reachlab.components.chrome.reports import pages_of_exhibits, showing
from reachlab.models.presets import PRESETS
from reachlab.models.presets.preset import arm, wrist
from reachlab.models.study import links
from reachlab.models.study.edits.learners import with_model
from reachlab.models.study.edits.looks import with_pin_toggled
from reachlab.models.study.edits.places import changed, put
from support import ROOT

SIZES = [(1024, 768), (1280, 720), (1920, 1080)]
FAULTS = (ROOT / "tests" / "legibility.js").read_text(encoding="utf-8")
MAY_END_IN_AN_ELLIPSIS = ".whose, body:not(.presenting) .tile .title"
"""Each repeats a name of any length, which is whole in its tooltip and in the box that edits it."""
AT_REST = """!reachlab.state.queue.length && !document.querySelector(".progress, [aria-busy]")
    && [...reachlab.plotly.plots()]
        .every((plot) => !plot.clientWidth || Math.abs(plot.querySelector("svg").clientWidth - plot.clientWidth) <= 2)
    && !/starting…|Working…/.test(document.querySelector("#page").textContent)"""
SCROLL_ON = """const page = document.querySelector("#papers-body article, .canvas"), before = page?.scrollTop;
    page?.scrollBy(0, page.clientHeight); return page?.scrollTop !== before"""


def viewed(study, **view):
    return changed(study, view=changed(study.view, **view))


def brief(study):
    """Two runs of a learner that samples fill the same panels as a hundred."""
    for index, model in enumerate(study.models):
        if model.learner.samples:
            study = put(study, ("models", index, "parameters", "runs"), 2)
    return study


def awkward_studies():
    example = reachlab.load("example")
    cohorts = [
        Group(name=f"Interference after a long delay, cohort {n}", sequence=[wrist(30 - n, 20 + n), Day(), arm(-12)])
        for n in range(1, 31)
    ]
    pairs = Repeat(times=10, sequence=[arm(30, 10), arm(-12, 10)])
    long = Group(name="Long", sequence=[arm(0, 40), pairs, Rest(), arm(0, 100, rotation_to=45), arm(0, 40)])
    return {
        "30 groups": Study(groups=cohorts),
        "long design": Study(groups=[long], view={"readout": "blocks", "zoom": (20, 400)}),
        "random walk": Study(groups=[Group(name="Walk", sequence=[arm(0, 300, walk=2.5, seed=3)])]),
        "ghosts of another learner": with_model(with_pin_toggled(example), "gated", replacing=0),
        "13 groups, two learners": changed(
            reachlab.load("krakauer-2006"), models=[Model(name="delta"), Model(name="kalman")]
        ),
        "COIN's own contexts": viewed(reachlab.load("evoked-recovery"), model="coin", readout="blocks"),
    }


def other_pages():
    example = reachlab.load("example")
    return {
        **{
            f"papers, {name}": showing(example, name)
            for name, page in pages_of_exhibits().items()
            if page == "papers" and "fit" not in name
        },
        "papers, findings": viewed(example, page="papers", papers={"section": "findings"}),
        **{f"explore, {m}": viewed(example, page="explore", explore={"mode": m}) for m in ("fan", "map", "cohort")},
        "plan": viewed(reachlab.load("rebound"), page="plan", plan={"repeats": 3}),
        **{page: viewed(example, page=page) for page in ("reach", "fit", "task")},
    }


def faults_in_sight(tab):
    """A plot that has just been resized or scrolled into sight may be half drawn, so a fault must be there twice."""

    def found():
        tab.settle().until(AT_REST)
        return tab.js(FAULTS, MAY_END_IN_AN_ELLIPSIS)

    first = found()
    return sorted(set(first) & set(found())) if first else []


def faults_of(tab):
    found = faults_in_sight(tab)
    while tab.js(SCROLL_ON):
        found += faults_in_sight(tab)
    tab.js("document.querySelector('#papers-body article, .canvas')?.scrollTo(0, 0)")
    return dict.fromkeys(found)


def test_every_preset_and_page_can_be_read(start, tmp_path, small_plans, full_size):
    tab, sizes, found = start(), SIZES[: None if full_size else 1], []

    def look(name, **gesture):
        if gesture:
            tab.js("reachlab.send(arguments[0])", gesture)
        sizes.reverse()  # so that the window is already at the first
        for size in sizes:
            found.extend(f"{name} at {size}: {fault}" for fault in faults_of(tab.resize(*size)))

    studies = {name: preset.build() for name, preset in PRESETS.items()} | awkward_studies() | other_pages()
    for name, study in studies.items():
        look(name, do="open_link", fragment=links.encode(brief(study)))
        if study.scenes:
            tab.js("reachlab.send({do: 'toggle_presenting', to: true})")
            look(f"{name}, presented", do="show_scene", index=len(study.scenes) - 1)
            tab.js("reachlab.send({do: 'toggle_presenting', to: false})")

    reachlab.cohort(reachlab.load("rebound"), model="two_rate", participants=4).to_csv(tmp_path / "a.csv", index=False)
    tab.open(tmp_path / "a.csv").until(lambda: tab.all("verdict") and not tab.all(".fit .progress"))
    look("a fit")
    assert not found, "\n".join(found)


def test_spoilt_text_is_found(start):
    tab = start()
    assert not faults_of(tab)
    spoiling = {
        ".legend .label { max-width: 2em }": '"upper arm" is clipped',
        ".captions .room { inset: 0 !important }": '"+15°" <plots span.>',
        "#header nav button { width: 3em }": '"Workbench" <header button.nav> is on "One reach"',
    }
    tab.js("document.head.appendChild(document.createElement('style')).textContent = arguments[0]", " ".join(spoiling))
    found = "\n".join(faults_of(tab))
    assert [fault for fault in spoiling.values() if fault not in found] == []
