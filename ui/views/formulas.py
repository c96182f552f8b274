"""Formulas as MathML, from the notation of `Layer.formula`."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from markupsafe import Markup

from gnn_core.figures.markup import el

# [text] or [text|term]. A bracket after a backslash is only a bracket.
_MARK = re.compile(r"(?<!\\)\[((?:\\.|[^\\\[\]|])+)(?:\|([^\[\]]+))?\]")
_TOKEN = re.compile(r"(\s*)(?:\\(?=[\[\]]))?(\d+(?:\.\d+)?|[A-Za-z]+|\S|\Z)")
_CLOSERS = {"(": ")", "[": "]", "{": "}", "|": "|"}
_SCRIPTS = {"_": "msub", "^": "msup"}
_RAISED = {"ᵀ": "T", "²": "2"}
_SPELLINGS = {"Σ": "∑", "-": "−", "'": "′"}
_WITH_RANGE = {"∑", "mean", "max", "min", "std"}  # their subscript goes under them
_BETWEEN = {*"+−=·×⊙‖∈∪,:"}


class _Token(NamedTuple):
    text: str
    term: str | None
    spaced: bool  # from the one before


class _Part(NamedTuple):
    tag: str
    content: "str | list[_Part]"
    term: str | None  # if all of it has the same one
    spaced: bool = False
    tall: bool = False  # a fraction or a sum, whatever holds one, and the brackets around it


def layer_formula(text: str) -> Markup:
    """A layer's `formula` after "h′_v =". Each marked term has a `data-term`, for pointing."""
    return formula(f"h_v^′ = {text}")


def formula(text: str) -> Markup:
    """On its own, with ranges under their sums. Its lines stand side by side where they fit."""
    lines = (maths(line, displaystyle="true") for line in text.splitlines())
    return el("div", lines, class_="formula")


def maths(text: str, **attributes: Any) -> Markup:
    """In running text.

    >>> maths("1/√d")
    Markup('<math><mrow><mfrac><mn>1</mn><msqrt><mi>d</mi></msqrt></mfrac></mrow></math>')
    """
    # In one row, or Firefox would break the line where it likes.
    return el("math", el("mrow", _row(_parts(list(_tokens(text))), None)), **attributes)


def _tokens(text: str) -> Iterator[_Token]:
    """Marks are put on the tokens, because one may end inside a bracket that it opened."""
    pieces, spaced = _MARK.split(text), False
    runs: list[tuple[str, str | None]] = [(pieces[0], None)]
    for marked, term, after in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        runs += [(marked, term or marked), (after, None)]
    for run, term in runs:
        for space, token in _TOKEN.findall(run):
            spaced = spaced or bool(space)
            if token:
                yield _Token(_SPELLINGS.get(token, token), term, spaced)
                spaced = False


def _parts(tokens: list[_Token], closer: str = "") -> list[_Part]:
    """Takes tokens from the front, up to the closer."""
    parts: list[_Part] = []
    while tokens and tokens[0].text != closer:
        parts.append(_scripted(tokens))
    return _with_fractions(parts)


def _scripted(tokens: list[_Token]) -> _Part:
    part = _atom(tokens)
    while tokens and (tokens[0].text in _RAISED or (tokens[0].text in _SCRIPTS and tokens[1:])):
        sign = tokens.pop(0)
        if sign.text in _RAISED:
            tag, script = "msup", _Part("mtext", _RAISED[sign.text], sign.term)
        else:
            tag, script = _SCRIPTS[sign.text], _bare(_atom(tokens), "{")
            if script.tag == "mi" and len(script.content) == 2:  # two indices, as in α_{vu}
                script = _of(
                    "mrow", [script._replace(content=each) for each in str(script.content)]
                )
        if (part.tag, tag) == ("msub", "msup") and isinstance(part.content, list):
            part = _of("msubsup", [*part.content, script])
        else:
            under = tag == "msub" and part.tag == "mo" and part.content in _WITH_RANGE
            part = _of("munder" if under else tag, [part, script])
    return part


