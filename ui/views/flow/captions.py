"""One sentence for each stop of the film."""

from markupsafe import Markup

from gnn_core.figures.markup import stressed
from gnn_core.figures.tables import chip
from gnn_core.words import listing, number, plural, shorten, vector
from ui.views.elements import answer
from ui.views.flow.story import OWN_WAY, Story, step_names
from ui.views.heads import prediction_sentence

MOST_TERMS = 6  # in a sum that is written out
_VERBS = {
    "sum": "adds up",
    "mean": "averages",
    "max": "takes the largest of",
    "min": "takes the least of",
    "std": "takes the standard deviation of",
}


def captions(story: Story) -> list[Markup]:
    def say(sentence: str, **values: object) -> Markup:
        """A node's name is in its colour, so that it cannot be taken for a value."""
        name = chip(story.swatch_of([story.node]), shorten(story.tree.node, 24))
        first, *rest = (stressed(part, **values) for part in sentence.split("{node}"))
        return answer(first, ([name, part] for part in rest))

    def value(layer: int) -> str:
        return vector(story.values[layer][story.node], 4)

    entries = [shorten(name, 12) for name in story.run.encoding.dimensions]
    start = "Each node *starts with a number*."
    if len(entries) > 1:
        start = "Each node *starts with a vector*, with a number for {entries}."
    said = [say(start + " Node {node} has {h}.", entries=listing(entries, 4), h=value(0))]
    for layer in story.layers:
        count = sum(int(a.edges.neighbours.degrees[story.node]) for a in story.aggregations(layer))
        if step_names(story.run.traces[layer - 1], before_sending=False):
            update = "Each node then works out its *new value*. Node {node} now has {h}."
        else:
            update = "That is each node’s *new value*. Node {node} now has {h}."
        if story.aggregations(layer):
            sending = "Layer {layer}: *messages travel* along the edges. Node {node} gets {count}."
            said.append(say(sending, layer=layer, count=plural(count, "message")))
            said.append(say(_aggregating(story, layer), result=_working(story, layer)))
        else:
            said += [say("Layer {layer} *ignores the edges*, so nothing travels.", layer=layer)] * 2
        said.append(say(update, h=value(layer)))
    made_from = (
        "all that it hears along edges"
        if story.run.spec.virtual_node
        else "all that its value is made from"
    )
    said += [
        say("Unrolled, this is node {node}’s *computation tree*: {what}.", what=made_from),
        say(
            "The nodes’ last values are their *embeddings*. Node {node}’s is {h}. {obstacle}",
            h=value(story.depth),
            obstacle=story.obstacle,
        ),
    ]
    if story.model is None or story.prediction is None:
        return said
    heads = {
        "node": "A *head* turns node {node}’s embedding into a prediction.",
        "edge": "A *head* turns the embeddings of a pair of nodes into a prediction.",
        "graph": "A *readout* pools all the embeddings, and a *head* turns that into a prediction.",
    }
    names = [story.graph.names[node] for node in story.asked]
    ending = prediction_sentence(story.model, story.prediction, names)
    return [*said, say(heads[story.model.task.level]), ending]


def _aggregating(story: Story, layer: int) -> str:
    first, *others = story.aggregations(layer)
    if first.aggregator == OWN_WAY:
        return "This layer hides how it *combines* what it hears. Node {node} gets {result}."
    if others:
        return "Each node *aggregates* its messages, in several ways or groups side by side."
    verb = _VERBS.get(first.aggregator, "aggregates")
    return f"Each node *{verb}* its messages. For node {{node}}, that gives {{result}}."


def _working(story: Story, layer: int) -> str:
    step = story.aggregations(layer)[0]
    messages, result = step.inbox(story.node).messages, vector(step.output[story.node].tolist(), 4)
    if step.aggregator != "sum" or messages.shape[1] > 1 or not 1 < len(messages) <= MOST_TERMS:
        return result
    return " + ".join(map(number, messages[:, 0].tolist())).replace("+ −", "− ") + f" = {result}"
