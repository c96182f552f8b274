"""Every page on a phone, and under an accessibility scan."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from ui.contents import PAGES

SIDEWAYS = """() => [document.documentElement, document.querySelector('[data-testid=stMain]')]
    .some((box) => box.scrollWidth > box.clientWidth)"""
# Streamlit's own header and widgets are not ours to mend, but their labels and colours are.
OURS = {"include": [[".view"], [".sketch"], [".st-key-heading"], [".st-key-lesson"]]}
EVERYWHERE = {"runOnly": ["color-contrast", "label", "button-name", "link-name", "image-alt"]}


def serious_faults(user):
    scans = Axe().run(user.page, context=OURS), Axe().run(user.page, options=EVERYWHERE)
    return [
        (fault["id"], [node["html"][:200] for node in fault["nodes"][:2]])
        for scan in scans
        for fault in scan.response["violations"]
        if fault["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_no_serious_fault_and_no_sideways_scroll(new_user, scheme):
    user, faults = new_user(color_scheme=scheme).open(), {}
    if scheme == "dark":
        user.gallery("Les Misérables")
    for title in PAGES.values():
        assert not user.go(title).resize(390, 844).page.evaluate(SIDEWAYS), title
        if found := serious_faults(user.resize(1366, 768)):
            faults[title] = found
        assert user.answer.bounding_box()["y"] < 400, title
    assert not faults
