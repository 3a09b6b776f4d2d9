import numpy as np
import pytest

from course_lib import Vector, euclidean_distance, nearest


def test_a_vector_is_a_sequence_that_prints_in_angle_brackets():
    v = Vector(1, 2, 3)
    assert (str(v), len(v), v[-1], list(v)) == ("<1, 2, 3>", 3, 3, [1, 2, 3])
    assert v == Vector([1, 2, 3]) == Vector(x for x in (1, 2, 3)) != Vector(1, 2)


def test_methods_agree_with_numpy():
    a, b = np.random.default_rng(0).normal(size=(2, 30))
    assert Vector(a).magnitude() == pytest.approx(np.linalg.norm(a))
    assert Vector(a).dproduct(Vector(b)) == pytest.approx(a @ b)
    assert Vector(a).edistance(Vector(b)) == euclidean_distance(a, b)


@pytest.mark.parametrize("scale", [1, 1e200, 1e-200])
def test_normalize_works_in_place_and_leaves_the_source_alone(scale):
    source = np.array([3.0, 4.0]) * scale
    v = Vector(source)
    assert v.normalize() is None
    assert list(v) == pytest.approx([0.6, 0.8])
    assert source[0] == 3 * scale


def test_the_zero_vector_cannot_be_normalized():
    with pytest.raises(ValueError, match="no direction"):
        Vector(0, 0).normalize()


@pytest.mark.parametrize("method", [Vector.dproduct, Vector.edistance])
def test_lengths_must_match(method):
    with pytest.raises(ValueError, match="2 components but the other has 3"):
        method(Vector(1, 2), Vector(1, 2, 3))


@pytest.mark.parametrize("components", [(), (1, None), (1, "2"), (1, np.inf)])
def test_components_must_be_numbers(components):
    with pytest.raises((TypeError, ValueError), match="Vector"):
        Vector(*components)


def test_vectors_serve_as_points():
    assert nearest([Vector(0, 0), Vector(3, 4)], Vector(3, 3), k=1).indices.tolist() == [[1]]
