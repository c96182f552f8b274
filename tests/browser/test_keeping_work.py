"""Work stays on the device, and opening something else never replaces it."""

from playwright.sync_api import expect

MINE = "a-b b-c"


def test_a_new_tab_offers_to_continue_and_to_forget(user):
    user.type("Edges", MINE).go("Training").press("Step").page.close()
    first = user.new_tab().open()
    assert first.edges() != MINE and first.press("Continue").edges() == MINE
    expect(first.page.get_by_text("1 of 200 trained")).to_be_visible()

    second = user.new_tab().open().press("Continue").type("Edges", "a-second")
    first.type("Edges", "a-first")
    assert (first.reload().edges(), second.reload().edges()) == ("a-first", "a-second")
    first.page.close(), second.page.close()

    last = user.new_tab().open().press("All 2")
    expect(last.page.locator(".recent button")).to_have_count(2)
    last.do(last.page.get_by_role("dialog").get_by_role("button", name="Forget my work").click)
    last.press("Forget everything")
    expect(user.new_tab().open().button("Continue")).to_have_count(0)


def test_back_does_not_follow_a_link_again(new_user):
    link = new_user().open("trees").type("Edges", MINE).share()
    reader = new_user().open().type("Edges", "my-own").visit(link)
    reader.type("Edges", "a-b b-c c-d").go("Embeddings")
    reader.do(lambda: reader.page.evaluate("history.back()"))
    assert reader.edges() == "a-b b-c c-d" and "?s=" not in reader.page.url
    assert reader.press("Back to your work").edges() == "my-own"


def test_an_answer_and_its_tick_outlast_the_tab(new_user):
    student = new_user().open("?lesson=one-edge").tool("Draw").drag("3", "5").settle()
    answer = student.press("Check").edges()
    student.page.close()
    later = student.new_tab().open("course")
    expect(later.page.get_by_text("1 of 16 solved")).to_be_visible()
    assert later.open("?lesson=one-edge").edges() == answer


def test_the_tool_starts_afresh_in_each_lesson_and_the_theme_stays(new_user):
    user = new_user().open("?lesson=trees").tool("Paint").press("Next")
    select = user.sketch().get_by_role("button", name="Select", exact=True)
    expect(select).to_have_attribute("aria-pressed", "true")

    app = user.page.get_by_test_id("stApp")
    user.page.get_by_test_id("stMainMenu").get_by_role("button").click()
    user.page.get_by_role("menuitemradio", name="Dark").click()
    expect(app).to_have_css("color-scheme", "dark")
    user.page.keyboard.press("Escape")
    user.go("Splits").reload()
    expect(app).to_have_css("color-scheme", "dark")


def test_two_files_load_in_one_step_or_not_at_all(user):
    user.type("Edges", MINE).press("Upload").attach("edges.csv", "source,target\nx,y\ny,z\n")
    user.attach("nodes.csv", "id,size\nx,1\nx,2\n", nth=1)
    expect(user.page.get_by_role("dialog")).to_contain_text("Your graph is unchanged")
    assert user.edges() == MINE
    user.attach("nodes.csv", "id,size\nx,1\ny,2\nz,3\n", nth=1).accept()
    assert user.edges() == "x-y y-z" and user.tool("Undo").settle().edges() == MINE


def test_the_gallery_takes_a_number_that_was_not_entered(user):
    user.press("Gallery").page.get_by_label("Nodes to generate").fill("7")
    user.page.locator(".gallery").get_by_role("button", name="Cycle", exact=True).click()
    expect(user.page.get_by_role("dialog")).to_have_count(0)
    assert len(user.settle().nodes()) == 7


def test_an_open_tab_learns_of_an_answer_from_another(new_user):
    first = new_user().open("?lesson=one-edge").tool("Draw").drag("1", "3").settle()
    second = first.new_tab().open("course")
    answer = first.tool("Undo").settle().drag("3", "5").settle().press("Check").edges()
    expect(second.page.get_by_text("1 of 16 solved")).to_be_visible()
    second.settle().do(second.page.get_by_role("link", name="Make two nodes tie").click)
    expect(second.page.get_by_role("textbox", name="Edges")).to_have_value(answer)
