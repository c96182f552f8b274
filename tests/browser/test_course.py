"""The course, the exercises and the projector view."""

from playwright.sync_api import expect

from ui.contents import PAGES
from ui.course.banner import STEPS


def test_the_whole_course_leaves_the_users_graph_alone(user):
    user.type("Edges", "my-own").go("Course").press("Start the course")
    for number, step in enumerate(STEPS.values(), start=1):
        expect(user.page.get_by_role("heading", level=1)).to_contain_text(f"Step {number} of")
        expect(user.page).to_have_title(f"{PAGES[step.page]} · GNN Sketchpad")
        expect(user.answer).to_be_visible()
        expect(user.page.get_by_role("alert")).to_have_count(0)
        if number == 2:
            user.reload()
        if number in (1, 2):
            user.page.get_by_role("button", name="Next").press("Shift")
        if number < len(STEPS):
            # Next keeps the focus from page to page.
            user.do(lambda: user.page.keyboard.press("Enter"))
            expect(user.page.get_by_role("heading", level=1)).to_contain_text(
                f"Step {number + 1} of"
            )
    user.press("Finish")
    assert user.go("Home").edges() == "my-own"


def test_an_exercise_opens_by_link_and_is_solved_by_drawing(user):
    user.type("Edges", "my-own").open("?lesson=fool-wl").press("Check")
    feedback = user.page.locator(".feedback")
    expect(feedback).to_contain_text("Not yet.")
    expect(feedback.locator("svg")).to_be_visible()

    user.tool("Draw", "other")
    for u, v in ["12", "23", "31", "45", "56", "64"]:
        user.drag(u, v, "other")
    drawn = user.settle().edges(1)
    assert user.press("Next").press("Back").edges(1) == drawn
    assert user.press("Restart").tool("Undo").settle().edges(1) == drawn
    expect(user.press("Check").page.locator(".feedback")).to_contain_text("Right.")
    expect(user.press("Leave").page.get_by_role("link", name="Fool the WL test ✓")).to_be_visible()
    assert user.go("Home").edges() == "my-own"


def test_a_projector_link_keeps_only_the_chosen_controls_and_embeds(new_user, tmp_path):
    teacher = new_user().open("trees").gallery("Caffeine").press("Share")
    teacher.page.get_by_role("tab", name="Projector").click()
    link, frame = teacher.share("Projector link"), teacher.share("Code to embed")

    room = new_user(width=1920, height=1080)
    assert len(room.visit(link).choose("Layers", 1).nodes()) == 14
    expect(room.page.get_by_role("combobox")).to_have_count(0)
    expect(room.page.get_by_role("button", name="Gallery")).to_have_count(0)
    assert room.answer.evaluate("answer => parseFloat(getComputedStyle(answer).fontSize)") > 24

    (page := tmp_path / "course.html").write_text(f"<h1>Week 8</h1>{frame}", "utf-8")
    room.page.goto(page.as_uri())
    embedded = room.page.frame_locator("iframe")
    embedded.get_by_role("radio", name="0", exact=True).click()
    expect(embedded.locator(".arithmetic .heading")).to_contain_text("at the input")
