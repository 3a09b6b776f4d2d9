"""Every figure and slider of the course: ``plots.show(plots.distance.circles(...), ...)``.

Modules load on first use, so a notebook pays for matplotlib only when it draws.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

_MODULE_OF = {"show": "display", "explore": "sliders"}


def __getattr__(name: str) -> Any:
    if name in _MODULE_OF:
        return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
    if find_spec(f"{__name__}.{name}") is None:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module(f"{__name__}.{name}")
