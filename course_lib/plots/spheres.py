"""Figures about groups: number lines, growing circles, and what one radius makes of real data."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PatchCollection
from matplotlib.colors import ListedColormap, to_rgba
from matplotlib.patches import Circle, Patch
from numpy.typing import ArrayLike

from course_lib.distance import pairwise_distances
from course_lib.hyperspheres import hypersphere_clusters, rings
from course_lib.plots import style
from course_lib.plots.style import BLUE, GRAY, INK, ORANGE, PALE, RED, SKY

_ALONE: dict[str, Any] = {"color": GRAY, "marker": "o", "markerfacecolor": "white"}
_DIM = "#666666"  # Fainter than ink, and still dark enough for small text.
_METERS = {"xlabel": "meters east", "ylabel": "meters north"}


def cluster_styles(labels: ArrayLike) -> dict[int, dict[str, Any]]:
    """A style for each label. Points that are alone, or labeled -1, are hollow and gray."""
    own = np.asarray(labels).tolist()
    shared = [label for label in dict.fromkeys(own) if label >= 0 and own.count(label) > 1]
    styles = {label: style.group_style(number) for number, label in enumerate(shared)}
    return dict.fromkeys(own, _ALONE) | styles


def mark_clusters(ax: Axes, points: ArrayLike, labels: ArrayLike, size: float = 6) -> None:
    """Draw two-dimensional points, each in the style of its cluster."""
    for label, look in cluster_styles(labels).items():
        members = np.asarray(points)[np.asarray(labels) == label]
        ax.plot(*members.T, ls="", ms=size, zorder=3, clip_on=False, **look)


def circle_clusters(ax: Axes, points: ArrayLike, radius: float) -> int:
    """Draw every point with its circle, in the style of its cluster, and count the clusters."""
    clusters = hypersphere_clusters(points, radius)
    for label, look in cluster_styles(clusters.labels).items():
        _circles(ax, np.asarray(points)[clusters.labels == label], radius, look["color"], 0.06)
    mark_clusters(ax, points, clusters.labels)
    return clusters.count


def grid(
    rows: int, columns: int, ax: Sequence[Axes] | None, size: tuple[float, float], **margins: Any
) -> list[Axes]:
    """The caller's axes, or a new grid, row by row. Fixed margins draw fast enough for a slider."""
    if ax is not None:
        return list(ax)
    figure = plt.figure(figsize=size, layout=None if margins else "constrained")
    return list(np.ravel(figure.subplots(rows, columns, squeeze=False, gridspec_kw=margins)))


def frame(ax: Axes, points: ArrayLike, margin: float, **options: Any) -> None:
    """Fit equal axes around the points."""
    low, high = np.min(points, axis=0) - margin, np.max(points, axis=0) + margin
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal", **options)
    ax.locator_params(nbins=4, steps=[1, 5, 10])


def counted(count: int, thing: str) -> str:
    """Write "1 cluster" or "3 clusters"."""
    return f"{count} {thing}{'s' * (count != 1)}"


def number_lines(
    values: Sequence[float],
    cuts: Mapping[str, Sequence[float]],
    feature: str,
    ax: Axes | None = None,
) -> Axes:
    """Draw the values once for each titled list of places at which to cut them."""
    ax = style.axes(ax, (8, 2.9))
    for row, (title, places) in enumerate(cuts.items()):
        ax.axhline(-row, color=PALE, zorder=0)
        ax.text(0, 0.36 - row, title, weight="bold")
        ax.vlines(places, -row - 0.22, -row + 0.22, color=INK, ls="--", lw=1.3)
        spots = [(value, -row) for value in values]
        mark_clusters(ax, spots, np.searchsorted(places, values), size=9)
    ax.set(xlim=(0, max(values) * 1.06), ylim=(0.5 - len(cuts), 0.65), yticks=[], xlabel=feature)
    ax.spines["left"].set_visible(False)
    return ax


