"""Who takes part in each of Compare's contests, and adopting a remedy."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import streamlit as st

from gnn_core.errors import InputError
from gnn_core.graph.derived import DERIVED_INPUTS, symmetry_breakers
from gnn_core.learning.problem import Problem
from gnn_core.learning.remedies import REMEDIES, Remedy, remedies_for
from gnn_core.nn.layers import layers_with_weights
from gnn_core.nn.spec import AGGREGATORS, LAYER_AGGREGATORS, ModelSpec
from gnn_core.settings import NetworkSettings
from gnn_core.words import listing
from ui.server.limits import check_effort
from ui.views.comparison import Row
from ui.views.remedies import PRESENT
from ui.widgets.controls import synced
from ui.widgets.tasks import task_data
from ui.work.state import Sketch


@dataclass
class Contest:
    specs: dict[str, ModelSpec]
    to_beat: str | None = None
    remark: str = ""
    rows: dict[str, Row] = field(default_factory=dict)
    posed: dict[str, Problem] = field(default_factory=dict)  # for those with other inputs
    refusals: list[str] = field(default_factory=list)


def of_aggregators(network: NetworkSettings) -> Contest:
    spec = network.spec()
    if len(spec.kind.aggregators) == 1:  # it has no choice of aggregator
        spec = network.changed({"layer": "gin"}).spec()
    specs = {
        f"{spec.kind.name} {how}": replace(spec, aggregator=how)
        for how in LAYER_AGGREGATORS  # min or std joins the race when it is the chosen one
        if how in spec.kind.aggregators and how in (*AGGREGATORS, spec.aggregation)
    }
    return Contest(specs, remark=_shared_extras(spec))


def of_layers(network: NetworkSettings) -> Contest:
    """Each has its usual aggregator. The baseline comes first."""
    layers = dict.fromkeys(["mlp", *layers_with_weights()])
    rivals = [replace(network.changed({"layer": id}).spec(), aggregator=None) for id in layers]
    specs = {spec.kind.full_name(spec): spec for spec in rivals}
    mlp = rivals[0].kind.name
    return Contest(specs, mlp, _shared_extras(rivals[0]), {mlp: Row("ignores the edges")})


def _shared_extras(spec: ModelSpec) -> str:
    return f"Each has {spec.extras_in_words}." if spec.extras else ""


def of_remedies(sketch: Sketch, problem: Problem, remedies: Sequence[Remedy]) -> Contest:
    network = sketch.settings.network
    present = network.spec()
    inputs = listing([DERIVED_INPUTS[key].phrase for key in problem.graphs[0].derived])
    described = present.name + f", with {inputs} as input" * bool(inputs)
    contest = Contest({PRESENT: present}, PRESENT, f"Your network is {described}.")
    for remedy in remedies:
        spec = network.changed(remedy.network).spec()
        posing = partial(_posed, remedy, problem, spec)
        posed = sketch.cache.remember(f"remedy {remedy.id}", (problem, spec), posing)
        if isinstance(posed, str):
            contest.refusals.append(f"{remedy.phrase}. {posed}")
            continue
        remark = "breaks symmetry" * bool(symmetry_breakers(remedy.derived))
        remark = remark or "ignores the edges" * (remedy.id == "mlp")
        contest.specs[remedy.name], contest.posed[remedy.name] = spec, posed
        contest.rows[remedy.name] = Row(remark, {"do": "remedy", "key": remedy.id})
    return contest


def _posed(remedy: Remedy, problem: Problem, spec: ModelSpec) -> Problem | str:
    """Or why it is too much for this data. The other remedies can still run."""
    try:
        posed = remedy.posed(problem)
        check_effort(posed.graphs, spec)
    except InputError as error:
        return str(error)
    return posed


def remedy_ticks(sketch: Sketch, problem: Problem) -> list[Remedy]:
    """A tick starts the race. One for a remedy that does not apply now is kept for when it does."""
    offered = remedies_for(sketch.settings.network, problem.graphs[0])
    ticked = sketch.view.compare.remedies

    def tick(ids: list[str]) -> None:
        kept = [id for id in REMEDIES if id in ids or (id in ticked and id not in offered)]
        sketch.choose({"compare.remedies": kept})
        sketch.screen.train_at_once = True

    shown = synced(
        st.pills,
        "Remedies",
        options={id: remedy.name for id, remedy in offered.items()},
        key="compare.remedies",
        value=[id for id in offered if id in ticked],
        on_change=tick,
        selection_mode="multi",
        label_visibility="collapsed",
    )
    return [offered[id] for id in shown]


def adopt_remedy(sketch: Sketch, id: str) -> None:
    """In one step, which Undo takes back."""
    task = sketch.document.task
    graph = task_data(sketch, task)[0][0]
    if (remedy := remedies_for(sketch.settings.network, graph).get(id)) is None:
        raise InputError("That remedy is no longer on offer.")
    if not remedy.derived:
        sketch.work.commit(**{f"network.{name}": new for name, new in remedy.network.items()})
    elif task.level == "graph":
        sketch.work.commit(**{"task.derived": {**graph.derived, **remedy.derived}})
    else:
        sketch.work.commit(graph=sketch.graph_in("graph").with_derived(**remedy.derived))
    sketch.choose({"training.view": "curves"})  # the mistakes on show were the old network's
    sketch.notice = f"You have adopted {remedy.phrase}. Undo takes that back."
