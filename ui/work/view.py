"""How the pages look at a document. Nothing here changes its graphs, network, task or run."""

from typing import Annotated, Literal

from pydantic import Field

from gnn_core.expressiveness.methods import ISOMORPHISM, methods, network_kinds
from gnn_core.figures.palette import MOST_NOTED
from gnn_core.graph import MAX_NODES
from gnn_core.learning.remedies import REMEDIES
from gnn_core.nn.spec import ActivationKind, Aggregator
from gnn_core.settings import (
    MAX_DEPTH,
    MAX_LEVELS,
    Choices,
    ClusterChoices,
    DatasetId,
    Depth,
    Seed,
    Width,
    one_of,
)
from ui.contents import PAGES

MAX_COPIES = 9  # of one colour in a multiset
MAX_WITNESS_DEPTH = 32

Count = Annotated[int, Field(ge=0, le=MAX_COPIES)]
Counts = tuple[Count, Count, Count]  # red, blue, green
ColourBy = Literal["group", "input", "label", "prediction"]
Index = Annotated[int, Field(ge=0)]
ColourNumber = Annotated[int, Field(ge=-1, le=10_000_000)]
Typed = Annotated[str, Field(max_length=200)]
RemedyId = Annotated[str, one_of("remedy", lambda: REMEDIES)]
MethodId = Annotated[str, one_of("method", lambda: [m.id for m in (*methods(), ISOMORPHISM)])]


class HomeView(Choices):
    view: Literal["flow", "matrices"] = "flow"
    plays_to: Literal["tree", "loss"] = "loss"  # by itself; a first lesson stops sooner
    shuffles: Seed = 0  # how often the matrices' nodes have been put in another order
    aggregation: Index = 0  # the one whose matrices are shown, in a layer that has several


class TreesView(Choices):
    view: Literal["pair", "ties"] = "pair"
    fold: bool = True
    opened: Annotated[tuple[int, ...], Field(max_length=MAX_DEPTH + 1)] = (0,)  # tree, then path


class EmbeddingsView(Choices):
    view: Literal["2d", "3d", "vectors", "distances", "smoothing"] = "2d"
    places: bool = True  # over-smoothing starts nodes without features where they are drawn
    layer: Index | None = None  # where over-smoothing's film was left; None for `depth`


class Combined(Choices):
    """The aggregators that judge two multisets together."""

    sum: bool = True
    mean: bool = True
    max: bool = True
    min: bool = False
    std: bool = False


class AggregatorsView(Choices):
    comparing: Literal["nodes", "graphs", "multisets"] = "nodes"
    multiset_kind: Literal["colours", "numbers"] = "colours"
    multisets: tuple[Counts, Counts] = ((1, 1, 0), (2, 2, 0))
    numbers_a: Typed = "1 3"
    numbers_b: Typed = "2 2"
    combined: Combined = Combined()


class WLView(Choices):
    round: Annotated[int, Field(ge=0, le=MAX_NODES)] = 2


class GINView(Choices):
    view: Literal["injective", "beside_wl"] = "injective"
    steps: Annotated[int, Field(ge=0, le=1000, multiple_of=10)] = 0
    eps: Annotated[float, Field(ge=-1, le=2)] = 0.5


class VerdictsView(Choices):
    judging: Literal["graphs", "nodes"] = "graphs"
    kind: Annotated[str, one_of("kind of network", network_kinds)] = "sum"
    # The real network on show. Until they are chosen here, they are those of the other pages.
    depth: Annotated[int, Field(ge=0, le=MAX_WITNESS_DEPTH)] | None = None
    width: Width | None = None
    seed: Seed | None = None
    activation: Literal["tanh", "relu"] = "tanh"


class FinderView(Choices):
    view: Literal["pair", "census", "audit"] = "pair"
    separates: MethodId = "isomorphism"
    confuses: MethodId = "sum"
    colours: Literal[1, 2] = 1
    connected: bool = False
    census_of: Literal["atlas", "collection"] = "atlas"


