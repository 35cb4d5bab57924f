"""Load in the background what later pages need, so that none of them stalls the window."""

import gc
from importlib import import_module

PAGES = (
    "gui.help",
    "gui.packs",
    "gui.quick.result",
    "gui.records.unlock",
    "gui.records.patient",
    "gui.visit.setup",
    "gui.visit.summary",
    "gui.review.page",
    "gui.practice.plan_page",
)


def preload() -> None:
    """Call once, on a worker, soon after the window has opened."""
    for name in (*PAGES, "matplotlib.figure", "matplotlib.backends.backend_agg"):
        import_module(name)
        gc.freeze()  # modules stay for good, and a collection that went through them all would take 0.1 s
