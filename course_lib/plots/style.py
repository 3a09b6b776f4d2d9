"""The course's look: one palette, one set of markers, one way to start a figure."""

from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke
from numpy.typing import ArrayLike

# Okabe and Ito's colors, which stay distinct under the common kinds of color blindness.
BLUE, ORANGE, GREEN, PINK = "#0072b2", "#e69f00", "#009e73", "#cc79a7"
RED, SKY, YELLOW = "#d55e00", "#56b4e9", "#f0e442"
INK, GRAY, PALE = "#222222", "#8a8a8a", "#dddddd"
PALETTE = (BLUE, ORANGE, GREEN, PINK, RED, SKY, INK)
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")

plt.rcParams.update(
    {
        "axes.edgecolor": GRAY,
        "axes.prop_cycle": cycler(color=PALETTE),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlelocation": "left",
        "axes.titlesize": 11,
        "axes.titleweight": "bold",
        "figure.facecolor": "white",
        "font.size": 10,
        "legend.frameon": False,
    }
)


def axes(ax: Axes | None = None, size: tuple[float, float] = (6.4, 4.0)) -> Axes:
    """The caller's axes, or those of a new figure."""
    return ax if ax is not None else panels(1, size=size)[0]


def panels(
    count: int, ax: Sequence[Axes] | None = None, size: tuple[float, float] = (9.0, 3.4)
) -> list[Axes]:
    """The caller's row of axes, or ``count`` side by side in a new figure."""
    if ax is not None:
        return list(ax)
    return list(plt.subplots(1, count, figsize=size, layout="constrained", squeeze=False)[1][0])


def group_style(group: int) -> dict[str, Any]:
    """A color with a marker of its own, so that color never carries the meaning alone."""
    return {"color": PALETTE[group % len(PALETTE)], "marker": MARKERS[group % len(MARKERS)]}


def scatter_groups(ax: Axes, points: ArrayLike, labels: ArrayLike, **options: Any) -> None:
    """Draw two-dimensional points, each label in its own style and ready for a legend."""
    xy, groups = np.asarray(points), np.asarray(labels)
    for number, group in enumerate(np.unique(groups)):
        style = {"s": 24, "linewidths": 0, **group_style(number), **options}
        ax.scatter(*xy[groups == group].T, label=str(group), **style)


def name_point(
    ax: Axes, text: str, xy: Any, offset: tuple[float, float] = (6, 6), **options: Any
) -> None:
    """Write beside a point, with a white edge that keeps the text legible over lines."""
    halo = [withStroke(linewidth=3, foreground="white")]
    ax.annotate(text, tuple(xy), offset, textcoords="offset points", path_effects=halo, **options)
