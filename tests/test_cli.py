import nbformat

from course_lib.cli import main
from course_lib.exercises.handouts import shipped_notebooks


def test_start_copies_every_lesson_without_its_reveals(tmp_path):
    folder = tmp_path / "my cöurse"
    assert main(["start", str(folder), "--no-launch"]) == 0
    for lesson in shipped_notebooks():
        shipped, copy = (nbformat.read(path, 4) for path in (lesson, folder / lesson.name))
        assert [cell.source for cell in copy.cells] == [cell.source for cell in shipped.cells]
        assert not any(cell.get("outputs") for cell in copy.cells)


def test_a_students_work_is_never_overwritten(tmp_path, capsys):
    work = tmp_path / shipped_notebooks()[0].name
    work.write_bytes(b"my work")
    assert main(["start", str(tmp_path), "--no-launch"]) == 0
    assert main(["solutions", str(tmp_path)]) == 0
    assert work.read_bytes() == b"my work"
    assert "left as they are" in capsys.readouterr().out


def test_a_folder_that_cannot_be_made_is_a_plain_error(tmp_path, capsys):
    (tmp_path / "file").touch()
    assert main(["start", str(tmp_path / "file"), "--no-launch"]) == 2
    assert "course-lib:" in capsys.readouterr().err


def test_refresh_stores_outputs_and_a_still_picture_for_a_slider(tmp_path):
    code = (
        "from course_lib import plots\n"
        "plots.explore(lambda k: plots.style.axes(), 'A caption.', 'Empty axes', k=([1, 2], 1))"
    )
    path = tmp_path / "lesson.ipynb"
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)]), path)
    assert main(["refresh", str(path)]) == 0
    picture, caption = nbformat.read(path, 4).cells[0].outputs
    assert set(picture.data) == {"image/png", "text/plain"}
    assert picture.metadata["image/png"]["alt"] == "Empty axes"
    assert caption.data["text/plain"] == "A caption."
    assert b"widget" not in path.read_bytes()
