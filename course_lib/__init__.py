"""Distances, Z scores, neighbors and clusters: the library behind the course.

Each name loads on first use, so that ``import course_lib`` stays quick.
"""

from importlib import import_module
from typing import Any

_NAMES_BY_MODULE = {
    "distance": (
        "squared_distance",
        "euclidean_distance",
        "manhattan_distance",
        "chebyshev_distance",
        "cosine_distance",
        "hamming_distance",
        "pairwise_distances",
    ),
    "scaling": ("z_scores",),
    "vector": ("Vector",),
    "neighbors": ("nearest", "NeighborTable"),
    "classification": ("classify", "accuracy_by_k", "spread_labels"),
    "hyperspheres": ("hypersphere_clusters",),
    "linkage": ("single_linkage",),
    "files.table_reader": ("read_table",),
    "dataset": ("Dataset",),
    "analysis": ("Analysis",),
    "exercises": ("check", "hint", "progress"),
}
_MODULE_OF = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
