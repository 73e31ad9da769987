"""The static site, opened from disk with no kernel and no network."""

import json
import os
import re
import shutil
from urllib.parse import unquote

import pytest
from axe_playwright_python.sync_playwright import Axe
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette
from playwright.sync_api import expect

from evalteach import cli, demos
from evalteach.course import files
from evalteach.exercises import Lab, lesson_04
from evalteach.live import Slider, Switch
from evalteach.live.player.page import offered
from tests.browser import lab

PART = "4,9,17"  # quick to build, and between them they have every kind of control
PAIRED = "04_mcnemar"
# What is wider than the screen, or scrolls sideways without saying so.
CUT = """() => [...document.querySelectorAll('main *')].filter(part => part.checkVisibility()
    && !part.closest('svg, .wide > *, pre > *, .evalteach-spilling .evalteach-picture')
    && (part.getBoundingClientRect().right > innerWidth
        || part.matches('.wide, pre') && part.scrollWidth > part.clientWidth + 1
            && !part.nextElementSibling?.matches('.cue'))
).map(part => part.outerHTML.slice(0, 99))"""


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory, pytestconfig):
    folder = tmp_path_factory.mktemp("site")
    part = [] if pytestconfig.getoption("--all-lessons") else ["--lessons", PART]
    assert cli.main(["site", str(folder), *part]) == 0
    return folder


def work_every_control(view, demo):
    """Move each control to its far end, one after another, and leave it there."""
    settings = {}
    for name, stops in offered(demo).items():
        control = demo.controls[name]
        part = view.get_by_label(control.label, exact=True)
        settings[name] = stops[0] if demo.settings[name] == stops[-1] else stops[-1]
        if isinstance(control, Switch):
            part.click()
        elif isinstance(control, Slider):
            part.press("Home" if settings[name] == stops[0] else "End")
        elif len(stops) > 1:
            part.select_option(control.text(settings[name]))
        lab.shows(view, demo(**settings))
    for seed in [1, 2] if demo.random else []:
        view.get_by_role("button", name="New sample").click()
        lab.shows(view, demo(**settings, seed=seed))
    for name, settings in demo.presets.items():
        view.get_by_role("button", name=name, exact=True).click()
        lab.shows(view, demo(**settings, seed=2 * demo.random))


def test_each_page_is_light_whole_accessible_and_works_on_a_phone(page, site):
    assert max(path.stat().st_size for path in site.glob("*.html")) < 4_000_000
    page.set_viewport_size({"width": 390, "height": 740})
    paths = [path for path in site.glob("*.html") if ".slides" not in path.name]
    assert len(paths) >= 5
    for path in paths:
        page.goto(path.as_uri())
        links = page.eval_on_selector_all("a", "all => all.map(a => a.getAttribute('href'))")
        local = [unquote(link.partition("#")[0]) for link in links if ":" not in link]
        assert [link for link in local if link and not (site / link).is_file()] == []
        prose = "\n".join(page.locator("main :is(p, li, td, .evalteach-note)").all_text_contents())
        assert not re.search(r"\\[a-z]{2}|\$\$", prose), path.name  # no LaTeX left over
        assert not re.search(r"(?i)run (the|this|all) (next )?cell|Shift\+Enter", prose), path.name

        for fold in page.locator("main > details:has(summary:has-text('What the'))").all():
            assert fold.locator("p").count() > 0, path.name
            expect(fold.locator("p").first).to_be_hidden()

        for name in demos.BY_LESSON.get(path.stem, ()):
            demo = demos.ALL[name].ask()()
            view = page.locator(".evalteach-demo", has_text=demo.question)
            assert view.get_by_role("img").count() == 0
            view.get_by_role("button", name="Skip").click()
            lab.shows(view, demo)
            page.wait_for_function(f"{lab.SMALLEST_LABEL} >= 10")
            work_every_control(view, demo)

        assert page.evaluate("document.documentElement.scrollWidth") <= 390, path.name
        assert page.evaluate(CUT) == [], path.name
        violations = Axe().run(page).response["violations"]
        serious = [v for v in violations if v["impact"] in ("serious", "critical")]
        assert [(path.name, v["id"], v["nodes"][0]["html"][:200]) for v in serious] == []


