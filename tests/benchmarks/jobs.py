"""The searches to time: our public functions, and each rival's way to the same answer.

Each specialist brings its own OpenMP, so it is imported only in the process that times it.
Once faiss is loaded, scikit-learn runs on one core.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import fastcluster
import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cdist
from scipy.stats import zscore
from sklearn.cluster import DBSCAN, AgglomerativeClustering
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors

import course_lib
from tests.search.samples import EVERYDAY_KINDS, gaussian

K, KS = 5, range(1, 26)


@dataclass
class Job:
    """Every contender takes the keyword arguments that `prepare` makes from the points."""

    title: str
    size: int
    features: int
    prepare: Callable
    ours: Callable
    peers: dict[str, Callable]
    specialists: dict[str, Callable] = field(default_factory=dict)
    kinds: list[Callable] = field(default_factory=lambda: EVERYDAY_KINDS)


def alone(points):
    return {"points": points}


def with_queries(points):
    return {"points": points[len(points) // 11 :], "queries": points[: len(points) // 11]}


def two_labels(points):
    """Equal points get equal labels, so that no rival's order for ties changes a vote."""
    return (np.sin(5 * (points[:, 0] - points[0, 0])) > 0).astype(int)


def labelled(arguments):
    return arguments | {"labels": two_labels(arguments["points"])}


def with_radius(points, neighbors):
    """A radius within which a point has about this many others, copies aside."""
    distances = cdist(points[:100], points).ravel()
    distances = distances[distances > 0]
    radius = np.quantile(distances, min(1, neighbors / len(points)))
    return {"points": points, "radius": 1.0001 * radius}


def with_blanks(points):
    blank = np.random.default_rng(0).random(points.shape) < 0.1
    return {"points": np.where(blank, np.nan, points)}


def our_nearest(points, queries=None, **options):
    return course_lib.nearest(points, queries, K, **options).distances


def sklearn_nearest(points, queries=None, **options):
    return NearestNeighbors(n_neighbors=K, **options).fit(points).kneighbors(queries)[0]


def pykdtree_nearest(points):
    from pykdtree.kdtree import KDTree

    return KDTree(points).query(points, k=K + 1)[0][:, 1:]


def faiss_nearest(points, queries=None):
    import faiss

    asked = points if queries is None else queries
    squares, _ = faiss.knn(asked.astype("f4"), points.astype("f4"), K + (queries is None))
    return np.sqrt(squares[:, -K:].clip(0))


def sklearn_classify(points, labels, queries):
    return KNeighborsClassifier(K).fit(points, labels).predict(queries)


def our_accuracy(points, labels):
    return list(course_lib.accuracy_by_k(points, labels, KS).values())


def sklearn_accuracy(points, labels):
    """Count the votes for two labels as quickly as numpy can, with ties going to the nearest."""
    search = NearestNeighbors(n_neighbors=max(KS)).fit(points)
    votes = labels[search.kneighbors(return_distance=False)]
    lead = (2 * votes - 1).cumsum(axis=1)
    return (np.where(lead == 0, votes[:, :1], lead > 0) == labels[:, None]).mean(axis=0)


def scipy_table(points):
    """This leaves the distances unsorted, and ties in any order."""
    distances = cdist(points, points)
    order = distances.argsort(axis=1)
    return np.take_along_axis(distances[:20], order[:20, 1:], axis=1)


def sklearn_heights(points):
    model = AgglomerativeClustering(linkage="single", compute_distances=True)
    return model.fit(points).distances_


def quitefastmst_heights(points):
    import quitefastmst

    return quitefastmst.mst_euclid(points)[0]


def pandas_z_scores(points):
    frame = pd.DataFrame(points, copy=False)
    return ((frame - frame.mean()) / frame.std()).fillna(0).to_numpy()


def scipy_z_scores(points):
    scores = zscore(points, ddof=1, nan_policy="omit")
    return np.where(np.isnan(scores), 0, scores)