def spreading(
    points: ArrayLike, radius: float, start: int, ax: Sequence[Axes] | None = None
) -> list[Axes]:
    """Draw one panel for each ring of a cluster: its circles, and the points that they catch."""
    xy, found = np.asarray(points), list(rings(points, radius, start))
    rows = (len(found) + 1) // 2
    drawn = grid(rows, 2, ax, (8, 3.3 * rows))
    for number, (panel, ring) in enumerate(zip(drawn, found, strict=False)):
        reached = np.concatenate(found[: number + 1])
        caught = np.concatenate([ring[:0], *found[number + 1 : number + 2]])
        for earlier in found[:number]:
            _circles(panel, xy[earlier], radius, PALE, 0.18)
        _circles(panel, xy[ring], radius, BLUE, 0.12)
        panel.plot(*xy.T, ls="", **_ALONE)
        _numbered_rings(panel, xy, found[: number + 1], BLUE)
        panel.plot(*xy[caught].T, "*", color=RED, ms=14, zorder=4)
        news = (
            f"catches {len(caught)} more" if len(caught) else f"catches none: {len(reached)} in all"
        )
        frame(panel, xy, radius + 0.3, title=f"Ring {number} {news}", **_METERS)
        panel.label_outer()
    for index in np.concatenate(found)[1:]:
        style.name_point(drawn[0], str(index), xy[index], (-9, -3), ha="right", size=9, color=_DIM)
    return drawn


def starts(
    points: ArrayLike, radius: float, firsts: Sequence[int], ax: Sequence[Axes] | None = None
) -> list[Axes]:
    """Number the rings that grow from each of several starts."""
    xy, row = np.asarray(points), style.panels(len(firsts), ax, (8.6, 3.2))
    for panel, start in zip(row, firsts, strict=True):
        found = list(rings(xy, radius, start))
        members = xy[np.concatenate(found)]
        _steps(panel, members, radius, SKY)
        panel.plot(*xy.T, ls="", **_ALONE)
        _numbered_rings(panel, xy, found, BLUE)
        title = f"From point {start}: {len(found)} rings, {len(members)} members"
        frame(panel, xy, 1, title=title, **_METERS)
    return row


def restarts(points: ArrayLike, radius: float, ax: Sequence[Axes] | None = None) -> list[Axes]:
    """Draw one panel for each cluster, as it is taken from the points that remain."""
    xy, clusters = np.asarray(points), hypersphere_clusters(points, radius)
    row = style.panels(clusters.count, ax, (9.6, 2.4))
    for label, panel in enumerate(row):
        look, members = style.group_style(label), xy[clusters.labels == label]
        _circles(panel, members, radius, look["color"], 0.06)
        panel.plot(*xy[clusters.labels < label].T, "x", color=PALE, ms=4)
        panel.plot(*xy[clusters.labels > label].T, ls="", ms=4, **_ALONE)
        panel.plot(*members.T, ls="", ms=5, **look)
        title = f"Cluster {label} leaves {np.sum(clusters.labels > label)}"
        frame(panel, xy, radius + 0.3, title=title, **_METERS)
        panel.label_outer()
    return row


def at_radius(points: ArrayLike, radius: float, ax: Axes | None = None) -> Axes:
    """Draw all the circles, and a line for each step that the radius allows."""
    ax = ax or grid(1, 1, None, (6.2, 4.8), left=0.1, right=0.98, bottom=0.11, top=0.93)[0]
    count = circle_clusters(ax, points, radius)
    _steps(ax, np.asarray(points), radius, GRAY)
    verdict = ", so the method has failed" * (count == 1)
    title = f"Radius {radius:g}: {counted(count, 'cluster')}{verdict}"
    frame(ax, points, 2.8, title=title, **_METERS)
    return ax


def alignment(sequences: Mapping[str, str], sites: int, ax: Axes | None = None) -> Axes:
    """Write out the start of each sequence, and shade where it differs from the first."""
    ax = style.axes(ax, (7.2, 3.2))
    letters = np.array([list(sequence[:sites]) for sequence in sequences.values()])
    differs = letters != letters[0]
    shades = ListedColormap([to_rgba(ORANGE, 0), to_rgba(ORANGE, 0.6)])
    ax.pcolormesh(
        np.arange(sites) + 1, range(len(letters)), differs, cmap=shades, shading="nearest"
    )
    for (row, site), letter in np.ndenumerate(letters):
        look: dict[str, Any] = {"weight": "bold"} if differs[row, site] else {"color": _DIM}
        ax.text(site + 1, row, letter, ha="center", va="center", size=9, in_layout=False, **look)
    ax.set_yticks(range(len(letters)), list(sequences))
    ax.set(xlabel="site", xticks=[1, *range(10, sites + 1, 10)], ylim=(len(letters) - 0.4, -0.5))
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    return ax