def test_exercises_are_checked_and_the_notebook_can_be_had(page, site):
    page.goto((site / f"{PAIRED}.html").as_uri())
    expect(page.locator("math mfrac:visible").first).to_be_visible()
    original = files.read(files.lesson_folder() / f"{PAIRED}.ipynb")
    asked = re.findall(r"exercises\.(\w+)\.check", "\n".join(c.source for c in original.cells))
    asked = [name for name in asked if not isinstance(getattr(lesson_04, name), Lab)]
    boxes = page.locator(".evalteach-exercise").all()
    for name, box in zip(asked, boxes, strict=True):
        exercise = getattr(lesson_04, name)
        if box.get_by_role("textbox").count():
            box.get_by_role("textbox").fill(str(exercise.answer))
        elif box.get_by_role("radio").count():
            box.get_by_role("radio", name=re.compile(rf"^\s*\(?{exercise.answer}\b")).check()
        else:
            expect(box.locator("pre")).to_be_hidden()
            box.locator("summary", has_text="Solution").press("Enter")
            expect(box.locator("pre")).to_have_text(exercise.solution().code)
            continue
        box.get_by_role("button", name="Check").click()
        expect(box.get_by_role("status")).to_contain_text("Right.")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the notebook").click()
    theirs, ours = (
        [cell.source for cell in notebook.cells if cell.cell_type == "code"]
        for notebook in (files.read(download.value.path()), original)
    )
    assert theirs == ours


def test_a_slides_figure_can_be_read_on_a_phone_held_either_way(page, site):
    page.set_viewport_size({"width": 390, "height": 740})
    page.goto((site / f"{PAIRED}.slides.html").as_uri())
    slides = json.loads(page.locator("main > script").text_content())
    page.get_by_label("Go to").select_option(
        index=["<img" in s["html"] for s in slides].index(True)
    )
    figure, cue = page.locator(".evalteach-stage img"), page.get_by_text("turn your phone")
    expect(figure).to_have_css("width", "580px")
    expect(cue).to_be_in_viewport()
    assert Axe().run(page).response["violations"] == []
    page.set_viewport_size({"width": 740, "height": 390})
    expect(cue).to_have_count(0)
    expect(figure).to_be_in_viewport(ratio=0.99)


def test_forward_shows_the_rest_of_a_demo_on_a_phone_before_its_next_moment(page, site):
    page.set_viewport_size({"width": 390, "height": 740})
    page.goto((site / f"{PAIRED}.slides.html").as_uri())
    page.get_by_label("Go to").select_option(label=page.get_by_text("Demo:").first.text_content())
    expect(page.get_by_text(demos.paired_errors.question)).to_be_visible()
    page.keyboard.press("r")
    expect(sentence := page.locator(".evalteach-sentence")).not_to_be_in_viewport(ratio=0.99)
    page.get_by_role("button", name="Forward").click()
    expect(sentence).to_be_in_viewport(ratio=0.9)
    expect(sentence).to_have_text(demos.paired_errors.ask()().summary())


def test_the_slides_need_no_kernel_and_keep_their_place(page, site):
    page.goto((site / f"{PAIRED}.html").as_uri())
    page.get_by_role("link", name="Slides").click()
    view, demo = page.locator(".evalteach-demo"), demos.paired_errors.ask()()
    for _ in range(12):
        expect(page.locator(".evalteach-stage :is(h1, h2, h3, .evalteach-picture)")).to_be_visible()
        if view.count():
            break
        page.keyboard.press("PageDown")
    lab.shows(view, demo)
    page.keyboard.press("PageDown")
    page.reload()
    following = next(each for each in demo.presets.values() if each != demo.settings)
    lab.shows(view, demo(**following))


def test_a_page_works_in_firefox(site, tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Firefox on PATH")
    firefox = Marionette(
        bin=program,
        headless=True,
        host="127.0.0.1",
        port=lab.free_port(),
        gecko_log=str(tmp_path / "firefox.log"),
    )
    demo = demos.paired_errors.ask()()
    lead, slider = next(iter(demo.controls.items()))

    def part(selector):
        return firefox.find_element(By.CSS_SELECTOR, f".evalteach-demo {selector}")

    def shows(shown):
        Wait(firefox, 30).until(lambda _: part(".evalteach-sentence").text == shown.summary())

    try:
        firefox.start_session()
        firefox.navigate((site / f"{PAIRED}.html").as_uri())
        part(".evalteach-action").click()  # Skip
        shows(demo)
        part("[type=range]").send_keys(Keys.END)
        shows(demo(**{lead: slider.values[-1]}))
        assert part("[type=range]").computed_label == slider.label
        assert part("[role=img]").rect["height"] > 200
        part(".evalteach-preset").click()
        shows(demo(**next(iter(demo.presets.values()))))
        firefox.refresh()
        shows(demo)  # the question has been answered, and is not asked again
    finally:
        firefox.cleanup()
