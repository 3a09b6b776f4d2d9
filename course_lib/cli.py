"""The `course-lib` command."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        return options.run(options) or 0
    except (OSError, ValueError) as error:
        print(f"course-lib: {error}", file=sys.stderr)
        return 2


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="course-lib", description="A course on similarity.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    start = commands.add_parser("start", help="copy the lessons and open them in JupyterLab")
    start.add_argument("folder", nargs="?", type=Path, default=Path("my-course"), metavar="DIR")
    start.add_argument("--no-launch", action="store_true", help="only copy the lessons")
    start.set_defaults(run=_start)

    solutions = commands.add_parser("solutions", help="write solved, explained notebooks")
    solutions.add_argument("folder", type=Path, metavar="DIR")
    solutions.set_defaults(run=_solutions)

    refresh = commands.add_parser("refresh", help="run lessons and store their outputs")
    refresh.add_argument("notebooks", nargs="*", type=Path, metavar="NOTEBOOK", help="default: all")
    refresh.set_defaults(run=_refresh)

    check = commands.add_parser("check", help="check your own notebook before handing it in")
    check.add_argument("notebook", type=Path, metavar="NOTEBOOK")
    _add_running_options(check)
    check.set_defaults(run=_check)

    grade = commands.add_parser("grade", help="grade a class's notebooks")
    _add_grading_options(grade)
    _add_running_options(grade)
    grade.set_defaults(run=_grade)
    return parser


def _add_grading_options(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("submissions", type=Path, metavar="SUBMISSIONS", help="a notebook, a folder or a zip")
    add("--out", type=Path, required=True, metavar="DIR", help="where grades and reports go")
    add("--lesson", metavar="NAME", help="the lesson set (default: the one that most handed in)")
    add("--canvas", metavar="TITLE", help="write canvas.csv for the assignment of this title")
    add("--moodle", type=Path, metavar="WORKSHEET", help="fill in a copy of it, as moodle.csv")
    add("--gradescope", action="store_true", help="write results.json for one submission")
    add("--seed", type=_at_least(0), metavar="N", help="repeat the inputs of an earlier run")
    add("--jobs", type=_at_least(1), metavar="N", help="notebooks at once (default: one a core)")
    add("--unconfined", action="store_true", help="let students' code reach all your files")


def _add_running_options(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("--exercises", type=Path, metavar="FILE", help="a Python file of private exercises")
    add("--timeout", type=_at_least(1), default=20, metavar="SECONDS", help="default: 20 a step")
    add("--memory", type=_at_least(256), default=2048, metavar="MB", help="default: 2048")


def _at_least(least: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise argparse.ArgumentTypeError(f"must be a whole number, {least} or more")
        return int(text)

    return number


# Each command imports what it needs, so that none waits for another's libraries.


def _start(options: argparse.Namespace) -> None:
    from course_lib.exercises.handouts import copy_lessons, shipped_notebooks

    lessons = shipped_notebooks()
    _report(copy_lessons(options.folder), len(lessons), options.folder)
    if options.no_launch:
        return
    from jupyterlab.labapp import LabApp

    folder = options.folder.resolve()
    settings = [
        f"--ServerApp.root_dir={folder}",
        f"--LabApp.default_url=/lab/tree/{lessons[0].name}",
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        settings.append("--allow-root")
    LabApp.launch_instance(settings)


def _solutions(options: argparse.Namespace) -> None:
    from course_lib.exercises.handouts import shipped_notebooks, write_solutions

    _report(write_solutions(options.folder), len(shipped_notebooks()), options.folder)


def _refresh(options: argparse.Namespace) -> None:
    from course_lib.exercises.handouts import shipped_notebooks
    from course_lib.exercises.refresh import refresh

    for path in options.notebooks or shipped_notebooks():
        refresh(path)
        print(f"Refreshed {path.name}")


def _check(options: argparse.Namespace) -> int:
    from course_lib.grading.commands import check

    return check(options)


def _grade(options: argparse.Namespace) -> None:
    from course_lib.grading.commands import grade

    grade(options)


def _report(written: list[Path], total: int, folder: Path) -> None:
    print(f"Wrote {len(written)} of {total} notebooks to {folder}.", flush=True)
    if len(written) < total:
        print("The others were already there, and were left as they are.", flush=True)
