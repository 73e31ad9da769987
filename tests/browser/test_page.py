"""The player fed by a stored grid, as `demo.save` writes it, opened from disk."""

import re
from dataclasses import replace
from itertools import product

import pytest
from playwright.sync_api import expect

from evalteach import demos
from evalteach.live import Guess, Place, Slider, player
from tests.browser import lab
from tests.live.toy import AWKWARD_TEXT, safe_toy

MOVABLE = replace(
    safe_toy,
    controls={
        "x": Slider("Across", range(0, 101, 25), 50, drag=Place(0, "x", lambda _, x: x / 100)),
        "y": Slider("Up", [0.2, 0.5, 0.8], 0.5, ".0%", drag=Place(0, "y")),
    },
    compute=lambda rng, x, y: (x / 100, y),
    draw=lambda point, ax: ax.plot(*point, "o"),
    describe=lambda point: f"At {point}.",
    presets={},
    random=False,
    question="How <b>far</b> across?",
    guess=Guess(lambda point: point[0], settings={"x": 75}, unit="%", place=Place(0)),
)


@pytest.fixture
def opened(page, tmp_path):
    def save_and_open(demo):
        demo.save(tmp_path / "demo.html")
        page.goto((tmp_path / "demo.html").as_uri())
        return page.locator(".evalteach-demo")

    return save_and_open


def point(view, x, y):
    """Where these data coordinates are on the screen, going by the ticks' own labels."""
    box = view.locator(".evalteach-zone").bounding_box()
    label = view.locator("svg text", has_text="0.6").first.bounding_box()
    assert box["x"] + 0.6 * box["width"] == pytest.approx(label["x"] + label["width"] / 2, abs=2)
    return box["x"] + x * box["width"], box["y"] + (1 - y) * box["height"]


def test_every_combination_of_controls_works_in_three_samples(opened):
    view, pictures = opened(safe_toy), set()
    for seed in range(3):
        for (key, n), shape, loud in product([("Home", 1), ("End", 50)], "os", [False, True]):
            view.get_by_role("slider", name="Points").press(key)
            view.get_by_role("combobox", name="Shape").select_option(shape)
            view.get_by_role("checkbox", name="Loud").set_checked(loud)
            lab.shows(view, safe_toy(n=n, shape=shape, loud=loud, seed=seed))
            pictures.add(view.get_by_role("img").inner_html())
        view.get_by_role("button", name="New sample").click()
    assert len(pictures) == 24


def test_free_text_becomes_a_choice_and_stays_text(opened):
    texts = [*AWKWARD_TEXT, "</template></script>", '<path d="sentence"']
    demo = replace(
        safe_toy,
        controls={"words": safe_toy.controls["words"]},
        compute=lambda rng, words: safe_toy(words=words).result(),
        presets={words: {"words": words} for words in texts},
    )
    view = opened(demo)
    expect(view).to_contain_text("In the notebook you can type your own")
    for words in texts:
        view.get_by_role("combobox").press("ArrowDown")
        lab.shows(view, demo(words=words))
        assert view.get_by_role("img").locator("text").text_content() == words


def test_the_guess_comes_first_and_is_then_marked_beside_the_answer(opened, page):
    view = opened(MOVABLE.ask())
    assert view.inner_text().startswith("How <b>far</b> across?")
    assert "75" not in page.locator("body").inner_text()
    assert view.get_by_role("img").count() == 0
    for typed, complaint in [("", "Make a guess"), ("lots", "in digits"), ("120", "0 to 100")]:
        view.get_by_label("Your guess").fill(typed)
        view.get_by_role("button", name="Reveal").click()
        expect(view.get_by_role("alert")).to_contain_text(complaint)
    view.get_by_label("Your guess").fill("12,5 %")
    page.keyboard.press("Enter")
    lab.shows(view, MOVABLE(x=75))
    expect(view).to_contain_text("Your guess: 12.5% The answer: 75%")
    line = view.locator(".evalteach-guesses")
    assert line.locator("path").evaluate("path => path.getBoundingClientRect().x") == pytest.approx(
        point(view, 0.125, 0)[0], abs=2
    )
    view.get_by_role("slider").first.press("Home")
    expect(line).to_be_hidden()  # the guess was about other settings