def _atom(tokens: list[_Token]) -> _Part:
    text, term, spaced = tokens.pop(0)
    if text == "√" and tokens:
        return _of("msqrt", [_bare(_scripted(tokens), "(")])._replace(spaced=spaced)
    named = text.isalpha() and text not in _WITH_RANGE
    part = _Part("mn" if text[0].isdigit() else "mi" if named else "mo", text, term, spaced)
    if any(token.text == _CLOSERS.get(text) for token in tokens):
        inside = _parts(tokens, _CLOSERS[text])
        tall = any(each.tall for each in inside)
        closer = [_Part("mo", *tokens.pop(0), tall)] if tokens else []
        return _of("mrow", [part._replace(tall=tall), *inside, *closer])
    return part


def _with_fractions(parts: list[_Part]) -> list[_Part]:
    """A slash takes what stands on each side of it, as far as a space or an operator."""

    def joined(at: int) -> bool:
        return not (parts[at].spaced or _is_operator(parts[at]) or _is_operator(parts[at - 1]))

    for at in range(1, len(parts) - 1):
        if parts[at].content == "/" and not any(map(_is_operator, parts[at - 1 : at + 2 : 2])):
            start, end = at - 1, at + 2
            while start and joined(start):
                start -= 1
            while end < len(parts) and joined(end):
                end += 1
            sides = [
                _bare(_of("mrow", side), "(") for side in (parts[start:at], parts[at + 1 : end])
            ]
            fraction = _of("mfrac", sides)._replace(spaced=parts[start].spaced)
            return _with_fractions([*parts[:start], fraction, *parts[end:]])
    return parts


def _is_operator(part: _Part) -> bool:
    return part.tag in ("mo", "munder")


def _of(tag: str, parts: list[_Part]) -> _Part:
    if tag == "mrow" and len(parts) == 1:
        return parts[0]
    terms = {part.term for part in parts}
    tall = tag in ("mfrac", "munder") or any(part.tall for part in parts)
    return _Part(tag, parts, terms.pop() if len(terms) == 1 else None, parts[0].spaced, tall)


def _bare(part: _Part, opener: str) -> _Part:
    """Without brackets that only say how far it goes."""
    match part:
        case _Part("mrow", [_Part(content=first), *inside, _Part(content=last)]) if inside:
            if (first, last) == (opener, _CLOSERS[opener]):
                return _of("mrow", inside)
    return part


def _row(parts: list[_Part], marked: str | None) -> list[Markup]:
    """`marked` is the term of an element around these."""
    row: list[Markup] = []
    before = None
    for term, run in groupby(parts, lambda part: part.term):
        written: list[Markup] = []
        for part in run:
            if before and part.spaced and not (_is_operator(before) or _is_operator(part)):
                (written if written else row).append(el("mspace", width="0.17em"))
            written.append(_written(part, term or marked))
            before = part
        row += [el("mrow", written, data_term=term)] if term and term != marked else written
    return row


def _written(part: _Part, marked: str | None) -> Markup:
    if isinstance(part.content, str):
        return el(part.tag, part.content, **_manner(part))
    if part.tag == "mrow":
        return el("mrow", _row(part.content, marked))
    return el(part.tag, (_row([each], marked) for each in part.content))


def _manner(part: _Part) -> dict[str, str]:
    """Browsers space an operator by its place in its row, which a mark would change."""
    if part.tag != "mo":
        return {}
    if part.content in _WITH_RANGE:
        return {"lspace": "0.1em", "rspace": "0.15em", "movablelimits": "false"}
    space = "0.2em" if part.content in _BETWEEN else "0"
    size = {"minsize": "1.7em", "maxsize": "1.7em"} if part.tall else {"stretchy": "false"}
    return {"lspace": "0" if part.content == "," else space, "rspace": space, **size}
