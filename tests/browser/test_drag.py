"""The drag component, held to Python's figures on the awkward data of board/app.py."""

import json
from contextlib import chdir
from pathlib import Path

import pytest
from playwright.sync_api import expect

from fairness.render import words
from scripts.dashboard import APP, serve
from scripts.gestures import answered, centre, drag, hold

FIRST, SECOND = "<b>x</b> ![a](b)", ">50K %{x}"
FIGURES = ("accuracy", "cost", "gap", "selected", "tpr", "fpr", "selection_rate")


@pytest.fixture(scope="module")
def board(browser):
    with chdir(APP.parent), serve(Path(__file__).with_name("board") / "app.py") as running:
        yield running.url


def visit(page, url):
    page.goto(url)
    page.locator(".eo-handle").first.wait_for()
    page.get_by_test_id("stText").wait_for()
    return page


def handle(page, name, place="ROC curve"):
    return page.get_by_role("slider", name=f"{name}: cutoff on the {place}", exact=True)


def on_screen(page):
    names = (*FIGURES, "tp", "fp", "fn", "tn")
    return {name: page.get_by_test_id(f"live-{name}").all_text_contents() for name in names}


def python(page):
    answered(page)
    return json.loads(page.get_by_test_id("stText").text_content())


def solve(page):
    page.get_by_role("button", name="Solve").click()
    expect(page.get_by_test_id("live-gap")).to_have_text("0.0 points")
    return python(page)


def hold_replies(page):
    """Python's replies wait while the returned list is not empty. Call its items to let them go."""
    waiting = []

    def relay(socket):
        def pass_on(message):
            waiting.append(lambda: socket.send(message)) if waiting else socket.send(message)

        socket.connect_to_server().on_message(pass_on)

    page.route_web_socket("**/_stcore/stream", relay)
    return waiting


@pytest.mark.parametrize(
    ("move", "name", "offset", "uses_group"),
    [
        ("each", f"{FIRST}: cutoff on the ROC curve", (45, -50), True),
        ("each", "No positives: cutoff on the histogram", (23, 0), True),
        ("all", f"{FIRST}: cutoff on the ROC curve", (45, -50), False),
        ("shared", "Shared point", (30, 15), True),
        ("shared", "Shared point", (-20, -150), True),
    ],
)
def test_numbers_change_with_the_button_down_and_are_pythons(
    page, board, move, name, offset, uses_group
):
    visit(page, f"{board}?move={move}")
    before, headline = on_screen(page), page.locator(".eo-headline").text_content()
    hold(page.get_by_role("slider", name=name), *offset)
    during = on_screen(page)
    assert during["accuracy"] != before["accuracy"]
    # The headline is about misses, which a group with no positives cannot have.
    is_reworded = page.locator(".eo-headline").text_content() != headline
    assert is_reworded != name.startswith("No positives")
    precision = page.get_by_test_id("extra").text_content()

    page.mouse.up()
    after = python(page)
    assert during == after["shown"] == on_screen(page)
    assert precision == f"Precision: {after['precision']}"
    assert after["uses_group"] == uses_group


def test_a_click_changes_nothing_and_a_drag_leaves_other_groups_lotteries_alone(page, board):
    solved = solve(visit(page, board))
    assert on_screen(page) == solved["shown"]
    assert any(chance < 1 for steps in solved["steps"][1:] for _, chance in steps)
    expect(page.get_by_test_id("lottery-band").filter(visible=True)).not_to_have_count(0)

    handle(page, FIRST).click()
    assert python(page) == solved
    drag(handle(page, FIRST), 40, -40)
    [[cutoff, chance]], *others = python(page)["steps"]
    assert others == solved["steps"][1:]
    assert (float(handle(page, FIRST).get_attribute("aria-valuenow")), chance) == (-cutoff, 1)


def test_a_typed_cutoff_is_exact_and_in_the_users_units(page, board):
    box = visit(page, board).get_by_role("textbox", name=SECOND)
    expect(box.locator("..")).to_contain_text("≤")
    box.fill("612,3456")
    box.press("Enter")
    typed = python(page)
    assert typed["steps"][:2] == [[[-600, 1]], [[-612.3456, 1]]]
    assert on_screen(page) == typed["shown"]
    expect(box).to_have_value("612.3456")

    for unclear in ("1,200", "high", ""):
        box.fill(unclear)
        box.press("Enter")
        assert "Type a number" in box.evaluate("box => box.validationMessage")
    assert python(page) == typed


