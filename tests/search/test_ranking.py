import numpy as np
import pytest

from course_lib.search.ranking import true_cells


@pytest.mark.parametrize("share", [0, 0.002, 0.5, 1])
@pytest.mark.parametrize("shape", [(3, 5), (499, 1001), (512, 512)])
def test_true_cells_are_those_of_numpy(shape, share):
    mask = np.random.default_rng(0).random(shape) < share
    mask[-1, -1] = share > 0
    for layout in (mask, mask.T, mask[:, 1:]):
        np.testing.assert_array_equal(true_cells(layout), np.nonzero(layout))
