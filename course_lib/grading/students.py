"""Tell from a file's name whose it is."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import PurePosixPath

from course_lib.grading.results import Student

_MOODLE = re.compile(r"(?P<name>.*)_(?P<id>\d+)_assignsubmission_(file|onlinetext)")
_CANVAS_ANONYMOUS = re.compile(r"(LATE_)?anon_(?P<name>[A-Za-z0-9]{5})_\d+_")
_CANVAS = re.compile(r"(?P<name>.*?)(_LATE)?_(?P<id>[1-9]\d*)_(?P<rest>(?P<upload>[1-9]\d*)_.+)")


def owners(paths: Sequence[PurePosixPath], lessons: Collection[str]) -> list[Student]:
    """
    >>> paths = ["ada.ipynb", "o_neilmae_LATE_41_907_hw.ipynb", "Li Bo_7_assignsubmission_file/a"]
    >>> [str(student) for student in owners([PurePosixPath(path) for path in paths], [])]
    ['ada', 'o_neilmae (41)', 'Li Bo (7)']
    """
    canvas = _canvas_owners(paths, tuple(lessons))
    plain = _plain_owners(paths, tuple(lessons))
    return [_moodle_owner(path) or canvas.get(path) or plain[path] for path in paths]


def is_late(path: PurePosixPath) -> bool:
    return bool(re.search(r"_LATE_\d+_\d+_|^LATE_anon_", path.name))


def _moodle_owner(path: PurePosixPath) -> Student | None:
    match = next(filter(None, map(_MOODLE.match, path.parts)), None)
    return Student(match["name"], "moodle", match["id"]) if match else None


def _canvas_owners(
    paths: Sequence[PurePosixPath], lessons: tuple[str, ...]
) -> dict[PurePosixPath, Student]:
    found, matches = {}, {}
    uploads = defaultdict(set)
    for path in paths:
        if match := _CANVAS_ANONYMOUS.match(path.name):
            found[path] = Student(f"anon_{match['name']}")
        elif (match := _CANVAS.match(path.name)) and not match["rest"].startswith(lessons):
            matches[path] = match
            uploads[match["id"], match["upload"]].add(path.name)
    # Canvas numbers every upload, so hw_1_2_ada and hw_1_2_bo are plain names.
    return found | {
        path: Student(match["name"], "canvas", match["id"])
        for path, match in matches.items()
        if len(uploads[match["id"], match["upload"]]) == 1
    }


def _plain_owners(
    paths: Sequence[PurePosixPath], lessons: tuple[str, ...]
) -> dict[PurePosixPath, Student]:
    """A file's name is its student's, unless it is a name that anyone might have used."""
    tops = {path.parts[0] if path.parent.name else "" for path in paths}
    wrapper = tops.pop() if len(tops) == 1 else ""
    inner = {path: path.relative_to(wrapper) for path in paths}
    folders_with = defaultdict(set)
    for path in inner.values():
        folders_with[path.stem].add(path.parent)
    personal = {p.parent for p in inner.values() if p.parent.name and p.name.startswith(lessons)}

    def name(path: PurePosixPath) -> str:
        if folder := next((parent for parent in path.parents if parent in personal), None):
            return str(folder)
        return str(path.parent / path.stem) if len(folders_with[path.stem]) > 1 else path.stem

    return {path: Student(name(inner[path])) for path in paths}
