"""From the count of mistakes to one of them, and erasing the edge that it blames."""

import re

from playwright.sync_api import expect


def test_erasing_the_strongest_edge_gives_the_promised_number(new_user):
    user = new_user().open("training").gallery("Karate club").press("Step")
    user.do(user.page.get_by_role("button", name=re.compile(r"\d+ mistakes")).click)
    second = user.page.locator(".mistakes tbody button").nth(1)
    name = second.inner_text()
    user.do(second.click)

    strongest, now = user.page.locator(".influence tbody tr").first, user.page.locator("b.now")
    ends = strongest.locator("[data-light]").inner_text().removeprefix("Edge ").split("–")
    before, promised = now.inner_text(), strongest.locator(".after").inner_text()
    assert promised != before
    user.tool("Erase").do(lambda: user.click_edge(*ends))
    expect(now).to_have_text(promised)
    expect(user.page.locator(".influence")).to_contain_text(f"It was at {before}.")
    expect(user.answer).to_contain_text(f"node {name} it predicts")