def test_a_choice_or_a_skip(opened, page):
    view = opened(replace(MOVABLE, guess=Guess(lambda _: "Far", options=["Near", "Far"])).ask())
    view.get_by_role("radio", name="Near").check()
    view.get_by_role("button", name="Reveal").click()
    expect(view).to_contain_text("Your guess: Near The answer: Far")
    page.reload()
    view.get_by_role("button", name="Skip").click()
    expect(view).to_contain_text("The answer: Far")
    expect(view).not_to_contain_text("Your guess")


def test_dragging_with_a_mouse(opened, page):
    view = opened(MOVABLE)
    page.mouse.move(*point(view, 0.5, 0.5))
    page.mouse.down()
    page.mouse.move(*point(view, 0.28, 0.75), steps=5)
    lab.shows(view, MOVABLE(x=25, y=0.8))
    page.mouse.move(*point(view, 1.05, 0.75), steps=5)
    page.mouse.up()
    page.mouse.move(*point(view, 0.1, 0.1))
    lab.shows(view, MOVABLE(x=100, y=0.8))


@pytest.fixture
def on_a_phone(browser, tmp_path):
    with browser.new_context(has_touch=True, is_mobile=True) as context:
        page = context.new_page()

        def open_page(demo, size=(390, 640)):
            page.set_viewport_size({"width": size[0], "height": size[1]})
            demo.save(tmp_path / "demo.html")
            page.goto((tmp_path / "demo.html").as_uri())
            return page, page.locator(".evalteach-demo")

        yield open_page


def swipe(page, *points):
    screen = page.context.new_cdp_session(page)
    for k, (x, y) in enumerate(points):
        touch = {"type": "touchMove" if k else "touchStart", "touchPoints": [{"x": x, "y": y}]}
        screen.send("Input.dispatchTouchEvent", touch)
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def two_panels(figure):
    left, right = figure.subplots(1, 2)
    left.set_title("Left")
    right.set_title("Right")
    return [right]


@pytest.mark.parametrize("size", [(390, 640), (740, 340)])
@pytest.mark.parametrize("under", ["[type=range]", ".evalteach-zone", "[data-axis=x]"])
def test_a_finger_that_scrolls_the_page_moves_nothing(on_a_phone, under, size):
    page, view = on_a_phone(replace(MOVABLE, panels=two_panels), size)
    page.add_style_tag(content="body { padding: 200px 0 2000px }")
    (target := view.locator(under).first).scroll_into_view_if_needed()
    box, top = target.bounding_box(), page.evaluate("scrollY")
    x, y = box["x"] + 0.1 * box["width"], box["y"] + box["height"] / 2
    swipe(page, *((x + k, y - 5 * k * k) for k in range(6)))
    page.wait_for_function(f"scrollY > {top} + 50")
    lab.shows(view, MOVABLE)


def test_a_finger_can_drag_a_grip_upwards(on_a_phone):
    page, view = on_a_phone(replace(MOVABLE, panels=two_panels))
    (grip := view.locator("[data-axis=y]")).scroll_into_view_if_needed()
    box = grip.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    swipe(page, (x, y), (x, y - 30), (x, y - 80))
    lab.shows(view, MOVABLE(y=0.8))


def test_a_label_that_comes_to_cross_a_cut_makes_the_picture_whole(on_a_phone):
    def draw(point, ax):
        ax.text(0, 0.5, "Do not claim that it helped" if point[0] == 1 else "", ha="center")

    _, view = on_a_phone(replace(MOVABLE, panels=two_panels, draw=draw))
    expect(view.locator(".evalteach-picture")).to_have_count(2)
    view.get_by_role("slider").first.press("End")
    expect(view.locator(".evalteach-picture")).to_have_count(1)
    expect(view).to_have_class(re.compile("evalteach-spilling"))


