"""Find groups without labels, by drawing a circle around every point.

In three dimensions the circle is a sphere, and in more it is a hypersphere.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from course_lib.distance import euclidean_distance
from course_lib.search import Distance, Indices, Search
from course_lib.search.display import preview
from course_lib.search.graphs import join
from course_lib.search.inputs import as_radius, as_row


@dataclass(frozen=True, eq=False)
class Clusters:
    """A partition of the points. ``labels`` numbers the clusters from 0, as they first appear."""

    labels: Indices

    @classmethod
    def numbered(cls, cluster: Indices) -> "Clusters":
        """Renumber clusters that are each named for their lowest point."""
        return cls(np.unique(cluster, return_inverse=True)[1])

    @property
    def count(self) -> int:
        """How many clusters there are."""
        return int(self.labels.max()) + 1

    @property
    def failed(self) -> bool:
        """Did one cluster take everything? Then try a smaller radius."""
        return self.count == 1

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Clusters) and np.array_equal(self.labels, other.labels)

    def __repr__(self) -> str:
        return f"Clusters(count={self.count}, failed={self.failed}, labels={preview(self.labels)})"


def hypersphere_clusters(
    points: ArrayLike, radius: float, *, distance: Distance = euclidean_distance
) -> Clusters:
    """Group the points that can reach each other in steps no longer than the radius.

    Whatever lies inside a point's circle, or on it, joins that point's cluster. Where you start
    makes no difference, so here all the clusters grow at once. `rings` follows just one.

    Parameters
    ----------
    points
        One row for each point. A flat list is a set of points on a number line.
    radius
        The longest step allowed.
    distance
        Any symmetric function of two vectors, or "precomputed" for a matrix of distances.

    Returns
    -------
    Clusters
        With ``labels``, ``count`` and ``failed``.

    Examples
    --------
    >>> hypersphere_clusters([[0, 0], [3, 4], [6, 8], [20, 20]], radius=5)
    Clusters(count=2, failed=False, labels=[0, 0, 0, 1])
    """
    search, radius = Search.mutual(points, distance), as_radius(radius)
    everyone = cluster = np.arange(search.size)
    while True:
        lengths, others = search.nearest_outside(cluster)
        inside = lengths <= radius
        if not inside.any():
            return Clusters.numbered(cluster)
        cluster = join(cluster, everyone[inside], others[inside])


def rings(
    points: ArrayLike, radius: float, start: int = 0, *, distance: Distance = euclidean_distance
) -> Iterator[Indices]:
    """Grow one cluster from the point `start`, and yield the indices of each ring.

    The first ring is the start alone. Each later ring holds the points, not reached before,
    that lie within the radius of the ring before it. Together they are the start's cluster.

    Examples
    --------
    >>> [ring.tolist() for ring in rings([0, 1, 2, 3, 10], radius=1, start=1)]
    [[1], [0, 2], [3]]
    """
    search, radius = Search.mutual(points, distance), as_radius(radius)
    return _grow(search, radius, np.array([as_row(start, search.size, "start")]))


def _grow(search: Search, radius: float, ring: Indices) -> Iterator[Indices]:
    unreached = np.ones(search.size, dtype=bool)
    while ring.size:
        unreached[ring] = False
        yield ring.copy()
        ring = search.within(radius, centers=ring, among=np.flatnonzero(unreached))
