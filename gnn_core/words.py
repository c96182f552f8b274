"""Numbers and lists as people write them."""

import re
from collections.abc import Iterable, Sequence
from os.path import commonprefix

_COUNT_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def count_word(count: int) -> str:
    return _COUNT_WORDS[count] if count < len(_COUNT_WORDS) else f"{count:,}"


def plural(count: int, noun: str, nouns: str = "") -> str:
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def listing(items: Sequence[str], most: int = 6, last: str = " and ") -> str:
    """
    >>> listing("abc"), listing("abcde", most=3)
    ('a, b and c', 'a, b and 3 more')
    """
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return last.join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def number(value: float, digits: int = 3) -> str:
    """Whole numbers in full while they are short, others to a few significant digits.

    >>> [number(x) for x in (3.0, -0.0, 0.95534, -1.5, 1234.56, 47045881.0, 2.5e12, 1.2e-7)]
    ['3', '0', '0.955', '−1.5', '1235', '47045881', '2.5e12', '1.2e−7']
    """
    value = float(value) + 0.0
    if abs(value) < 1e9 and (value.is_integer() or abs(value) >= 10**digits - 0.5):
        text = f"{value:.0f}"
    else:
        mantissa, _, exponent = f"{value:.{digits}g}".partition("e")
        text = f"{mantissa}e{int(exponent)}" if exponent else mantissa
    return text.replace("-", "−")


def vector(values: Iterable[float], most: int = 8, digits: int = 3) -> str:
    """One value as a number, and several in brackets."""
    items = list(values)
    parts = [number(value, digits) for value in items[:most]] + ["…"] * (len(items) > most)
    return parts[0] if len(parts) == 1 else f"({', '.join(parts)})"


def numbers_apart(a: float, b: float) -> tuple[str, str]:
    """Two different numbers, with as many digits as it takes to see that they are.

    >>> numbers_apart(100.001, 100.002), numbers_apart(0.5, 2)
    (('100.001', '100.002'), ('0.5', '2'))
    """
    texts = ((number(a, digits), number(b, digits)) for digits in range(3, 18))
    return next((pair for pair in texts if pair[0] != pair[1]), (number(a), number(b)))


def vectors_apart(a: Sequence[float], b: Sequence[float], most: int = 4) -> tuple[str, str]:
    """Two different vectors, at the coordinates and with the digits where they differ most.

    >>> vectors_apart([0, 0, 0, 1, 0], [0, 0, 0, 1.0001, 0], most=2)
    ('(…, 1, 0)', '(…, 1.0001, 0)')
    """
    widest = max(range(len(a)), key=lambda index: abs(a[index] - b[index]))
    start = 0 if widest < most else min(widest, len(a) - most)

    def text(values: Sequence[float], telling: str) -> str:
        shown = range(len(values))[start : start + most]
        parts = [telling if index == widest else number(values[index]) for index in shown]
        parts = ["…"] * (start > 0) + parts + ["…"] * (shown.stop < len(values))
        return parts[0] if len(parts) == 1 else f"({', '.join(parts)})"

    first, second = numbers_apart(a[widest], b[widest])
    return text(a, first), text(b, second)


def digits_apart(rows: Sequence[Sequence[float]], most: int = 10) -> int:
    """The fewest digits that write different rows differently, or as many of them as `most` do.

    >>> digits_apart([[0, 100.001], [0, 100.002], [1, 0]]), digits_apart([[0.3], [0.1 + 0.2]])
    (6, 3)
    """

    def kinds(digits: int) -> int:
        return len({tuple(number(value, digits) for value in row) for row in rows})

    wanted = kinds(most)
    return next(digits for digits in range(3, most + 1) if kinds(digits) >= wanted)


def percent(share: float) -> str:
    """Only the whole is 100%.

    >>> percent(0.254), percent(0.997), percent(1 - 1e-15)
    ('25%', 'over 99%', '100%')
    """
    return "over 99%" if 0.995 <= share < 1 - 1e-9 else f"{share:.0%}"


def shorten(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def short_names(names: Iterable[str], most: int) -> dict[str, str]:
    """Each name in `most` characters, or in as few more as it takes to keep them all distinct.

    Names that begin alike lose their middles instead of their ends.

    >>> list(short_names(["Person 1", "Person 10", "Valjean", "Eve"], 6).values())
    ['Per…1', 'Per…10', 'Valje…', 'Eve']
    """
    distinct = list(dict.fromkeys(names))
    while len(set((short := _telling_parts(distinct, most)).values())) < len(distinct):
        most += 1
    return {name: short[name] for name in distinct}


def _telling_parts(names: Sequence[str], most: int) -> dict[str, str]:
    alike: dict[str, list[str]] = {}
    for name in names:
        alike.setdefault(name[: most - 1], []).append(name)
    short = {name: shorten(name, most) for name in names}
    for group in alike.values():
        if len(group) == 1 or most < 3 or max(map(len, group)) <= most:
            continue
        shared = commonprefix(group)  # noqa: RUF071 (these are no paths)
        # A number is read whole, if there is room for it.
        whole = re.sub(r"\d+$", "", shared)
        start = len(whole if max(map(len, group)) - len(whole) <= max(most - 2, 2) else shared)
        ends = _telling_parts([name[start:] for name in group], max(most - 2, 2))
        head = shared[: most - 1 - max(map(len, ends.values()))].rstrip()
        for name in group:
            if len(name) > most and name[start:]:
                short[name] = f"{head}…{ends[name[start:]].lstrip(' …')}"
    return short