def nearest(size, features, specialists=None):
    return Job(
        f"`nearest`, {size:,} × {features}",
        size,
        features,
        alone,
        our_nearest,
        {"scikit-learn": sklearn_nearest},
        specialists or {},
    )


def classify(size, features):
    return Job(
        f"`classify`, {size:,} × {features}",
        size + size // 10,
        features,
        lambda points: labelled(with_queries(points)),
        course_lib.classify,
        {"scikit-learn": sklearn_classify},
    )


def other_distance(metric):
    binary = metric == "hamming"
    return Job(
        f"`nearest`, {metric.title()}, 10,000 × 16",
        10_000,
        16,
        lambda points: alone(points > 0 if binary else points),
        partial(our_nearest, distance=getattr(course_lib, f"{metric}_distance")),
        # Its Hamming distance is a share of the positions, and ours is a count.
        {"scikit-learn": lambda points: sklearn_nearest(points, metric=metric) * 16**binary},
        kinds=[gaussian],
    )


def hyperspheres(size, features, neighbors):
    return Job(
        f"`hypersphere_clusters`, {size:,} × {features}, {neighbors:,} in a circle",
        size,
        features,
        partial(with_radius, neighbors=neighbors),
        lambda points, radius: course_lib.hypersphere_clusters(points, radius).labels,
        {"DBSCAN": lambda points, radius: DBSCAN(radius, min_samples=1).fit_predict(points)},
    )


def single_linkage(size, features):
    return Job(
        f"`single_linkage`, {size:,} × {features}",
        size,
        features,
        alone,
        lambda points: course_lib.single_linkage(points).heights,
        {
            "SciPy": lambda points: linkage(points, "single")[:, 2],
            "fastcluster": lambda points: fastcluster.linkage_vector(points, "single")[:, 2],
            "scikit-learn": sklearn_heights,
        },
        {"quitefastmst": quitefastmst_heights},
    )


def z_scores(size, features):
    return Job(
        f"`z_scores`, {size:,} × {features}, a tenth blank",
        size,
        features,
        with_blanks,
        lambda points: course_lib.z_scores(points),
        {"SciPy": scipy_z_scores, "pandas": pandas_z_scores},
    )


ACCURACY = Job(
    "`accuracy_by_k`, 20,000 × 16",
    20_000,
    16,
    lambda points: labelled(alone(points)),
    our_accuracy,
    {"scikit-learn": sklearn_accuracy},
)
TABLE = Job(
    "`NeighborTable`, 5,000 × 16",
    5_000,
    16,
    alone,
    lambda points: course_lib.NeighborTable(points).distances[:20],
    {"SciPy": scipy_table},
)
FAISS = {"faiss": faiss_nearest}
TREES = {
    "pykdtree": pykdtree_nearest,
    "scikit-learn, n_jobs=-1": partial(sklearn_nearest, n_jobs=-1),
}

JOBS = [
    *(nearest(20_000, features, FAISS) for features in (16, 64)),
    *(classify(100_000, features) for features in (16, 64)),
    nearest(20_000, 6),
    nearest(100_000, 3, TREES),
    classify(100_000, 3),
    nearest(340, 4),
    nearest(200, 25),
    classify(300, 4),
    classify(200, 25),
    *map(other_distance, ["manhattan", "chebyshev", "cosine", "hamming"]),
    ACCURACY,
    TABLE,
    *(
        hyperspheres(*shape, neighbors)
        for shape in [(20_000, 16), (20_000, 64), (100_000, 3)]
        for neighbors in (2, 40, 1_000)
    ),
    *(single_linkage(10_000, features) for features in (16, 64)),
    single_linkage(300, 4),
    z_scores(100_000, 64),
    z_scores(200, 25),
]
# Each of these is also run at a tenth of its size.
GROWING = [
    nearest(100_000, 16),
    nearest(1_000_000, 3),
    TABLE,
    hyperspheres(100_000, 16, 2),
    hyperspheres(100_000, 16, 1_000),
    single_linkage(100_000, 16),
    z_scores(1_000_000, 64),
]
