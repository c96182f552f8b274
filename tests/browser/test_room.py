"""The page fits its window."""

MEASURE = """() => {
    const box = (selector) => document.querySelector(selector).getBoundingClientRect();
    return {
        type: parseFloat(getComputedStyle(document.querySelector(".answer")).fontSize),
        menu: box("[data-testid=stSelectbox]").width,
        left: innerHeight - box(".st-key-editor-graph").bottom,
        right: innerHeight - box(".st-key-room").bottom,
        picture: box(".st-key-room .picture").width,
        canvas: box(".surface").height,
    };
}"""


def test_a_page_grows_with_the_window_and_its_pictures_fit_a_short_one(new_user):
    user = new_user().open("verdicts")
    sizes = (1366, 768), (1920, 1080), (1536, 864), (1536, 660)
    laptop, monitor, zoomed, short = (user.resize(*size).page.evaluate(MEASURE) for size in sizes)
    for part in ("type", "menu", "picture", "canvas"):
        assert monitor[part] > 1.3 * laptop[part], part
    for window in (laptop, monitor, zoomed, short):
        assert 0 <= window["left"] < 20 and window["right"] >= 0
    assert 1.25 * zoomed["type"] > 1.03 * monitor["type"]  # the monitor, with the browser at 125%
    assert short["picture"] < 0.95 * zoomed["picture"]

    assert user.type("Edges", "a-b:").page.locator(".problem").is_visible()
    assert user.page.evaluate(MEASURE)["canvas"] == short["canvas"]