def test_a_phone_held_sideways_has_the_picture_beside_the_controls(on_a_phone):
    page, view = on_a_phone(MOVABLE, (740, 340))
    for part in (view.get_by_role("img"), view.get_by_role("slider").last):
        expect(part).to_be_in_viewport(ratio=1)
    page.wait_for_function(f"{lab.SMALLEST_LABEL} >= 10")


def test_one_wide_panel_scrolls_on_a_phone_until_all_of_it_is_asked_for(on_a_phone):
    page, view = on_a_phone(MOVABLE)
    expect(view).to_have_class(re.compile("evalteach-spilling"))
    page.wait_for_function(
        f"{lab.SMALLEST_LABEL} >= 10 && document.documentElement.scrollWidth <= 390"
    )
    # The tap comes first, because Chromium ignores a tap while a swipe is still gliding.
    view.get_by_role("button", name="See it all").tap()
    expect(view.get_by_role("img")).to_be_in_viewport(ratio=1)
    swipe(page, *(point(view, x, 0.5) for x in (0.5, 0.4, 0.2, 0.05)))
    lab.shows(view, MOVABLE(x=0))


def test_panels_wrap_on_a_phone_and_a_finger_can_drag_in_the_lower_one(on_a_phone):
    page, view = on_a_phone(replace(MOVABLE, panels=two_panels))
    pictures = view.locator(".evalteach-picture")
    expect(pictures).to_have_count(2)
    expect(view.get_by_role("img")).to_have_count(1)
    page.wait_for_function(f"{lab.SMALLEST_LABEL} >= 11.9")
    page.evaluate("scrollTo(0, 9999)")
    expect(pictures.last).to_be_in_viewport(ratio=0.99)
    expect(view.get_by_role("slider").first).to_be_in_viewport()
    grip = pictures.last.locator(".evalteach-grip[data-axis=x]").bounding_box()
    x, y = grip["x"] + grip["width"] / 2, grip["y"] + grip["height"] / 2
    swipe(page, (x, y), (x - 40, y), (20, y))
    lab.shows(view, MOVABLE(x=0))
    page.set_viewport_size({"width": 800, "height": 390})
    expect(pictures).to_have_count(1)
    lab.shows(view, MOVABLE(x=0))


@pytest.mark.parametrize(
    ("typed", "y"), [("80", 0.8), ("0.2", 0.2), ("72%", 0.8), ("1/4", 0.2), ("many", 0.5)]
)
def test_a_typed_value_moves_to_the_nearest_stop_and_shows_that_stop(opened, page, typed, y):
    view = opened(MOVABLE)
    view.get_by_text("50%", exact=True).click()
    page.keyboard.type(f"{typed}\n")
    lab.shows(view, MOVABLE(y=y))
    expect(view.locator(".evalteach-value").last).to_have_text(f"{y:.0%}")


PERCENT, COUNT = {"unit": "%"}, {"unit": "cases each"}
POINTS, SHARE = {"unit": "points"}, {"decimals": 2, "share": True}
READINGS = [
    (PERCENT, ["85", "85%", "85 %", "85 per cent", "about 85", "85.", "+85", "17/20"], [85]),
    (PERCENT, ["0.85", "0,85", ".85"], [0.85, 85]),
    (PERCENT, ["0.85%", "0,85 %"], [0.85]),
    (PERCENT, ["1/4", "1 in 4", "25 out of 100"], [25]),
    (PERCENT, ["1/3"], [33.3]),
    (PERCENT, ["1"], [1]),
    (PERCENT, ["1.0"], [1, 100]),
    (PERCENT, ["80-90", "<5", "5+", "1/0", "1/2/3", "8 5", "1.2.3", "half", "85 cases"], []),
    (COUNT, ["2,500", "2 500", "2'500", "2.5k", "2,5 K", "2.5 thousand", "2.5e3"], [2500]),
    (COUNT, ["2500 cases", "2,500 cases each", "2,500.0", "2.500,0"], [2500]),
    (COUNT, ["2.500"], [2500, 2.5]),
    (COUNT, ["1,000,000", "1.000.000", "1 million"], [1e6]),
    (COUNT, ["2m", "2 hundred", "25%", "1/4", "10^3", "2x", "1,00,000", "1e999", "-"], []),
    (POINTS, ["−3", "-3 pts", "-3%", "– 3 points"], [-3]),
    (POINTS, ["0.03"], [0.03, 3]),
    (SHARE, ["0.85", "0,85", "85%", "17/20", "0,850"], [0.85]),
    (SHARE, ["85"], [0.85, 85]),
    ({"decimals": 1}, ["2,500"], [2500, 2.5]),
    ({"unit": "km"}, ["2 km"], [2]),
]


