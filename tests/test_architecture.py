"""Imports point one way, as the table in docs/contributing.md says."""

import ast
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PACKAGE = ROOT / "course_lib"


def depths():
    page = (ROOT / "docs" / "contributing.md").read_text(encoding="utf-8")
    rows = re.findall(r"(?m)^\| (`.+?`) \|", page)
    return {part: depth for depth, row in enumerate(rows) for part in re.findall(r"\w+", row)}


def imported_parts(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                yield from re.findall(r"^course_lib\.(\w+)", prefix + alias.name)


def test_no_module_imports_from_above_itself():
    depth = depths()
    upward = [
        f"{path.relative_to(ROOT)} imports {part}"
        for path in PACKAGE.rglob("*.py")
        for part in imported_parts(path)
        if depth[part] < depth[path.relative_to(PACKAGE).parts[0].removesuffix(".py")]
    ]
    assert upward == []


def test_the_subject_loads_nothing_heavy():
    code = (
        "import sys\n"
        "from course_lib import classify, hypersphere_clusters, nearest, single_linkage, z_scores\n"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "numpy" in loaded
    assert not {"IPython", "matplotlib", "pandas", "scipy", "sklearn", "tqdm"} & set(loaded)
