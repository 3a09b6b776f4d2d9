"""Figures for a study: why two countries are near, and whether they stay near."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby
from textwrap import fill, shorten
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter
from numpy.typing import ArrayLike

from course_lib.analysis_results import Contribution
from course_lib.linkage import Tree
from course_lib.plots import style
from course_lib.plots.style import BLUE, GRAY, HATCHED, INK, PALE, RED, name_point

_MEASURED: dict[str, Any] = {"facecolor": BLUE}
_GRID_ROWS = 12
_SHUFFLES = 30


def shares(
    explanations: Mapping[str, Sequence[Contribution]], ax: Sequence[Axes] | None = None
) -> list[Axes]:
    """Draw the six largest shares of each titled explanation, one panel above another."""
    ax = style.panels(1, ax, (9, 2.4 * len(explanations)), rows=len(explanations), sharex=True)
    for panel, (title, rows) in zip(ax, explanations.items(), strict=True):
        for row in rows[:6]:
            look = HATCHED if row.filled else _MEASURED
            bar = panel.barh(shorten(row.name, 70, placeholder="…"), row.share, 0.7, **look)
            panel.bar_label(bar, fmt="{:.0%}", padding=3, fontsize=9)
        panel.set(title=title, xmargin=0.1)
        panel.invert_yaxis()
        panel.tick_params(axis="y", length=0, labelsize=9)
        panel.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax[-1].set_xlabel("share of the squared distance")
    key = [Patch(label="both measured", **_MEASURED), Patch(label="filled in", **HATCHED)]
    ax[-1].legend(handles=key, loc="lower right")
    return ax


def histories(
    years: Sequence[int], values: Mapping[str, ArrayLike], ylabel: str, ax: Axes | None = None
) -> Axes:
    """Draw one line for each name, with a mark at each year that has a value."""
    ax = style.axes(ax, (7.4, 3.8))
    for number, (name, row) in enumerate(values.items()):
        known = ~np.isnan(row)
        x, y = np.asarray(years)[known], np.asarray(row)[known]
        ax.plot(x, y, lw=1.3, ms=3.5, **style.group_style(number))
        name_point(ax, name, (x[0], y[0]), (-7, 0), ha="right", va="center", weight="bold")
    ax.set(xlabel="year", ylabel=ylabel, xlim=(min(years) - 6, None), ylim=(0, None))
    return ax


def survival_grid(
    rankings: Mapping[tuple, Sequence[str]], k: int = 5, ax: Axes | None = None
) -> Axes:
    """Draw a column for each run, and a row for each name that some run puts in its top k.

    ``rankings`` is ``{(choice, choice, ...): names, nearest first}``. Runs that share their first
    choices should come together. Names past the first k are drawn as near misses.
    """
    lists, runs = [list(names) for names in rankings.values()], len(rankings)
    counts = Counter(name for names in lists for name in names[:k])
    rows = [name for name, _ in counts.most_common(_GRID_ROWS)]
    ranks = np.array([[one.index(n) if n in one else np.nan for one in lists] for n in rows])

    ax = style.axes(ax, (9.4, 5.2), (0, 1, 0, 1))
    ax.set(xlim=(-0.5 - 0.34 * runs, 1.27 * runs), ylim=(_GRID_ROWS + 1.1, -5.6))
    ax.set_axis_off()
    _column_headings(ax, list(rankings), len(rows))
    longest = max(map(len, lists))
    kinds: list[tuple[str, Any, dict[str, Any]]] = [
        ("nearest", ranks == 0, {"marker": "*", "ms": 13, "color": RED, "mew": 0}),
        (f"in the top {k}", (ranks > 0) & (ranks < k), {"marker": "o", "ms": 9, "color": BLUE}),
        (f"in the top {longest}", ranks >= k, {"marker": "o", "ms": 5, "color": GRAY, "mfc": "w"}),
    ]
    for place, (label, cells, look) in enumerate(kinds[: 2 + (longest > k)]):
        ys, xs = np.nonzero(cells)
        ax.plot([*xs, 0.22 * runs * place], [*ys, len(rows) + 0.4], ls="", **look)
        ax.text(runs * (0.22 * place + 0.025), len(rows) + 0.4, label, va="center_baseline")

    start, lengths = 1.0 * runs, np.array([counts[name] for name in rows]) * 0.18
    ax.hlines(range(len(rows)), start, start + lengths, color=BLUE, lw=9)
    ax.text(start, -0.9, f"in the top {k},\nout of {runs} runs", va="bottom")
    for y, (name, length) in enumerate(zip(rows, lengths, strict=True)):
        _plain(ax, -0.5 - 0.01 * runs, y, name[:30], ha="right", va="center_baseline")
        ax.text(start + length + 0.01 * runs, y, str(counts[name]), va="center_baseline")
    if hidden := len(counts) - len(rows):
        more = {"ha": "right", "va": "center_baseline", "color": GRAY}
        _plain(ax, -0.5 - 0.01 * runs, len(rows) + 0.4, f"and {hidden} more    ", **more)
    return ax


def _column_headings(ax: Axes, runs: list[tuple], rows: int) -> None:
    """The last choice stands over each column, and earlier ones span the columns they share."""
    for x, run in enumerate(runs):
        _plain(ax, x, -0.7, str(run[-1])[:12], rotation=90, ha="center", va="bottom", size=8.5)
    for depth in range(1, len(runs[0])):
        left, y, spans = -0.5, -3.3 - 1.0 * (len(runs[0]) - 1 - depth), []
        for choices, group in groupby(run[:depth] for run in runs):
            width = len(list(group))
            letters = max(4, int(72 * width / len(runs)))
            text = fill(str(choices[-1]).replace("_", " "), letters, max_lines=2, placeholder="…")
            look = {"weight": "bold" if depth == 1 else "normal", "size": 9}
            _plain(ax, left + width / 2, y - 0.12, text, ha="center", va="bottom", **look)
            spans.append((left, left + width))
            left += width
        starts, ends = np.transpose(spans)
        ax.hlines(np.full(len(spans), y), starts + 0.15, ends - 0.15, color=INK, lw=0.8)
        ax.vlines([*starts, left], -0.5, rows - 0.5, color=PALE, lw=0.8)
    ax.hlines(np.arange(rows + 1) - 0.5, -0.5, len(runs) - 0.5, color=PALE, lw=0.5)


def _plain(ax: Axes, x: float, y: float, text: str, **look: Any) -> None:
    """Write a user's own text, in which a dollar sign is only a dollar sign."""
    ax.text(x, y, text, parse_math=False, **look)


