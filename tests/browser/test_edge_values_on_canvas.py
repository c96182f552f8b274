"""Weights, types and molecules: drawn, typed, edited and pasted."""

from playwright.sync_api import expect


def write(user, text):
    expect(user.page.locator(".value-box")).to_be_focused()
    user.page.keyboard.type(text)
    return user.do(lambda: user.page.keyboard.press("Enter"))


def test_typed_values_are_drawn_for_as_long_as_they_are_input(user):
    user.type("Edges", 'a-b:1 b-c (6) c-d:-2:"<i>foe"')
    expect(user.page.get_by_role("status")).to_contain_text("from None to weight and type")
    lines = user.lines()
    assert lines["a-b"]["width"] < lines["c-d"]["width"] < lines["b-c"]["width"]
    assert lines["c-d"]["color"] != lines["a-b"]["color"]
    assert user.edge_labels() == ["1", "6", "−2, <i>foe"]
    expect(user.sketch().locator(".key")).to_have_text("<i>foe")

    assert user.toggle("Directed").edges() == 'a->b:1 b->c:6 c->d:-2:"<i>foe"'
    assert user.choose("Edge input", "None").edge_labels() == []
    assert len({line["width"] for line in user.lines().values()}) == 1
    # The weights that were off come on with a new one, and the box must then hold them all.
    assert user.type("Edges", "a->b:9 b->c c->d").edges() == "a->b:9 b->c:6 c->d:-2"
    assert user.reload().edge_labels() == ["6", "9", "−2"]


def test_a_value_is_edited_by_mouse_and_by_keyboard(user):
    expect(user.ties().answer).to_contain_text("no GNN can tell")
    assert write(user.click_edge("1", "5", click_count=2), "3").edges() == "1-2 1-5:3 2-5 4-5 3-4"
    expect(user.page.get_by_role("combobox", name="Edge input")).to_have_value("weight")
    expect(user.answer).to_contain_text("can be told from every other node")

    assert "1-5:3 " in write(user.click_edge("1", "5"), "2,5").edges()
    expect(user.page.get_by_role("alert")).to_contain_text("Cannot read “2,5”")
    user.click_edge("1", "5").page.keyboard.type("7")
    user.page.keyboard.press("Escape")

    def press(tool, *keys):
        user.sketch().get_by_role("button", name=tool, exact=True).press("Enter")
        user.sketch().locator(".surface").focus()
        for key in keys:
            user.page.keyboard.press(key)
        return user

    assert write(press("Select", "e", "Enter"), "old pal").edges().startswith('1-2:"old pal" 1-5:3')
    expect(user.sketch().locator(".surface")).to_be_focused()
    assert press("Erase", "e", "e", "Enter").settle().edges() == '1-2:"old pal" 2-5 4-5 3-4'
    assert user.tool("Undo").tool("Undo").settle().edges() == "1-2 1-5:3 2-5 4-5 3-4"


def test_a_tap_on_an_edge_opens_its_value(new_user):
    user = new_user(width=390, height=844, has_touch=True, is_mobile=True).open()
    user.sketch().scroll_into_view_if_needed()
    (x1, y1), (x2, y2) = user.spot("4"), user.spot("5")
    user.page.touchscreen.tap((x1 + x2) / 2, (y1 + y2) / 2)
    assert "4-5:2" in write(user, "2").edges()


def test_pasted_molecules_differ_by_their_bonds(new_user):
    user = new_user().open("verdicts").paste_smiles("c1ccncc")
    box = user.page.get_by_label("Paste a molecule as SMILES")
    expect(user.page.get_by_role("alert")).to_contain_text("a ring is not closed")
    expect(box).to_have_value("c1ccncc")
    assert set(user.nodes()) == set("12345")

    user.type("Paste a molecule as SMILES", "c1ccncc1").press("SMILES", 1)
    expect(box).to_be_focused()
    user.type("Paste a molecule as SMILES", "C1CCNCC1")
    assert user.nodes()["N4"]["atom"] == ["N", "4"]
    assert all(line["strands"] for line in user.lines().values())
    assert not any("strands" in line for line in user.lines("other").values())
    expect(user.answer).to_contain_text("the inputs differ")

    user.choose("Edge input", "None")
    expect(user.answer).to_contain_text("These graphs are isomorphic")
    expect(user.sketch().locator(".key")).to_have_text("Bond types are not input")

    menu = user.go("Home").page.get_by_role("combobox", name="Input features")
    expect(menu).to_have_value("Atoms")
    user.type("Edges", "a-b").type("Edges", "a-b-c")
    expect(menu).to_have_value("Table columns")
