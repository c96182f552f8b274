"""Home's film: the whole model, from the graph to the loss. `story.py` has what all parts share."""

from markupsafe import Markup

from gnn_core.figures.markup import el
from ui.views.film import by_stop, film, transport
from ui.views.flow.captions import captions
from ui.views.flow.close_up import close_up
from ui.views.flow.overview import overview
from ui.views.flow.stage import stage
from ui.views.flow.story import Story

LEAD = 0.97  # a caption tells of what is happening, so it comes as soon as that begins


def flow(story: Story, name: str, to_the_end: bool) -> Markup:
    """It plays again when its name changes."""
    stops = story.stops
    last = len(stops) - 1 if to_the_end else story.unrolled
    return film(
        name,
        stops,
        transport(stops, "Step of the network"),
        by_stop(captions(story), last, LEAD),
        overview(story),
        el("div", stage(story), close_up(story), class_="scenes"),
        at=last,
        autoplay=True,
        lead=LEAD,
    )
