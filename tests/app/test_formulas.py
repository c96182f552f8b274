"""The notation of a layer's formula, as MathML."""

import random
from xml.etree import ElementTree

import pytest

from ui.views.formulas import maths

ARITY = {"mfrac": 2, "msub": 2, "msup": 2, "munder": 2, "msubsup": 3}


def shape(element):
    """Such as `mfrac(1 d)`, with a marked term as `term:…`."""
    inside = element.text or " ".join(shape(each) for each in element if each.tag != "mspace")
    if term := element.get("data-term"):
        return f"{term}:<{inside}>"
    return inside if element.text else f"{element.tag}<{inside}>"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1/√(d_u d_v)", "mfrac<1 msqrt<mrow<msub<d u> msub<d v>>>>"),
        ("a + b/c + d", "a + mfrac<b c> + d"),
        ("(a + b)/f(x) y", "mfrac<mrow<a + b> mrow<f mrow<( x )>>> y"),
        ("a/b/c", "mfrac<mfrac<a b> c>"),
        ("Σ_{u ∈ N} h_u / d", "munder<∑ mrow<u ∈ N>> mfrac<msub<h u> d>"),
        ("α_{vu} W_self h_uᵀ", "msub<α mrow<v u>> msub<W self> msubsup<h u T>"),
        ("[σ]([W h|W] [+ b|+])", "σ:<σ> mrow<( W:<W h> +:<+ b> )>"),
        ("[f(W|a] [h|b])", "a:<f> mrow<a:<( W> b:<h> )>"),
        (r"\[x\] <b>", "mrow<[ x ]> < b >"),
    ],
)
def test_the_notation_is_read_as_it_is_meant(text, expected):
    assert shape(ElementTree.fromstring(maths(text))) == f"math<mrow<{expected}>>"


def test_any_text_gives_whole_elements_and_loses_no_letter():
    rng = random.Random(0)
    for _ in range(2000):
        text = "".join(rng.choices("x1 _^/√(){}|Σ+ᵀ<&", k=rng.randint(0, 14)))
        root = ElementTree.fromstring(maths(text))
        assert all(len(each) == ARITY.get(each.tag, len(each)) for each in root.iter())
        assert "".join(root.itertext()).count("x") == text.count("x")