def test_the_keyboard_moves_a_cutoff_from_nobody_to_everybody(page, board):
    line = handle(visit(page, f"{board}?move=all"), SECOND, "histogram")
    line.press("ArrowRight")
    assert float(line.get_attribute("aria-valuenow")) > 600
    for key, who in (("Home", "Nobody"), ("End", "Everybody")):
        line.press(key)
        expect(page.locator(".eo-headline")).to_contain_text(f"{who} is selected")
        expect(page.get_by_test_id("change-gap")).not_to_have_attribute("data-tone", "better")
        assert on_screen(page) == python(page)["shown"]


def test_a_finger_drags_a_handle(new_visitor, board):
    page = visit(new_visitor(has_touch=True), board)
    x, y = centre(handle(page, FIRST))
    send = page.context.new_cdp_session(page).send
    for kind, rise in (("touchStart", 0), ("touchMove", 30), ("touchMove", 70)):
        send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y - rise}]})
    expect(handle(page, FIRST)).not_to_have_attribute("aria-valuenow", "600")
    send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    after = python(page)
    assert after["steps"][0] != [[-600, 1]]
    assert on_screen(page) == after["shown"]


def test_slow_replies_neither_snap_a_handle_back_nor_lose_a_move(page, board):
    waiting = hold_replies(page)
    visit(page, board)
    waiting.append(lambda: None)
    for name, offset in ((FIRST, 20), (SECOND, -20), (FIRST, 25)):
        drag(handle(page, name, "histogram"), offset, 0)
        page.wait_for_timeout(400)
    wanted = on_screen(page)
    assert len(waiting) > 1
    while waiting:
        waiting.pop(0)()
        assert on_screen(page) == wanted
    assert python(page)["shown"] == wanted


def test_a_policy_set_in_python_ends_the_drag_in_hand(page, board):
    hold(handle(visit(page, board), FIRST), 40, -40)
    page.get_by_role("button", name="Solve").dispatch_event("click")
    expect(page.get_by_test_id("live-gap")).to_have_text("0.0 points")
    page.mouse.move(300, 300)
    page.mouse.up()
    assert python(page)["shown"]["gap"] == ["0.0 points"]


def test_a_clicked_crossing_puts_the_handles_on_its_mark_at_any_zoom(page, board):
    visit(page, board)
    page.get_by_role("button", name="Zoom in").click()
    page.get_by_role("button", name="Zoom out").wait_for()
    mark = page.locator(".scatterlayer .trace").last.locator(".point")
    drag(handle(page, FIRST, "histogram"), 60, 0)
    drag(handle(page, SECOND, "histogram"), 60, 0)
    mark.hover(force=True)
    expect(page.locator(".hovertext")).to_contain_text(f"{FIRST}: cutoff near")
    expect(page.locator(".hovertext")).to_contain_text(f"{SECOND}: cutoff near")
    mark.click(force=True)
    expect(page.get_by_test_id("live-gap")).to_have_text("0.0 points")
    for name in (FIRST, SECOND):
        assert centre(handle(page, name)) == pytest.approx(centre(mark), abs=3)


def test_bands_can_be_switched_on_and_a_swept_curve_grows(page, board):
    visit(page, f"{board}?show=sweep")
    traces = page.locator(".scatterlayer .trace")
    plain = traces.count()
    page.get_by_label("95% bands").check()
    expect(traces).to_have_count(plain + 3)

    def lengths():
        return page.locator("polyline").evaluate_all("all => all.map(e => e.getTotalLength())")

    assert lengths() == [0, 0, 0]
    drag(handle(page, FIRST), 60, -80)
    swept, *others = lengths()
    assert swept > 80
    assert others == [0, 0]


def test_numbers_are_written_as_python_writes_them(page, board):
    visit(page, board)
    shares = [n / 1600 for n in range(1601)] + [1e-5, 0.99999, 0.1 + 0.2, None]
    amounts = [n / 8 for n in range(-40, 40)] + [1234567.5, -999.95]
    written = page.evaluate(
        """async ([shares, amounts]) => {
          const styles = document.querySelector("link[href$='board.css']").href;
          const { percent, points, number } = await import(new URL("format.js", styles));
          return [
            shares.map((share) => [percent(share), percent(share, 0), points(share)]),
            amounts.map((amount) => [number(amount), number(amount, 1, true)]),
          ];
        }""",
        [shares, amounts],
    )
    assert written == [
        [[words.percent(s), words.percent(s, 0), words.points(s)] for s in shares],
        [[words.number(a), words.number(a, 1, signed=True)] for a in amounts],
    ]