def steadiness(kept: Mapping[str, float], marked: Sequence[str], ax: Axes | None = None) -> Axes:
    """Draw how many of five neighbors each country keeps, and point out the marked countries."""
    ax = style.axes(ax, (7.4, 3.4))
    heights, _, _ = ax.hist(list(kept.values()), np.linspace(0, 5, 21).tolist(), color=PALE, ec="w")
    top = 1.08 * np.max(heights)
    for number, name in enumerate(marked):
        ax.plot([kept[name]] * 2, [0, top], markevery=[1], lw=1.4, **style.group_style(number))
        name_point(ax, name, (kept[name], top), (0, 8), ha="center", weight="bold")
    xlabel = "how many of the baseline's five neighbors a run keeps, on average"
    ax.set(xlabel=xlabel, ylabel="countries", xlim=(0, 5), ylim=(0, 1.15 * top))
    return ax


def cross_tables(
    clusters: ArrayLike, labelings: Mapping[str, Sequence[str]], ax: Sequence[Axes] | None = None
) -> list[Axes]:
    """Count the labels of each titled labeling in the two largest clusters, and in the rest."""
    cluster = np.asarray(clusters)
    first, second = np.argsort(-np.bincount(cluster), kind="stable")[:2]
    members = [cluster == first, cluster == second, ~np.isin(cluster, [first, second])]
    titles = ["largest", "second", "the rest"]
    columns = [f"{title}\n({one.sum()})" for title, one in zip(titles, members, strict=True)]
    row = style.panels(len(labelings), ax, (9, 3.3))
    for panel, (title, labels) in zip(row, labelings.items(), strict=True):
        counts = {
            name: [int(np.sum(np.array(labels)[one] == name)) for one in members]
            for name in sorted(set(labels))
        }
        names = sorted(counts, key=lambda name: counts[name][1] - counts[name][0])
        names.sort(key=lambda name: name == "Not classified")
        table = np.array([counts[name] for name in names])
        cells = np.where(table, table.astype(str), "·")
        style.count_table(panel, cells, table / table.sum(axis=0), names, columns)
        panel.set(title=title, xlabel="cluster (countries in it)")
    return row


def purity_curves(
    tree: Tree, labelings: Mapping[str, Sequence[str]], ax: Sequence[Axes] | None = None
) -> list[Axes]:
    """Draw purity against the radius for each titled labeling, and for its labels shuffled."""
    radii = np.linspace(0, tree.heights[-1], 40)
    cuts = [tree.cut(radius).labels for radius in radii]
    rng = np.random.default_rng(0)
    row = style.panels(len(labelings), ax, (9, 3.3))
    for panel, (title, labels) in zip(row, labelings.items(), strict=True):
        true = np.unique(labels, return_inverse=True)[1]
        versions = [true, *(rng.permutation(true) for _ in range(_SHUFFLES))]
        scores = np.array([[_purity(cut, version) for cut in cuts] for version in versions])
        chance = scores[1:].mean(axis=0)
        panel.fill_between(radii, chance, scores[0], color=BLUE, alpha=0.15, lw=0)
        panel.plot(radii, scores[0], color=BLUE, lw=2, label="true labels")
        panel.plot(radii, chance, color=INK, ls="--", lw=1.2, label="shuffled labels")
        panel.set(title=title, xlabel="radius", ylabel="purity", ylim=(0, 1.03), xmargin=0)
        panel.legend(loc="lower left")
    return row


def _purity(clusters: np.ndarray, labels: np.ndarray) -> float:
    table = np.zeros((clusters.max() + 1, labels.max() + 1))
    np.add.at(table, (clusters, labels), 1)
    return float(table.max(axis=1).sum() / len(labels))
