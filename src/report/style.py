"""The look that all figures share."""

import io
import warnings

import matplotlib
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

BLUE, ORANGE, GREY, INK = "#2166ac", "#d95f02", "#a9b1ba", "#222831"
DPI = 130


def new_figure(width: float = 5.2, height: float = 4.2) -> tuple[Figure, Axes]:
    """Return a figure with one set of axes. It needs no screen and touches no global state."""
    figure = Figure(figsize=(width, height), dpi=DPI, layout="tight")
    FigureCanvasAgg(figure)
    axes = figure.add_subplot()
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def new_panels(count: int) -> tuple[Figure, list[Axes]]:
    """Return a figure of `count` small panels, three to a row."""
    across, down = min(count, 3), -(-count // 3)
    figure, whole = new_figure(max(5.2, 3.4 * across), 4.2 if count == 1 else 2.8 * down)
    whole.remove()
    panels = [figure.add_subplot(down, across, number + 1) for number in range(count)]
    for axes in panels:
        axes.spines[["top", "right"]].set_visible(False)
    return figure, panels


def plain(text: str, limit: int = 60) -> str:
    """Shorten a user's text to one line that Matplotlib will not read as mathematics."""
    text = " ".join(text.split())
    if len(text) > limit:
        text = text[: limit // 2] + "…" + text[-(limit // 2 - 1) :]
    return text.replace("$", r"\$")


def png(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    with warnings.catch_warnings(), matplotlib.rc_context({"text.usetex": False}):
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        # `savefig` would draw the figure twice.
        FigureCanvasAgg(figure).print_png(buffer, pil_kwargs={"compress_level": 3})
    return buffer.getvalue()