def reach_grid(
    distances: ArrayLike, names: Sequence[str], radius: float, ax: Axes | None = None
) -> Axes:
    """Write out a matrix of whole distances, and darken those within the radius."""
    ax, matrix = style.axes(ax, (6.4, 5)), np.asarray(distances)
    shades = ListedColormap(["#f3f3f3", BLUE])
    ax.pcolormesh(matrix <= radius, cmap=shades, vmin=0, vmax=1, edgecolor="white", lw=1)
    for (row, column), distance in np.ndenumerate(matrix):
        look: dict[str, Any] = {"color": "white", "weight": "bold"} if distance <= radius else {}
        place: dict[str, Any] = {"ha": "center", "va": "center", "in_layout": False}
        ax.text(column + 0.5, row + 0.5, f"{distance:.0f}", size=9, **place, **look)
    middles = np.arange(len(names)) + 0.5
    ax.set_xticks(middles, names, rotation=40, ha="right", rotation_mode="anchor")
    ax.set_yticks(middles, names)
    ax.set(title=f"Sites that differ, dark if at most {radius:g}", ylim=(len(names), 0))
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return ax


def sizes_by_radius(
    points: ArrayLike, radii: Sequence[float], things: str, ax: Axes | None = None
) -> Axes:
    """Draw a bar for each radius, divided into its clusters, largest first."""
    ax, matrix = style.axes(ax, (8.4, 4)), pairwise_distances(points)
    for row, radius in enumerate(radii):
        labels = hypersphere_clusters(matrix, radius, distance="precomputed").labels
        sizes = np.sort(np.bincount(labels))[::-1]
        groups, alone = sizes[sizes > 1], int(np.sum(sizes == 1))
        colors = [BLUE] + [SKY] * (len(groups) - 1)
        ax.barh(row, groups, left=groups.cumsum() - groups, color=colors, edgecolor="white")
        ax.barh(row, alone, left=groups.sum(), color=PALE, edgecolor="white")
        ax.text(1.5, row, str(sizes[0]), va="center", color="white", weight="bold")
        ax.text(len(matrix) + 2, row, f"{alone} alone", va="center")
    kinds = {"largest cluster": BLUE, "other clusters": SKY, "alone": PALE}
    keys = [Patch(color=color, label=kind) for kind, color in kinds.items()]
    ax.legend(handles=keys, ncols=3, loc="lower left", bbox_to_anchor=(0, 1), borderaxespad=0)
    ax.set_yticks(range(len(radii)), [f"{radius:.1f}" for radius in radii])
    ax.set(xlabel=things, ylabel="radius", xlim=(0, len(matrix)), ylim=(len(radii) - 0.4, -0.6))
    return ax


def _circles(ax: Axes, centers: Iterable[Any], radius: float, color: str, tint: float) -> None:
    circles = [Circle(center, radius) for center in centers]
    fill, edge = to_rgba(color, tint), to_rgba(color, 0.55)
    ax.add_collection(PatchCollection(circles, facecolor=fill, edgecolor=edge, lw=0.8, zorder=1))


def _steps(ax: Axes, xy: np.ndarray, radius: float, color: str) -> None:
    pairs = np.argwhere(np.triu(pairwise_distances(xy) <= radius, 1))
    ax.add_collection(LineCollection(list(xy[pairs]), color=color, lw=1.2, zorder=2))


def _numbered_rings(ax: Axes, xy: np.ndarray, found: Sequence[np.ndarray], color: str) -> None:
    for number, ring in enumerate(found):
        ax.plot(*xy[ring].T, "o", color=color if number else INK, ms=13, zorder=3)
        for x, y in xy[ring]:
            ax.text(x, y, str(number), color="white", size=9, ha="center", va="center_baseline")
