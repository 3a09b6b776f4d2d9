"""Name a point by asking its neighbors."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from course_lib.arrays import Distance, Floats
from course_lib.distance import euclidean_distance
from course_lib.inputs import as_counts, as_labeled
from course_lib.neighbors import closeness, nearest
from course_lib.rounding import TIE, settle
from course_lib.search import Search


def classify(
    points: ArrayLike,
    labels: Iterable[Any],
    queries: ArrayLike | None = None,
    k: int = 5,
    weighted: bool = False,
    *,
    distance: Distance = euclidean_distance,
) -> np.ndarray:
    """Give each query the label that wins a poll of its k nearest points.

    In a tie, the tied label with the nearest member wins. Textbooks call this
    ``kNearestNeighbour``.

    Parameters
    ----------
    points, labels
        The known examples: one row and one label for each.
    queries
        The points to name. By default, each of `points`, with its own vote left out.
    k
        How many neighbors vote.
    weighted
        If true, a vote counts 1 / distance, and exact matches take all the weight.
    distance
        Any function of two vectors, or "precomputed" if the rows already hold distances.

    Returns
    -------
    array
        One label for each query.

    Examples
    --------
    >>> sizes, fruit = [[1], [4], [5]], ["plum", "pear", "pear"]
    >>> classify(sizes, fruit, [[2]], k=3).tolist()
    ['pear']
    >>> classify(sizes, fruit, [[2]], k=3, weighted=True).tolist()
    ['plum']
    """
    # This checks the input. Without queries, the points are alone and must ask each other.
    points, labels = as_labeled(points, labels, alone=queries is None)
    distances, neighbors = nearest(points, queries, k, distance=distance)
    weights = closeness(distances) if weighted else None  # In proportion to 1 / distance.

    votes = labels[neighbors]  # A row for each query, with the nearest voter first.
    winners = votes[:, 0].copy()  # Where all the voters agree, there is nothing to count.
    contested = (votes != votes[:, :1]).any(axis=1)  # Does any vote differ from its row's first?
    for query in np.flatnonzero(contested):  # The indices at which the mask is True.
        ballots = votes[query].tolist()
        if weights is None:
            poll = Counter(ballots)
        else:
            poll = Counter()  # A Counter starts every label at 0.
            for label, weight in zip(ballots, weights[query].tolist(), strict=True):
                poll[label] += weight
        winners[query] = leader(poll)  # The highest total, with ties to the nearest voter.
    return winners


def leader(poll: Mapping[Any, float]) -> Any:
    """Return the label with the highest total.

    In a tie, the label that entered the poll first wins, and that one has the nearest voter.

    >>> leader(Counter(["plum", "pear", "fig", "fig", "pear"]))
    'pear'
    """
    # TIE is a tiny number, so that totals which differ only by rounding count as tied.
    enough = max(poll.values()) * (1 - TIE)
    for label, total in poll.items():  # A dictionary keeps its keys in the order they came.
        if total >= enough:
            return label


def accuracy_by_k(
    points: ArrayLike,
    labels: Iterable[Any],
    ks: Iterable[int],
    weighted: bool = False,
    *,
    distance: Distance = euclidean_distance,
) -> dict[int, float]:
    """Score each k by the share of points that the other points name correctly.

    This is leave-one-out accuracy. One search serves every k, because the k nearest neighbors
    are the first k of any longer list. The other arguments are those of `classify`.

    Returns
    -------
    dict
        ``{k: accuracy}``, in the order of `ks`.

    Examples
    --------
    >>> accuracy_by_k([0, 1, 10, 11], ["low", "low", "high", "high"], ks=[1, 3])
    {1: 1.0, 3: 0.0}
    """
    # These two check the input. With no queries, the points are alone and must ask each other.
    points, labels = as_labeled(points, labels, alone=True)
    ks = as_counts(ks)
    distances, neighbors = nearest(points, k=max(ks), distance=distance)
    # A weighted vote counts in proportion to 1 / distance.
    weights = closeness(distances) if weighted else np.ones(distances.shape)
    votes = labels[neighbors]  # A row for each point, with the nearest voter first.
    truth = labels.reshape(-1, 1)  # A column, so that each row is compared with its own label.

    # In these two tables, column 0 is about the poll with k = 1, column 1 about k = 2, and so on.
    leading_total = np.zeros(votes.shape)
    is_right = np.full(votes.shape, False)  # Is the leading label the true one?

    counted = np.full(votes.shape, False)
    while not counted.all():  # Count one more label in each row, for every k at once.
        voters = counted.argmin(axis=1)  # Each row's first False: its nearest uncounted voter.
        label = votes[np.arange(len(votes)), voters]  # votes[row, voters[row]], for every row.
        label = label.reshape(-1, 1)
        agrees = votes == label
        counted[agrees] = True
        total = np.cumsum(weights * agrees, axis=1)  # True, False, True gives 1, 1, 2.
        # Nearer labels had their turn first, and win a tie. TIE is tiny, and allows for rounding.
        takes_lead = total * (1 - TIE) > leading_total
        # np.where(test, a, b) is "a if test else b", cell by cell.
        leading_total = np.where(takes_lead, total, leading_total)
        is_right = np.where(takes_lead, label == truth, is_right)

    accuracies = is_right.mean(axis=0).tolist()
    # A k beyond the number of neighbors gets the last accuracy.
    return {k: accuracies[min(k, len(accuracies)) - 1] for k in ks}


def spread_labels(
    points: ArrayLike, labels: Iterable[Any], k: int = 5, *, distance: Distance = euclidean_distance
) -> np.ndarray:
    """Fill in unknown labels by letting the known ones flow from neighbor to neighbor.

    Two points are linked if either is among the other's k nearest. Known points keep their
    labels. Every other point holds a share of each label: the mean of the shares of the points
    it is linked to. The largest share wins, and a tie goes to the nearest known point.

    Parameters
    ----------
    points, labels
        One row and one label for each point, with None where the label is unknown.
    k
        How many neighbors each point links to.
    distance
        Any function of two vectors, or "precomputed" if the rows already hold distances.

    Returns
    -------
    array
        One label for each point. A point with no path to a known label stays None.

    Examples
    --------
    >>> spread_labels([0, 1, 2, 10, 11, 50, 51], ["a", None, None, None, "b", None, None], k=1)
    array(['a', 'a', 'a', 'b', 'b', None, None], dtype=object)
    """
    points, labels = as_labeled(points, labels, gaps=True)  # This checks the input.
    known = np.array([label is not None for label in labels])
    neighbors = nearest(points, k=k, distance=distance).indices.tolist()
    if known.all() or not known.any():  # There is nothing to fill in, or nothing to fill it with.
        return labels

    links = set()  # A set holds a link only once, even if each end lists the other.
    for point, others in enumerate(neighbors):
        for other in others:
            links.update([(point, other), (other, point)])
    here = np.array([link[0] for link in links])  # Link i leads from here[i] to there[i].
    there = np.array([link[1] for link in links])
    link_counts = np.bincount(here)  # How many links each point has.

    def one_round(share: Floats) -> Floats:
        """Known points keep their share of a label. The others take the mean over their links."""
        totals = np.bincount(here, weights=share[there])  # For each point, the sum over its links.
        return np.where(known, share, totals / link_counts)

    shares = {}  # {label: every point's share of it}
    for name in set(labels[known]):
        start = np.array([1.0 if label == name else 0.0 for label in labels])
        # Where endless rounds would end. With the link counts, settle can solve for that directly.
        shares[name] = settle(one_round, start, link_counts)

    result = labels.copy()
    search = Search(points, None, distance)  # For measuring distances, in a tie.
    for point in np.flatnonzero(~known).tolist():  # The indices of the unknown points.
        best = max(share[point] for share in shares.values())
        # TIE is a tiny number, so that shares which differ only by rounding count as tied.
        leading = [name for name, share in shares.items() if share[point] >= best - TIE]
        if best == 0:  # No label reached this point, so it stays None.
            continue
        if len(leading) == 1:
            result[point] = leading[0]
        else:  # A tie, which the nearest known point with a leading label decides.
            rivals = [other for other in np.flatnonzero(known) if labels[other] in leading]
            closest = rivals[search.distances_from(point, rivals).argmin()]
            result[point] = labels[closest]
    return result
