"""Load an instructor's own exercises."""

import linecache
import sys
from pathlib import Path
from types import ModuleType

_MODULE = "_private_exercises"


def load_private(path: Path) -> None:
    """Run the file, which registers its exercises, and leave no way to import it."""
    filename = str(path.resolve())
    code = path.read_bytes()
    linecache.getlines(filename)  # Stubs are cut from the source, which a kernel cannot reopen.
    module = sys.modules[_MODULE] = ModuleType(_MODULE)
    module.__file__ = filename
    try:
        exec(compile(code, filename, "exec"), vars(module))
    except Exception as error:
        raise ValueError(f"{path} did not load. {type(error).__name__}: {error}") from error
    finally:
        del sys.modules[_MODULE]
