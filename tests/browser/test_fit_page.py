"""From a dropped file to an exported figure."""

import json

import numpy as np
import pytest
from pypdf import PdfReader

import reachlab
from reachlab.components.runtime import file_store, jobs
from reachlab.models.numerals import shown
from reachlab.models.study import links


@pytest.fixture
def table():
    return reachlab.cohort(reachlab.load("rebound"), model="two_rate", participants=6)


def fitted(tab):
    tab.until(lambda: tab.all("verdict") and not tab.all(".fit .progress"))
    return tab.settle()


def verdict_on(tab):
    return " ".join(tab.find("verdict").text.split())


def test_from_upload_to_exported_figure(start, table, tmp_path):
    table.loc[table["trial"] > 144, "rotation"] = 360
    table[["subject", "trial", "rotation", "hand_angle"]].to_csv(path := tmp_path / "mine.csv", index=False)
    tab = start().open(path)
    assert "360 looks like a code" in tab.find("question").text
    fitted(fitted(tab.click("answer-360")).type("baseline", "1:32"))
    result = reachlab.fit(reachlab.read_data(path, clamp_code=360, baseline=(1, 32)), ["two_rate", "single_rate"])
    verdict, (curve,) = result.verdict(titles=True), result.learner("two_rate").curves()
    assert result.verdict().startswith("two_rate explains the data best")
    tab.until(lambda: verdict_on(tab) == verdict)
    assert "mean of trials 1–32 was subtracted (6 participants)" in tab.find("notes").text
    np.testing.assert_allclose(tab.plotted()["Data", "two_rate", "hand_angle"], curve, atol=1e-3)

    late = result.checks().query("model == 'two_rate' and window == 'late'").iloc[0]
    assert shown(late["predicted"]) in tab.click(tab.button("Checks")).find("checks").text

    own = result.people().query("model == 'two_rate'")
    assert "fast retention" in tab.click(tab.button("Parameters")).find("typical").text
    np.testing.assert_allclose(
        tab.plotted()[result.data.groups[0], "two_rate", "fast_rate"], own["fast_rate"], atol=1e-3
    )
    assert "Fixed" not in tab.find("#fit-details").text
    tab.click(tab.button("One against another")).find("pair-y").send_keys("execution noise")
    key = result.data.groups[0], "two_rate", "execution_noise"
    tab.until(lambda: key in tab.plotted())
    np.testing.assert_allclose(tab.plotted()[key], own["execution_noise"], atol=1e-3)
    assert len(tab.click(tab.button("Table")).find("own-values").find_elements("css selector", "tbody tr")) == 6
    tab.click(tab.button("Means and fits"))

    file_store._files.clear()  # as after a restart of the server
    jobs.SLOTS.held.clear()
    assert verdict_on(fitted(tab.reload())) == verdict

    tab.click("export").until("document.querySelector('.export [aria-busy=false]')")
    figure = tab.download('[data-testid="save-figure.pdf"]', tmp_path)
    assert "hand angle (°)" in PdfReader(figure).pages[0].extract_text()
    assert reachlab.load(figure).models == result.study().models

    tab.click("#dialog .close").click("use-fit")
    assert tab.study.groups == (reachlab.Group(name="Data", sequence=reachlab.load("rebound").groups[0].sequence),)
    np.testing.assert_allclose(tab.plotted()["Data", "data", "hand_angle"], result.data.recordings[0].mean, atol=1e-3)
    assert "Your data is not included" in tab.click("share").message
    shared = links.decode(tab.js("return location.hash").removeprefix("#"))
    assert shared == tab.study
    assert "sim00" not in shared.model_dump_json()


def test_a_file_without_a_schedule_takes_the_workbenchs_and_a_bad_file_loses_nothing(start, table, tmp_path):
    table.pivot(index="trial", columns="subject", values="hand_angle").to_csv(path := tmp_path / "wide.csv")
    tab = start(reachlab.load("rebound")).open(path)
    assert "a lane of 164 steps" in tab.find("optional-question").text
    fitted(tab.click("use-lanes")).click("columns").find("role", 1).send_keys("not used")
    tab.until(lambda: "5 participants" in tab.find("#fit-status").text)
    verdict = fitted(tab.click("accept-reading")).find("verdict").text

    for content, cause in (
        (b"", "empty"),
        (b"\x00\x01\xff", "not a table"),
        (b"Dear Sir,\nno,\n", "no rows of numbers"),
    ):
        (bad := tmp_path / f"bad{len(content)}.csv").write_bytes(content)
        assert cause in tab.open(bad).message
        assert tab.find("verdict").text == verdict


def test_a_parameter_is_fixed_or_bounded_and_the_fit_is_saved(start, tmp_path):
    tab = start()
    fitted(tab.click(tab.button("Fit")).click("example-data")).type("high-fast_rate", "0,1")
    tab.until(lambda: "sits on a bound" in fitted(tab).find("#fit-details").text)
    assert "lower bound and then a higher" in tab.type("low-fast_rate", "0.5").message
    tab.find("state-slow_retention").send_keys("fixed")
    fitted(tab.type("value-slow_retention", "1")).click("save-fit")
    saved = json.loads(tab.download("fit-json", tmp_path).read_text())
    assert [saved["fits"][0]["parameters"][name] for name in ("slow_retention", "fast_rate")] == [
        1,
        pytest.approx(0.1, abs=1e-3),
    ]
    assert saved["data"]["simulated"]


def test_slow_work_can_be_cancelled_and_the_rest_stays(start):
    tab = start()
    fitted(tab.click(tab.button("Fit")).click("example-data")).click(tab.button("the mean"))
    fitted(tab).click("fit-more").type("bootstrap", "100000")
    tab.until(lambda: tab.all("cancel-fit") and any("lowest AIC" in each.text for each in tab.all("verdict")))
    tab.js("document.querySelector('[data-testid=cancel-fit]').click()")
    tab.find("resume-fit")
    tab.until(lambda: all(job.done for (_, slot), job in list(jobs.SLOTS.held.items()) if slot.startswith("fit")))
    assert "Two rates has the lowest AIC" in tab.find("verdict").text
