import time

import numpy as np
import pytest
from threadpoolctl import threadpool_info

from course_lib import batches, display, nearest
from tests.search.samples import gaussian


def test_results_come_in_order():
    assert batches.in_batches(lambda batch: sum(range(10)[batch]), 10, 3) == [3, 12, 21, 9]


def test_only_a_long_job_shows_progress(capsys, monkeypatch):
    monkeypatch.setattr(display, "QUIET_SECONDS", 3600)
    batches.in_batches(lambda batch: sum(range(10)[batch]), 10, 3)
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(display, "QUIET_SECONDS", 0)
    batches.in_batches(lambda batch: sum(range(10)[batch]), 10, 3)
    assert "Working" in capsys.readouterr().err


def test_an_interruption_drops_the_waiting_batches():
    started = []

    def task(batch):
        started.append(batch)
        if batch.start == 0:
            raise KeyboardInterrupt
        time.sleep(0.01)

    with pytest.raises(KeyboardInterrupt):
        batches.in_batches(task, 2000, 1)
    assert len(started) < 2000


def test_a_search_leaves_numpys_threads_as_they_were():
    before = threadpool_info()
    nearest(gaussian(np.random.default_rng(0), 3000, 20))
    assert threadpool_info() == before


@pytest.mark.parametrize("most", [8, 100, 1_200])
def test_even_batches_cover_everything_and_are_never_much_too_large(most):
    for count in range(1, 3_000, 37):
        parts = batches.slices(count, size := batches.even_size(count, most))
        assert [i for part in parts for i in range(part.start, part.stop)] == list(range(count))
        assert size < most + batches.VECTOR
