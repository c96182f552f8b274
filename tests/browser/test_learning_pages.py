"""Training, heads, splits and learned pooling."""

import re

from driver import TRAIN
from playwright.sync_api import expect


def trained_epochs(user):
    return int(re.search(r"\((\d+) of", user.page.get_by_text("trained)").inner_text())[1])


def play(user):
    user.page.get_by_role("button", name=TRAIN).click()
    expect(user.page.get_by_text(re.compile(r"\([1-9]\d+ of"))).to_be_visible()
    return user


def pause(user):
    user.button("Pause").click()  # frames end runs too, so only the button shows the stop
    expect(user.button(TRAIN)).to_be_visible()
    return user.settle()


def let_time_pass(user):
    """Fire the timers of the next seconds at once. One left running would ask for a frame."""
    user.page.clock.run_for(2000)
    return user.settle()


def test_paint_labels_train_pause_scrub_and_reset(new_user):
    user = new_user().open("training").press("Paint labels")
    user.click("1").click("2").click("5").tool("blue").click("3").click("4").settle()
    assert [node["letter"] for node in user.nodes().values()] == list("rrbbr")
    user.press("More").type("Epochs", 2000).escape()

    user.page.clock.install()
    paused = trained_epochs(pause(play(user)))
    assert 0 < paused == trained_epochs(let_time_pass(user)) < 2000
    expect(user.page.locator(".scores tbody tr").first).to_contain_text(
        f"Train, epoch {paused}100%"
    )
    assert trained_epochs(user.press("Step")) == paused + 1

    point, runs = user.page.locator(".point").last, user.page.evaluate("sketchpad.runs")
    late = point.get_attribute("transform")
    user.scrub(0)
    expect(user.page.locator(".scores")).to_contain_text("Train, epoch 0")
    assert point.get_attribute("transform") != late
    assert user.settle().page.evaluate("sketchpad.runs") == runs
    assert b'"epoch":0,' in user.press("Export").download("script, epoch 0")

    # The trained weights follow the user, and an edit moves their prediction.
    user.go("Prediction heads")
    expect(user.page.get_by_text("with your trained weights")).to_be_visible()
    before = user.page.locator("g[data-is~=h]").all_text_contents()
    user.tool("Draw").drag("1", "3").settle()
    assert user.page.locator("g[data-is~=h]").all_text_contents() != before
    for title in ("Computation trees", "Embeddings", "Aggregators"):
        expect(user.go(title).page.get_by_text("with your trained weights")).to_be_visible()

    user.go("Training").press("Step").press("Reset")
    assert trained_epochs(user) == 0
    expect(user.go("Prediction heads").page.get_by_text("random weights")).to_be_visible()


def test_training_stops_when_its_user_leaves_and_says_when_it_diverges(new_user):
    user = new_user().open("training").press("More").type("Epochs", 2000).escape()
    user.page.clock.install()
    left_at = trained_epochs(play(user).go("Home").go("Training"))
    let_time_pass(user.go("Home"))
    assert 0 < left_at == trained_epochs(user.go("Training")) < 2000

    user.type("Learning rate", 1000).press(TRAIN)
    expect(user.page.get_by_role("alert")).to_contain_text("Training diverged")


def test_the_projector_view_keeps_the_key_to_the_canvas(new_user):
    user = new_user().open("?lesson=training&projector=1")
    expect(user.page.get_by_text("The canvas shows the right answers")).to_be_visible()
    expect(user.press("Step").page.get_by_text("fill is the prediction")).to_be_visible()
    expect(user.page.get_by_text("The positive class is")).to_be_hidden()


def test_the_ceiling_shows_why_mean_stays_flat(new_user):
    user = new_user().open("compare").press("More").type("Epochs", 40).escape()
    user.gallery("Karate club")
    summaries = user.train().page.locator(".summary")
    expect(summaries.nth(0)).to_contain_text("ceiling 100%")
    assert re.fullmatch(r"(\d+%) ± 0%, ceiling \1", summaries.nth(1).text_content())


def test_a_link_split_phase_by_phase_and_its_leak(new_user):
    user = new_user().open("splits").gallery("Karate club").choose("Split the", "Links")
    expect(user.answer).to_contain_text("19 edges and as many unlinked pairs. Messages pass on 43")
    expect(user.choose("Phase", "Test").answer).to_contain_text(
        "8 edges and as many unlinked pairs. Messages pass on 70"
    )
    user.toggle("Leak the test edges, on purpose")
    expect(user.answer).to_contain_text("can see 8 of the answers")
    leaked, honest = map(float, re.findall(r"0\.\d+", user.page.locator(".problem").inner_text()))
    assert leaked > honest + 0.05
    expect(user.type("Edges", "a-b b-c").answer).to_contain_text("needs at least four edges")


def test_diffpool_on_a_drawn_graph_lights_the_selected_cluster(new_user):
    user = new_user().open("pooling").choose("Pool", "Your graph").tool("Clear").settle()
    for x, y in [(0.1, 0.2), (0.1, 0.8), (0.35, 0.5), (0.65, 0.5), (0.9, 0.2), (0.9, 0.8)]:
        user.click((x, y))
    for u, v in ["12", "23", "13", "34", "45", "56", "46"]:
        user.drag(u, v)
    user.settle().choose("Clusters", "Learned").choose("Level 1", 2)
    trained = "After 200 epochs, DiffPool has 2 clusters, of 3 and 3 nodes"
    expect(user.answer).to_contain_text(trained, timeout=90_000)
    runs = user.settle().page.evaluate("sketchpad.runs")
    expect(user.scrub(0).answer).to_contain_text("After 0 epochs")
    expect(user.scrub(14).answer).to_contain_text(trained)
    assert user.settle().page.evaluate("sketchpad.runs") == runs

    user.press(f"Cluster {user.nodes()['5']['letter']} of level 1").page.mouse.move(0, 0)
    assert [name for name, node in user.nodes().items() if not node.get("faded")] == ["4", "5", "6"]
    expect(user.press("Stage 1").page.locator(".losses")).to_contain_text("link loss")

    user.toggle("One-hot identities")
    expect(user.page.locator(".warning").last).to_contain_text("equal embeddings", timeout=90_000)