class PoolingView(ClusterChoices):
    view: Literal["example", "graph", "pair"] | None = None
    values_a: Typed = "-1 -2 | 0 1 2"
    values_b: Typed = "-10 -20 | 0 10 20"
    aggregator: Aggregator = "sum"
    activation: ActivationKind = "relu"
    source: Literal["detected", "painted", "learned", "trained"] = "detected"
    paint_level: Annotated[int, Field(ge=1, le=MAX_LEVELS)] = 1
    identities: bool = True
    cluster: tuple[Index, Index] | None = None  # its level, and its index there
    detail: Literal["clusters", "stage_1", "stage_2", "stage_3", "compare"] = "clusters"


class SplitsView(Choices):
    """Where a choice is None, the page shows what training uses."""

    level: Literal["nodes", "links", "graphs"] | None = None
    kind: Literal["transductive", "inductive"] | None = None
    seed: Seed | None = None
    dataset: DatasetId | None = None
    phase: Literal["train", "validation", "test"] = "train"
    leak: bool = False
    planted_leak: bool = False  # one unannounced leak, for an exercise


class TrainingView(Choices):
    threshold: Annotated[float, Field(ge=0, le=1)] = 0.5
    view: Literal["curves", "mistakes"] = "curves"
    first: Index = 0  # of the mistakes that are listed
    chosen: bool = False  # whether the selection, or the canvas's graph, is the one to explain
    member: Index | None = None  # which of the set's graphs was put on the canvas


class CompareView(Choices):
    contest: Literal["aggregators", "layers", "remedies"] = "aggregators"
    remedies: Annotated[tuple[RemedyId, ...], Field(max_length=len(REMEDIES))] = tuple(REMEDIES)
    seeds: Literal[3, 5, 10] = 3


class ExperimentsView(Choices):
    view: Literal["depth", "squashing", "heterophily"] = "depth"
    data: Literal["own", "example"] = "own"  # for depth, if the graph has labels
    depth: Literal[1, 2, 4, 8, 12, 16] = 16
    layers: Annotated[int, Field(ge=0, le=12)] = 6  # of over-squashing
    sender: Typed = ""  # "" for the node farthest from the selected one
    remedy: Literal["none", "edge", "virtual"] = "none"
    homophily: Annotated[float, Field(ge=0, le=1)] | None = None  # None: where GCN does worst


class ColourNotes(Choices):
    """What a `Palette` remembered when the work was saved."""

    groups: Annotated[tuple[tuple[Index, ColourNumber], ...], Field(max_length=MOST_NOTED)] = ()
    labels: dict[str, ColourNumber] = Field(default_factory=dict, max_length=MOST_NOTED)


class View(Choices):
    page: Annotated[str, one_of("page", lambda: PAGES)] = "home"
    projector: Annotated[tuple[str, ...], Field(max_length=200)] | None = None  # the controls kept

    # These follow the user from page to page.
    selected: Annotated[tuple[str, ...], Field(max_length=2)] = ("1", "4")  # the latest first
    depth: Depth = 2
    colour_by: ColourBy | None = None  # None for what suits the graph and the network
    readout: Aggregator = "sum"
    trained: bool = False  # show the run's weights where they fit, and not random ones
    epoch: Index | None = None  # of the run; None for its best
    width: Width = 4  # of a network with random weights
    seed: Seed = 0  # of those weights

    paused: tuple[Typed, Index] | None = None  # a film, and the stop at which the user left it
    colours: ColourNotes = ColourNotes()

    home: HomeView = HomeView()
    trees: TreesView = TreesView()
    embeddings: EmbeddingsView = EmbeddingsView()
    aggregators: AggregatorsView = AggregatorsView()
    wl: WLView = WLView()
    gin: GINView = GINView()
    verdicts: VerdictsView = VerdictsView()
    finder: FinderView = FinderView()
    pooling: PoolingView = PoolingView()
    splits: SplitsView = SplitsView()
    training: TrainingView = TrainingView()
    compare: CompareView = CompareView()
    experiments: ExperimentsView = ExperimentsView()
