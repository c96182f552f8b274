"""Two multisets on Aggregators, against the statistics module and a search of every pair."""

import json
import random
import re
import statistics
from collections import defaultdict
from fractions import Fraction
from functools import cache
from html import unescape
from itertools import combinations, combinations_with_replacement, product

import pytest
from tab import Tab

from gnn_core.expressiveness.fooling import fooling_colours, fooling_numbers
from gnn_core.expressiveness.multiset_pairs import compare_numbers

ORACLES = {"sum": sum, "mean": statistics.mean, "max": max, "min": min, "std": statistics.pvariance}
COMBINATIONS = [some for size in range(1, 6) for some in combinations(ORACLES, size)]
MULTISETS = {"aggregators.comparing": "multisets"}


@cache
def of_numbers(bag, how):
    return ORACLES[how]([*map(Fraction, bag)]) if bag else 0


def of_colours(bag, how):
    return tuple(of_numbers(tuple(int(each == colour) for each in bag), how) for colour in range(3))


def coloured(counts):
    return tuple(colour for colour, count in enumerate(counts) for _ in range(count))


def bulk(pair):
    return max(map(len, pair)), sum(map(len, pair)), max(pair[0] + pair[1])


def ties(members, most, result, some):
    """Every pair, of up to this many members each, that all these aggregators confuse."""
    alike = defaultdict(list)
    for size in range(1, most + 1):
        for bag in combinations_with_replacement(members, size):
            alike[tuple(result(bag, how) for how in some)].append(bag)
    return [pair for bags in alike.values() for pair in combinations(bags, 2)]


def test_every_combinations_pair_fools_it_and_none_is_smaller():
    for some, same_size in product(COMBINATIONS, (False, True)):
        found = fooling_numbers(frozenset(some), same_size)
        pairs = ties(range(1, 10), bulk(found)[0], of_numbers, some)
        pairs = [(a, b) for a, b in pairs if len(a) == len(b) or not same_size]
        assert found in pairs and bulk(found) == min(map(bulk, pairs)), some
    for some in COMBINATIONS:
        pairs, found = ties(range(3), 5, of_colours, some), fooling_colours(frozenset(some), 3)
        assert bool(found) == bool(pairs), some
        if found:
            found = tuple(map(coloured, found))
            assert found in pairs and bulk(found) == min(map(bulk, pairs)), some


def test_stds_that_no_float_tells_apart_are_still_different():
    a, b = ([Fraction(0), 10**8 + Fraction(n, 10**9)] for n in (1, 2))
    verdict = compare_numbers(a, b, "std")
    assert verdict.separable and len(set(re.findall(r"√\(.*?\)", verdict.reason))) == 2


def named(text):
    return re.findall("|".join(ORACLES), text.lower())


def test_the_headline_and_each_result():
    rng, tab, endings = random.Random(3), Tab(), set()
    for turn in range(36):
        some = rng.choice(COMBINATIONS[: rng.choice([5, 15, 31])])
        if turn % 2:
            counts = [[rng.randrange(3), rng.randrange(3), 0] for _ in "ab"]
            (a, b), result = map(coloured, counts), of_colours
            chosen = {"multiset_kind": "colours", "multisets": counts}
        else:
            a, b = (tuple(rng.choices(["-0.1", "0.1", "0.3"], k=rng.randrange(4))) for _ in "ab")
            result = of_numbers
            chosen = {
                "multiset_kind": "numbers",
                "numbers_a": " ".join(a),
                "numbers_b": " ".join(b),
            }
        chosen["combined"] = {how: how in some for how in ORACLES}
        chosen = {f"aggregators.{name}": value for name, value in chosen.items()}
        (headline,) = tab.show("aggregators", MULTISETS | chosen).answers

        apart = {how: result(a, how) != result(b, how) for how in ORACLES}
        rows = re.findall(r'data-verdict="(\w+)".*?"outcome (\w+)".*?<p>(.*?)</p>', tab.html)
        assert {how: style == "apart" for how, style, _ in rows} == apart
        for how, _, reason in rows if result is of_numbers else ():
            values = [float(result(bag, how)) ** (0.5 if how == "std" else 1) for bag in (a, b)]
            shown = [*map(float, re.findall(r"-?\d+(?:\.\d+)?", reason.replace("−", "-")))]
            assert shown == pytest.approx(values[: 1 + apart[how]], rel=5e-3)

        can, cannot = ([how for how in some if apart[how] == way] for way in (True, False))
        if sorted(a) == sorted(b):
            assert "the same multiset" in headline
        else:
            clauses = re.findall(r"([\w ,]+?) (cannot|can)\b", headline.split(".")[0])
            said = {verb: named(who) for who, verb in clauses}
            assert (said.get("can", []), said.get("cannot", [])) == (can, cannot), headline
            assert ("together they can" in headline) == (len(some) > 1 and bool(can))
            assert ("not even together" in headline) == (len(some) > 1 and not can)
        endings.add((sorted(a) == sorted(b), min(len(can), 2), min(len(cannot), 2)))
    assert {(False, 1, 0), (False, 0, 1), (False, 2, 0), (False, 0, 2), (False, 1, 1)} <= endings


def test_each_row_of_the_table_is_true_and_loads_a_pair_that_fools():
    tab = Tab().show("aggregators", MULTISETS | {"aggregators.multiset_kind": "numbers"})
    fooled = set()
    for event, cells in re.findall(r'<tr data-event="(.*?)">(.*?)</tr>', tab.html):
        a, b = (tuple(bag.split(", ")) for bag in re.findall(r"{([\d, ]+)}", cells)[:2])
        marks = ["=" if of_numbers(a, how) == of_numbers(b, how) else "≠" for how in ORACLES]
        assert re.findall(">([=≠])<", cells) == marks
        view = tab.send(**json.loads(unescape(event))).sketch.view.aggregators
        assert (tuple(view.numbers_a.split()), tuple(view.numbers_b.split())) == (a, b)
        assert "cannot tell these multisets apart" in tab.answers[0]
        fooled.add(tuple(how for how, ticked in view.combined if ticked))
    assert {("max",), ("min",), ("std",), ("sum", "mean"), tuple(ORACLES)} <= fooled


def test_the_number_line_is_to_scale_and_no_canvas_stands_idle():
    typed = {"aggregators.numbers_a": "0 1 4", "aggregators.numbers_b": "2 2"}
    tab = Tab().show("aggregators", MULTISETS | typed | {"aggregators.multiset_kind": "numbers"})
    xs = [float(x) for x in re.findall(r'<circle cx="([\d.]+)"', tab.html)]
    assert [4 * (x - xs[0]) / (xs[2] - xs[0]) for x in xs] == [0, 1, 4, 2, 2]
    assert "2 ×2" in tab.html and "canvas" not in {view["kind"] for view in tab.views}
