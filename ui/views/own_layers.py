"""What pages say about the user's own layers: why one is missing, and its audit."""

import os

from markupsafe import Markup

from gnn_core.auditing.report import HardPair, Report
from gnn_core.cli import TROUBLE_VARIABLE
from gnn_core.experiment import Experiment
from gnn_core.figures.audit import counts_picture, example_picture
from gnn_core.figures.graphs import thumbnail
from gnn_core.figures.markup import el, join, legend, note
from gnn_core.figures.tables import card, row_of
from gnn_core.figures.verdicts import outcome
from gnn_core.words import listing
from ui.views.elements import answer


def missing_layers(document: Experiment) -> Markup | None:
    said = []
    if trouble := os.environ.get(TROUBLE_VARIABLE):
        said.append(f"Your layers are not in the menus. {trouble}")
    if names := document.missing_layers:
        said.append(
            f"This experiment uses {listing(names)}, which this app does not have. The rest is "
            "open, without any weights trained with it. To get it back, start the app with "
            "--layers and its file, and open the experiment again."
        )
    return el("p", " ".join(said), class_="warning", role="status") if said else None


def audit_view(report: Report, network: str) -> Markup:
    """`network` says what was run."""
    examples = [
        el(
            "div",
            el("p", el("b", claim), ". ", detail, class_="problem" if is_fault else "note legend"),
            example_picture(graphs, claim),
            class_="stack",
        )
        for claim, detail, graphs, is_fault in report.findings
    ]
    *remarks, caveat = report.remarks
    words = el("div", examples, el("ul", (el("li", each) for each in remarks)), class_="stack")
    hard = [_hard_pair(pair) for pair in report.hard_pairs if not pair.by_wl]
    return join(
        answer(el("b", report.headline)),
        row_of(counts_picture(report), words, kind="audit"),
        [legend("The gallery’s pairs that fool WL"), row_of(hard, kind="hard-pairs")] * bool(hard),
        note(caveat, " ", network),
    )


def _hard_pair(pair: HardPair) -> Markup:
    title = " and ".join(graph.title for graph in pair.graphs)
    status = outcome(pair.by_model, "separated" if pair.by_model else "confused")
    return card(title, thumbnail(pair.graphs, 190, 90), status)
