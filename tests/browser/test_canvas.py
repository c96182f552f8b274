"""Drawing, and everything that has to stay in step with the drawing."""

from driver import serve
from playwright.sync_api import expect


def test_twenty_rapid_edits_lose_none(user):
    edit_rapidly(user)


def test_none_is_lost_with_the_fast_reruns_of_community_cloud(new_user, monkeypatch):
    monkeypatch.setenv("STREAMLIT_RUNNER_FAST_RERUNS", "true")
    with serve() as address:
        edit_rapidly(new_user(address).open("verdicts").choose("Compare", "Two nodes"))


def edit_rapidly(user):
    user.tool("Clear").settle().tool("Draw")
    spots = [user.spot((0.1 + 0.2 * (n % 5), 0.15 + 0.2 * (n // 5))) for n in range(20)]
    for spot in spots:
        user.page.mouse.click(*spot)
    user.settle()
    assert user.edges() == " ".join(str(n) for n in range(1, 21))

    for n in range(20):
        user.page.mouse.move(*spots[n])
        user.page.mouse.down()
        user.page.mouse.move(*spots[(n + 1) % 20])
        user.page.mouse.up()
    user.go("Embeddings")  # without waiting for the server
    assert user.edges() == " ".join(f"{n}-{n % 20 + 1}" for n in range(1, 21))


def test_move_paint_erase_undo_and_redo(user):
    before = user.ties().nodes()
    user.drag("3", (0.55, 0.85)).settle()
    moved = user.nodes()
    assert moved["3"]["y"] > before["3"]["y"] + 20
    assert moved["4"] == before["4"]

    user.tool("Paint").tool("blue").click("2").settle()
    expect(user.answer).to_contain_text("can be told from every other node")
    expect(user.page.get_by_role("combobox", name="Input features")).to_have_value(
        "Painted colours"
    )

    (x1, y1), (x2, y2) = user.spot("4"), user.spot("5")
    user.tool("Erase").page.mouse.click((x1 + x2) / 2, (y1 + y2) / 2)
    assert user.click("1").settle().edges() == "2-5 3-4"
    assert user.tool("Undo").tool("Undo").settle().edges() == "1-2 1-5 2-5 4-5 3-4"
    assert user.tool("Redo").settle().edges() == "1-2 1-5 2-5 3-4"
    user.page.keyboard.press("Control+z")
    assert user.settle().edges() == "1-2 1-5 2-5 4-5 3-4"

    assert user.go("Pooling").nodes()["3"]["y"] == moved["3"]["y"]
    assert user.tool("Tidy").settle().nodes()["3"]["y"] != moved["3"]["y"]


def test_typed_edges_and_direction(user):
    where = user.nodes()["5"]
    user.type("Edges", "1-2 1-5 2-5 4-5 4-x y")
    nodes = user.nodes()
    assert set(nodes) == {"1", "2", "4", "5", "x", "y"}
    assert (nodes["5"]["x"], nodes["5"]["y"]) == (where["x"], where["y"])

    assert user.type("Edges", "a-b b-").edges() == "a-b b-"
    expect(user.page.get_by_role("alert")).to_contain_text("has no other end")
    assert set(user.nodes()) == set(nodes)

    assert user.type("Edges", "a-b b-c").toggle("Directed").edges() == "a->b b->c"
    user.ties().choose("Node", "c")
    expect(user.page.locator("svg.tree")).to_have_accessible_name(
        "The depth-2 tree of node c, with 1 leaf"
    )


def test_node_table_edits_names_and_features(user):
    user.go("Computation trees").press("Table").press("Number")
    expect(user.page.get_by_test_id("data-grid-canvas")).to_contain_text("x1")
    grid = user.page.get_by_test_id("stDataFrame")

    def write(column, row, text, shown=None):
        across = grid.bounding_box()["width"] * (0.3, 0.8)[column]
        grid.click(position={"x": across, "y": 33 * (row + 1.5)})
        # The grid is a canvas, but it keeps a table for screen readers, after a column of markers.
        cell = grid.get_by_test_id(f"glide-cell-{column + 1}-{row}")
        expect(cell).to_have_attribute("aria-selected", "true")
        user.page.keyboard.press("Enter")
        editor = user.page.locator(".gdg-input")
        editor.fill(text)
        user.do(lambda: editor.press("Enter"))
        expect(cell).to_have_text(shown or text)

    write(0, 0, "2", shown="1")  # that name is taken, and later edits still count
    expect(user.page.get_by_role("dialog").get_by_role("alert")).to_contain_text("“2”")
    write(1, 4, "7,5")
    write(0, 2, "tail")
    user.page.keyboard.press("Enter")  # the keyboard has moved on to the next row
    user.page.locator(".gdg-input").fill("four")
    user.do(lambda: user.page.keyboard.press("Enter")).reload()
    assert user.edges() == "1-2 1-5 2-5 four-5 tail-four"
    expect(user.page.locator(".arithmetic .result")).to_have_text("7.5")  # 1 ← 2 ← 5


def test_drawing_by_touch(new_user):
    user = new_user(width=390, height=844, has_touch=True, is_mobile=True).open()
    user.tool("Clear").settle()
    for spot in [(0.25, 0.3), (0.75, 0.6)]:
        user.page.touchscreen.tap(*user.spot(spot))
    user.settle()
    touch = user.context.new_cdp_session(user.page)
    start, end = ({"x": x, "y": y} for x, y in (user.spot("1"), user.spot("2")))
    for kind, points in [("touchStart", [start]), ("touchMove", [end]), ("touchEnd", [])]:
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    assert user.settle().edges() == "1-2"


def test_malformed_file_gets_a_message_and_the_drawing_stays(user):
    user.upload("broken.graphml", "<graphml><graph><node id='a'>", close=False)
    expect(user.page.get_by_role("alert")).to_contain_text("Your graph is unchanged")
    assert user.escape().edges() == "1-2 1-5 2-5 4-5 3-4"


def test_two_users_share_nothing_but_the_numbers_of_a_seed(new_user):
    first, second = new_user().open("trees"), new_user().open("trees")
    first.type("Edges", "secret-b").choose("Layers", 1)
    assert second.choose("Network", "GIN").edges() == "1-2 1-5 2-5 4-5 3-4"
    assert "secret" not in second.page.content()

    first.gallery("Five nodes").choose("Layers", 2).choose("Network", "GIN")
    results = [each.page.locator(".arithmetic .result").inner_text() for each in (first, second)]
    assert results[0] == results[1]
    first.press("More").type("Seed of the random weights", 1)
    expect(first.page.locator(".arithmetic .result")).not_to_have_text(results[0])


def test_drawing_and_painting_by_keyboard(user):
    def press(tool, *keys):
        user.sketch().get_by_role("button", name=tool, exact=True).press("Enter")
        user.sketch().locator(".surface").focus()
        for key in keys:
            user.page.keyboard.press(key)
        return user.settle()

    assert press("Draw", "n", "Enter", "ArrowRight", "Enter").edges().endswith("3-4 6-1")
    user.choose("Layers", 0)
    assert press("Paint", "ArrowRight", "Enter").nodes()["2"]["letter"] == "r"
    assert "6" not in press("Erase", "ArrowLeft", "Enter").nodes()
