"""The steps use no term before they introduce it, which they do by writing it in bold."""

import re

import pytest

from ui.course.banner import EXERCISES, LESSONS, STEPS, lesson_text
from ui.course.faces import FACES

# Patterns, in any case unless they have a capital.
GLOSSARY = [
    "messages?", "layers?", "computation trees?", "weights?", "activations?", "embeddings?",
    "equivarian(t|ce)", "multisets?", "aggregators?", "WL|Weisfeiler-Lehman", "isomorphic",
    "features?", "injective", "GCN", "GAT", "GIN", "attention", "softmax", "ReLU", "heads?",
    "loss(es)?", "pooling", "readout", "DiffPool", "validation", "leaks?", "epochs?", "AUC",
    "RMSE", "ceiling", "degrees?", "vectors?", "ties?", "clusters?", "training", "accuracy",
    "over-smoothing", "over-squashing", "virtual node", "homophily", "heterophily", "MLP",
    "GraphSAGE", "skip",
]  # fmt: skip


STEP_TEXTS = {name: lesson_text(name) for name in STEPS}
EXERCISE_TEXTS = {name: f"{lesson_text(name)} {each.hint}" for name, each in EXERCISES.items()}


def first_use(term, texts):
    """The first text with the term, and whether the term first stands there in bold."""
    for name, text in texts.items():
        if found := re.search(rf"\b({term})\b", text, flags=re.IGNORECASE * term.islower()):
            return name, text[: found.start()].count("**") % 2 == 1
    return None, False


def test_first_use_tells_bold_from_plain():
    assert first_use("loss", {"a": "**Try it:** no", "b": "The **Loss** is"}) == ("b", True)
    assert first_use("loss", {"a": "**Try it:** the loss", "b": "The **loss**"}) == ("a", False)


@pytest.mark.parametrize("term", GLOSSARY)
def test_a_term_is_introduced_where_it_is_first_used(term):
    step, is_bold = first_use(term, STEP_TEXTS)
    exercise, _ = first_use(term, EXERCISE_TEXTS)
    assert is_bold or not (step or exercise), f"“{step or exercise}” uses it unexplained"


@pytest.mark.parametrize("name", LESSONS)
def test_a_tile_has_its_own_line_and_a_picture(name):
    assert 0 < len(LESSONS[name].teaches) < 60 and LESSONS[name].setup["picture"] in FACES


def test_no_two_steps_have_the_same_picture():
    assert len({step.picture for step in STEPS.values()}) == len(STEPS)
