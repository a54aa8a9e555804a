"""The report in real headless Chromium."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from adlift.cli import main
from harness.made_up_results import WITHHELD, placement_rows, study_rows, write_export

MARKUP = "<script>alert(1)</script>"
ODD_LABEL = '$a^$ </text><b id="x">'
LONG_NAME = "campaign_" * 12


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium and os.environ.get("CI") != "true":
        pytest.skip("chromium is not on PATH")
    assert chromium, "CI must install chromium"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


def written(folder, *studies):
    main(
        ["report", "--export", str(write_export(folder, *studies)), "--out", str(folder / "r.html")]
    )
    return (folder / "r.html").as_uri()


@pytest.fixture(scope="module")
def odd_report(tmp_path_factory):
    return written(
        tmp_path_factory.mktemp("odd"),
        study_rows(MARKUP, label=ODD_LABEL, outcome=MARKUP, arm=MARKUP),
        study_rows(LONG_NAME, label=LONG_NAME, outcome=LONG_NAME, incremental=123456789.0),
        study_rows("春のメール", label="地域", **WITHHELD, verdict="fail", reason=MARKUP),
        placement_rows(MARKUP, 2200, decision="test", currency="CHF"),
        placement_rows(LONG_NAME, -1234567, decision="cut", currency="CHF"),
    )


@pytest.fixture
def page(browser):
    context = browser.new_context(offline=True)
    yield context.new_page()
    context.close()


def test_it_needs_nothing_but_its_own_file(page, odd_report):
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.goto(odd_report)
    assert (requests, complaints) == ([odd_report], [])
    ids = page.eval_on_selector_all("[id]", "all => all.map(element => element.id)")
    assert len(ids) == len(set(ids))
    links = page.eval_on_selector_all("a, use", "all => all.map(a => a.href.baseVal ?? a.hash)")
    assert {link.removeprefix("#") for link in links} <= set(ids)


def test_users_text_stays_text(page, odd_report):
    page.goto(odd_report)
    assert page.locator("script, b, #x").count() == 0
    assert MARKUP in page.locator("h3").all_inner_texts()
    assert ODD_LABEL in page.locator("svg text").all_text_contents()


@pytest.mark.parametrize("width", [360, 768, 1280])
def test_nothing_spills_over_the_edge_or_is_too_small_to_read(page, odd_report, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(odd_report)
    assert page.evaluate("document.documentElement.scrollWidth") == width
    cut_off = (
        "all => all.filter(box => box.scrollWidth > box.clientWidth).map(box => box.innerText)"
    )
    assert page.eval_on_selector_all(".scrolls, .tiles, .overview", cut_off) == []
    labels = page.eval_on_selector_all(
        "svg text",
        """all => all.map(text => {
            const own = text.getBoundingClientRect(), card = text.closest('.card').getBoundingClientRect();
            const pixels = parseFloat(getComputedStyle(text).fontSize) * Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b);
            return {text: text.textContent, fits: own.left >= card.left && own.right <= card.right, pixels};
        })""",  # noqa: E501
    )
    assert len(labels) > 200
    assert [label for label in labels if not label["fits"] or label["pixels"] < 9] == []


def test_no_word_breaks_in_the_middle_on_a_phone(page, tmp_path):
    page.set_viewport_size({"width": 360, "height": 800})
    loser = placement_rows("retargeting", -400, decision="cut")
    page.goto(written(tmp_path, loser, study_rows("reactivation", outcome="subscriptions")))
    broken = page.evaluate(
        r"""() => {
            const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), found = [];
            while (texts.nextNode()) for (const word of texts.currentNode.data.matchAll(/[^\s-]+/g)) {
                const range = new Range();
                range.setStart(texts.currentNode, word.index);
                range.setEnd(texts.currentNode, word.index + word[0].length);
                if (new Set([...range.getClientRects()].map(box => box.top)).size > 1) found.push(word[0]);
            }
            return found;
        }"""  # noqa: E501
    )
    assert broken == []


def test_many_studies_are_folded_and_reached_by_links_and_all_printed(page, tmp_path):
    studies = [study_rows(f"study {number:02}", features=200) for number in range(14)]
    page.goto(written(tmp_path, *studies))
    last_chart = page.locator(".evidence svg").last
    assert not last_chart.is_visible()
    page.emulate_media(media="print")
    assert last_chart.evaluate("chart => chart.checkVisibility()")
    page.emulate_media(media="screen")

    page.get_by_role("link", name="study 13").click()
    page.locator(".finding:has(:target)").get_by_role("link", name="See the evidence").click()
    assert page.locator("details[open] h3").all_inner_texts() == ["study 13"]
    assert last_chart.is_visible()
