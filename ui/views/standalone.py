"""The canvas as one interactive HTML page that needs no network. The canvas's own code draws it.

pyvis's own template calls CDNs and renders some names as markup, so only its bundle is used.
"""

import json
import re
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from markupsafe import Markup

from gnn_core.figures.drawing import Drawing
from ui import ASSETS
from ui.views.drawings import drawing_data

VIS_FOLDER = "lib/vis-9.1.2"
_MODULES = ("nodes.js", "edges.js", "drawing.js", "standalone.js")

_PAGE = Markup("""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
html, body, #graph {{ height: 100%; margin: 0; overflow: hidden; }}
#key {{ position: absolute; top: 0.5em; right: 1em; font: 15px sans-serif; pointer-events: none; }}
#key span {{ margin-left: 0.6em; }}
#key svg {{ margin-right: 0.3em; }}
</style>
<div id="graph"></div>
<div id="key"></div>
<script>{library}</script>
<script type="application/json" id="data">{data}</script>
<script>{code}</script>
</html>
""")


def package_folder(package: str, inside: str) -> Path:
    spec = find_spec(package)  # without importing it: pyvis would pull in IPython
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).parent / inside


def interactive_page(drawing: Drawing, legend: Any = None) -> str:
    # Without "<", no name can close the script element that holds it.
    data = json.dumps(drawing_data(drawing, legend)).replace("<", "\\u003c")
    library = (package_folder("pyvis", VIS_FOLDER) / "vis-network.min.js").read_text("utf-8")
    library = library.partition("//# sourceMappingURL")[0]
    modules = "".join((ASSETS / "web" / name).read_text("utf-8") for name in _MODULES)
    code = re.sub(r"^(import .*|export )", "", modules, flags=re.MULTILINE)
    parts = {"library": Markup(library), "data": Markup(data), "code": Markup(code)}
    return str(_PAGE.format(title=drawing.graph.title or "Graph", **parts))
