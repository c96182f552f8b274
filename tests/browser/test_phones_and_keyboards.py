"""A narrow screen under real touch events, and a keyboard that keeps its place."""

from itertools import combinations
from math import dist

from playwright.sync_api import expect

PHONE = {"width": 390, "height": 844, "has_touch": True, "is_mobile": True}


def swipe(user, *fingers):
    """Each finger goes from one point of the screen to another, and rests before it lifts."""
    session = user.context.new_cdp_session(user.page)
    for step in [0, 1, 2, 3, 4, 5, 5]:
        points = [
            {"id": number, "x": x + (to_x - x) * step / 5, "y": y + (to_y - y) * step / 5}
            for number, ((x, y), (to_x, to_y)) in enumerate(fingers)
        ]
        kind = "touchMove" if step else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    user.page.wait_for_timeout(120)
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    return user.settle()


def test_one_finger_scrolls_the_page_unless_it_holds_a_node_and_two_move_the_view(new_user):
    user = new_user(**PHONE).open("trees")

    def state():
        scrolled = user.page.get_by_test_id("stMain").evaluate("(main) => main.scrollTop")
        view = "({view: {network}}) => [network.getScale(), network.getViewPosition().x]"
        return scrolled, *user.sketch().evaluate(view)

    start, before = state(), user.nodes()["4"]["y"]
    x, y = user.spot("4")
    assert swipe(user, ((x, y), (x, y - 40))).nodes()["4"]["y"] < before - 20
    assert "4-2" in swipe(user.tool("Draw"), (user.spot("4"), user.spot("2"))).edges()
    swipe(user.tool("Select"), (user.spot((0.3, 0.9)), user.spot((0.6, 0.9))))
    assert state() == start

    left, right = user.spot((0.4, 0.85)), user.spot((0.55, 0.85))
    swipe(user, *((at, (at[0] + 50, at[1] - 30)) for at in (left, right)))
    assert state()[0] == 0 and state()[2] < start[2] - 20
    swipe(user, (left, user.spot((0.25, 0.85))), (right, user.spot((0.7, 0.85))))
    zoomed = state()
    assert zoomed[0] == 0 and zoomed[1] > 1.5 * start[1]

    swipe(user, (user.spot((0.03, 0.8)), user.spot((0.03, 0.3))))
    assert state()[0] > 80 and state()[1:] == zoomed[1:]


def test_what_matters_is_in_sight_on_a_phone(new_user):
    user = new_user(**PHONE, color_scheme="dark").open("?lesson=fool-wl")
    page = user.page
    user.tool("Paint")
    surface, paints = (
        user.sketch().locator(part).bounding_box() for part in (".surface", ".paints")
    )
    assert paints["y"] >= surface["y"] + surface["height"]
    expect(page.locator("[class*=st-key-editor-] h2")).to_have_text(
        ["Edit graph A", "Edit graph B"]
    )
    expect(user.press("Check").page.locator(".feedback")).to_be_in_viewport(ratio=1)

    page.get_by_test_id("stExpandSidebarButton").click()
    user.do(page.get_by_test_id("stSidebar").get_by_role("link", name="Computation trees").click)
    expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")

    expect(user.press("Share").button("Save the experiment")).to_have_css(
        "color", "rgb(18, 21, 31)"
    )
    user.escape().upload("friends.csv", "person,friend\nann,bob\nbob,cy", close=False)
    expect(user.button("Choose reading 2")).to_be_in_viewport(ratio=1)


def test_a_wide_picture_shows_on_which_side_it_goes_on(new_user):
    user = new_user(**PHONE).open("splits")
    frame = user.page.locator(".figure:has(> .wide)").first
    expect(frame).to_have_class("figure more-right")
    frame.evaluate("(frame) => (frame.scrollLeft = frame.scrollWidth)")
    expect(frame).to_have_class("figure more-left")
    user.resize(1366, 768)
    expect(frame).to_have_class("figure")


def test_verdicts_keeps_the_focus_and_new_nodes_keep_apart(new_user):
    user = new_user().open("verdicts")
    user.type("Edges", "1-2-3-4-5-6-1").type("Edges", "1-2-3-1 4-5-6-4", 1)
    user.do(lambda: user.button("Use as features").press("Enter"))
    expect(user.button("Use as features")).to_have_count(0)
    expect(user.page.locator(".view:has(.power)")).to_be_focused()
    user.do(lambda: user.button("Two nodes").press("Space"))
    expect(user.button("Two nodes")).to_be_focused()

    user.tool("Draw").sketch().locator(".surface").press_sequentially("n" * 15)
    nodes = user.settle().nodes()
    places = [(node["x"], node["y"]) for node in nodes.values()]
    assert len(places) == 21 and min(dist(*pair) for pair in combinations(places, 2)) > 60
    assert user.sketch().evaluate(
        "({view}) => [...view.nodes.values()].every((n) => view.inView(n))"
    )
