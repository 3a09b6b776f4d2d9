import numpy as np
import pytest

from course_lib.search.ranking import first_equal


@pytest.mark.parametrize("shape", [(1, 1), (40, 1), (1, 40), (30, 9)])
def test_first_equal_is_list_index(shape):
    table = np.random.default_rng(0).integers(5, size=shape)
    assert first_equal(table).tolist() == [list(map(row.index, row)) for row in table.tolist()]