def test_a_typed_number_has_its_one_meaning_or_both_or_none(page):
    page.add_script_tag(content=player.script())
    for field, texts, meanings in READINGS:
        for text in texts:
            read = page.evaluate("([text, field]) => readings(text, field)", [text, field])
            assert read == meanings, (text, field)


def test_each_sliders_own_values_can_be_typed(page):
    page.add_script_tag(content=player.script())
    for demo in demos.ALL.values():
        for control in demo.controls.values():
            if isinstance(control, Slider):
                stops = [control.text(value) for value in control.values]
                slider = {"stops": stops, "numbers": list(control.values)}
                typed = "s => s.stops.map(text => s.stops[typedStop(text + ' ', s)])"
                assert page.evaluate(typed, slider) == stops, control.label


def test_a_share_in_a_field_of_percent_is_questioned_and_can_be_guessed_again(opened, page):
    view = opened(MOVABLE.ask())
    for meant in ("0.85%", "85%"):
        view.get_by_label("Your guess").press_sequentially("0.85\n")
        expect(view.get_by_role("alert")).to_have_text("Do you mean 0.85% or 85%?")
        view.get_by_role("button", name=meant, exact=True).click()
        expect(view).to_contain_text(f"Your guess: {meant} The answer: 75%")
        lab.shows(view, MOVABLE(x=75))
        view.get_by_role("slider").first.press("Home")
        view.get_by_role("button", name="Guess again").click()


MARK_GUESSES = """spec => [-0.2, 0, 0.1, 0.3, 0.5, 0.7, 0.85, 0.95, 1, 1.2].flatMap(share => {
    const [low, high] = spec.ask.on[0].ends;
    const player = new Player(spec, {update() {}});
    const view = new View(player, document.body, {again: true});
    player.set({guess: String((low + share * (high - low)) * spec.ask.scale)});
    const tags = [...view.root.querySelectorAll('.evalteach-guesses text')];
    const words = [...view.root.querySelectorAll('text')].filter(text => !tags.includes(text));
    const box = element => element.getBoundingClientRect();
    const covers = (tag, text) => overlap(box(tag), box(text))
        && tag.closest('.evalteach-picture').contains(text);
    const faults = words.filter(text => tags.some(tag => covers(tag, text)))
        .map(text => `${share} covers ${text.textContent}`);
    if (tags.length < spec.ask.on.length) faults.push(`${share} has no tag`);
    if (document.documentElement.scrollWidth > innerWidth) faults.push(`${share} is too wide`);
    view.remove();
    return faults;
})"""


@pytest.mark.parametrize("width", [390, 600])
def test_no_tag_of_a_guess_covers_words_or_widens_the_page(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.add_style_tag(content=player.CSS)
    page.add_script_tag(content=player.script())
    for name, demo in demos.ALL.items():
        if demo.guess.place:
            assert page.evaluate(MARK_GUESSES, demo.ask().widget().spec) == [], name


def test_the_line_of_a_guess_leaves_the_numbers_that_it_meets_untouched(opened):
    label = {"ha": "center", "size": 30}
    view = opened(replace(MOVABLE, draw=lambda _, ax: ax.text(0.5, 0.5, "75%", **label)).ask())
    pictures = []
    for guess in ("5", "50"):
        view.get_by_label("Your guess").press_sequentially(f"{guess}\n")
        pictures.append(view.get_by_role("img").get_by_text("75%").screenshot())
        view.get_by_role("button", name="Guess again").click()
    assert pictures[0] == pictures[1]
