"""How every chart looks, and how it is turned into SVG and PDF."""

import io
import re
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import matplotlib
from matplotlib.figure import Figure

WIDTH = 8.6
WIDE_ONLY = "wide-only"
"""The gid of a text for which a narrow chart has no room."""
_LETTERS_AN_INCH = 15.4
INK, MUTED, RULE = "#1c2430", "#5d6877", "#e1e5ea"
# Okabe and Ito's palette, which survives colour blindness. Markers and hatching survive a grey printer.
COLOURS = (INK, "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
MARKERS = ("D", "o", "s", "^", "v", "P", "X")
TIME_STYLES = {
    "working": ("#0b5c8f", ""),
    "walking": ("#8fc4e6", ""),
    "blocked": ("#d55e00", ""),
    "waiting on a thought": ("#f2c14e", "////"),
    "idle": ("#e6e9ed", ""),
}

_FONTS = "Inter, 'Helvetica Neue', Helvetica, Arial, 'DejaVu Sans', sans-serif"
_SETTINGS = {
    "font.size": 9,
    "text.color": INK,
    "text.parse_math": False,  # A name with dollar signs in it stays text.
    "axes.edgecolor": "#aab2bd",
    "axes.labelcolor": MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 9,
    "axes.axisbelow": True,
    "grid.color": RULE,
    "xtick.color": "#aab2bd",
    "ytick.color": "#aab2bd",
    "xtick.labelcolor": MUTED,
    "ytick.labelcolor": MUTED,
    "hatch.color": "white",
    "hatch.linewidth": 0.6,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "coplay",
    "pdf.fonttype": 42,
}


@contextmanager
def styled() -> Iterator[None]:
    """Charts are made and saved inside this, so a user's matplotlib settings neither show nor change."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_SETTINGS)  # type: ignore[arg-type, unused-ignore]
        warnings.filterwarnings("ignore", "Glyph .* missing")  # The browser has more fonts than matplotlib.
        yield


def new_figure(height: float, title: str = "", subtitle: str = "") -> Figure:
    """`height` is in inches, and the titles come on top of it."""
    put_titles(figure := Figure(), WIDTH, height, title, subtitle)
    return figure


def put_titles(figure: Figure, width: float, height: float, title: str = "", subtitle: str = "") -> None:
    """Give a figure these inches for its axes, with the titles above them."""
    letters = int(_LETTERS_AN_INCH * width)
    heads = textwrap.wrap(printable(title), letters * 3 // 5)
    lines = [line for part in subtitle.split("\n") for line in textwrap.wrap(printable(part, 800), letters)]
    whole = height + (0.18 + 0.22 * len(heads) + 0.18 * len(lines) if heads else 0)
    figure.set_size_inches(width, whole)
    figure.set_layout_engine("constrained", rect=(0, 0, 1, height / whole))
    for number, line in enumerate(heads, 1):
        figure.text(0.008, 1 - 0.22 * number / whole, line, size=12, weight="bold")
    for number, line in enumerate(lines if heads else ()):
        figure.text(0.008, 1 - (0.22 * (len(heads) + 1) + 0.18 * number) / whole, line, size=8.5, color=MUTED)


def printable(text: str, most: int = 400) -> str:
    """Text that XML can hold, cut to a length."""
    text = "".join(filter(str.isprintable, text))
    return text if len(text) <= most else text[: most - 1] + "…"


def as_svg(figure: Figure) -> str:
    out = io.StringIO()
    if engine := figure.get_layout_engine():
        engine.execute(figure)
        figure.set_layout_engine(None)  # With any engine, each saving would draw the figure twice.
    figure.savefig(out, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    svg = out.getvalue()
    svg = svg[svg.index("<svg") :]
    return re.sub(r"""(<text style="[^"]*?)'DejaVu Sans'[^;"]*""", rf"\1{_FONTS}", svg)


def as_pdf(figure: Figure) -> bytes:
    out = io.BytesIO()
    figure.savefig(out, format="pdf", metadata={"CreationDate": None})
    return out.getvalue()
