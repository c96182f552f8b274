"""One answer for each kind of network, and real weights to bear the opened one out."""

from collections.abc import Mapping, Sequence

from markupsafe import Markup

from gnn_core.expressiveness.isomorphism import Sameness
from gnn_core.expressiveness.remedies import Remedy
from gnn_core.expressiveness.verdicts import Verdict
from gnn_core.figures.markup import el, join, legend, note
from gnn_core.figures.tables import card, row_of
from gnn_core.figures.verdicts import outcome, verdict_outcome
from gnn_core.nn.evidence import Witness, distance, two_vectors
from gnn_core.nn.gnn import Run
from gnn_core.nn.spec import ACTIVATIONS
from gnn_core.words import listing, plural, short_names, vector, vectors_apart
from ui.views.elements import setting
from ui.work.view import MAX_WITNESS_DEPTH

MOST_MAPPED = 24


def sameness_sentence(sameness: Sameness, same_shape: bool | None, of_graphs: bool) -> Markup:
    """`same_shape` is the answer with the inputs of nodes and edges left out."""
    subject, kind = ("These graphs", "isomorphic") if of_graphs else ("These nodes", "symmetric")
    if sameness.same is None:
        return join(f"Whether they are {kind} is ", el("b", "undecided"), ": time ran out.")
    if not sameness.same and same_shape:
        shape = "have the same shape" if of_graphs else "are symmetric in shape"
        return join(f"{subject} {shape}, but ", el("b", "the inputs differ"), ".")
    if not sameness.same and same_shape is None:
        return join("With their inputs, they are ", el("b", f"not {kind}"), ".")
    if not sameness.same:
        return join(f"{subject} are ", el("b", f"not {kind}"), ".")
    moved = [(u, v) for u, v in (sameness.mapping or {}).items() if of_graphs or u != v]
    short = short_names((name for pair in moved[:MOST_MAPPED] for name in pair), 12)
    pairs = [
        el(
            "span",
            f"{short[u]} → {short[v]}",
            class_="mapped",
            data_light={"graph": [u], "other": [v]} if of_graphs else {"graph": [u, v]},
        )
        for u, v in moved[:MOST_MAPPED]
    ]
    rest = f" and {len(moved) - MOST_MAPPED:,} more" * (len(moved) > MOST_MAPPED)
    return join(f"{subject} are ", el("b", kind), ": " if pairs else "", pairs, rest, ".")


def _name(verdict: Verdict) -> str:
    """Without what goes around the layer: all real layers share that, so it is said once."""
    rule = verdict.refinement.rule
    return rule.spec.kind.full_name(rule.spec) if rule.spec else rule.name


def _extras(verdicts: Mapping[str, Verdict]) -> str:
    specs = (verdict.refinement.rule.spec for verdict in verdicts.values())
    return next((spec.extras_in_words for spec in specs if spec), "")


def power_sentence(verdicts: Mapping[str, Verdict]) -> Markup:
    extras = _extras(verdicts)
    return join(_who_can(verdicts), extras and f" The real layers have {extras}.")


def _who_can(verdicts: Mapping[str, Verdict]) -> Markup:
    can, cannot, undecided = (
        [_name(verdict) for verdict in verdicts.values() if verdict.separable is way]
        for way in (True, False, None)
    )
    open_question = f" For {listing(undecided, 9)} it is undecided." * bool(undecided)
    if not can:
        who = f"None of {listing(cannot, 9)}" if undecided else "None of these networks"
        return join(el("b", who), " can tell them apart.", open_question)
    if not cannot and not undecided:
        return join(el("b", "Each of these networks"), " can tell them apart.")
    names = listing(can, 9)
    never = f"; {listing(cannot, 9)} never can" * bool(cannot)
    first = el("b", names[0].upper() + names[1:])
    return join(first, f" can tell them apart{never}.", open_question)


def power_tiles(verdicts: Mapping[str, Verdict], opened: str) -> Markup:
    def tiles(title: str, of_layers: bool) -> Markup:
        buttons = (
            el(
                "button",
                el("b", _name(verdict)),
                verdict_outcome(verdict, brief=True),
                aria_pressed=str(kind == opened).lower(),
                data_event=setting({"verdicts.kind": kind}),
                data_kind=kind,
            )
            for kind, verdict in verdicts.items()
            if bool(verdict.refinement.rule.spec) == of_layers
        )
        return el("div", legend(title), el("div", buttons), role="group", aria_label=title)

    real = ", with ".join(filter(None, ["Real layers", _extras(verdicts)]))
    groups = tiles("The best network with", False), tiles(real, True)
    return el("div", groups, class_="power", data_picture="")


def evidence(verdict: Verdict, run: Run, seed: int) -> Markup:
    """What one real network makes of the two, and a way to weights that separate them."""
    spec, first_size = run.spec, verdict.refinement.graphs[0].num_nodes
    a, b = (each.values[0].tolist() for each in two_vectors(run, first_size, verdict.subject))
    network = _described(Witness(spec, seed))
    if distance(run, first_size, verdict.subject):
        result = "{} gives {} and {}.".format(network, *vectors_apart(a, b))
    else:
        result = f"{network} gives both {vector(a, 4)}."
    return row_of(legend(result), _show_me(verdict, Witness(spec, seed)), kind="centred evidence")


def _described(weights: Witness) -> str:
    spec, seed = weights
    if not spec.depth:
        return "With no layer, the input"
    layers = plural(spec.depth, "layer")
    return (
        f"{spec.name} ({layers}, width {spec.width}, {ACTIVATIONS[spec.activation]}, seed {seed})"
    )


def _show_me(verdict: Verdict, shown: Witness) -> Markup | None:
    if not verdict.separable or (witness := verdict.witness) == shown:
        return None
    if witness is None:
        return note("The yes is proved, but the difference is too fine for random weights to show.")
    spec, seed = witness
    if spec.depth > MAX_WITNESS_DEPTH:
        return note(f"{_described(witness)} separates them, and is too deep to run here.")
    chosen = {"depth": spec.depth, "width": spec.width, "activation": spec.activation, "seed": seed}
    changes = {f"verdicts.{name}": value for name, value in chosen.items()}
    return el("button", "Show me", class_="small", data_event=setting(changes))


def remedy_card(remedies: Sequence[Remedy], of_graphs: bool) -> Markup:
    rows = []
    for remedy in remedies:
        status = {True: "separates", False: "fails", None: "too large"}[remedy.separates]
        event = {"do": "cycles", "apart": of_graphs, "size": remedy.cycle_length}
        use = el("button", "Use as features", class_="small", data_event=event)
        rows.append(
            el(
                "div",
                row_of(
                    el("b", remedy.name),
                    outcome(remedy.separates, status),
                    use if remedy.cycle_length else None,
                    kind="centred",
                ),
                el("p", remedy.reason, class_="note"),
                data_remedy=remedy.name,
            )
        )
    return card(el("b", "What would tell them apart?"), rows, class_="card remedies")
