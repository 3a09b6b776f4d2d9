import json
from collections import Counter
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier

from course_lib import accuracy_by_k, classify, nearest, spread_labels, squared_distance
from tests.search.samples import brute_force, lattice


def test_a_tie_goes_to_the_nearest_member_whatever_it_is_called():
    assert classify([1, 3], ["pear", "apple"], [0], k=2).tolist() == ["pear"]
    assert classify([1, 3], ["apple", "pear"], [0], k=2).tolist() == ["apple"]
    assert classify([1, 2, 3, 4, 5], list("xbaab"), [0], k=5).tolist() == ["b"]


def test_exact_matches_take_all_the_weight():
    assert classify([0, 0.25, 0.5], list("ABB"), [0], k=3).tolist() == ["B"]
    assert classify([0, 0.25, 0.5], list("ABB"), [0], k=3, weighted=True).tolist() == ["A"]
    assert classify([0, 0, 0, 1e-9], list("ABBA"), [0], k=4, weighted=True).tolist() == ["B"]


def test_a_weighted_tie_survives_rounding():
    # 1/10 + 1/30 = 1/12 + 1/20, and so on.
    for a, d, b, c in [(10, 30, 12, 20), (3, 24, 4, 8), (6, 30, 10, 10), (5, 20, 6, 12)]:
        assert classify([a, b, c, d], list("ABBA"), [0], k=4, weighted=True).tolist() == ["A"]


def test_the_islr_exercise(shared):
    case = json.loads((shared / "published" / "islr_ch2_ex7.json").read_text(encoding="utf-8"))
    points, query, published = case["points"], case["query"], case["published"]
    assert [squared_distance(point, query) for point in points] == published["squared_distances"]
    found = nearest(points, query, k=3).indices[0] + 1
    assert sorted(found) == published["neighbours_k3_one_based_unordered"]
    for k, label in published["prediction"].items():
        assert classify(points, case["classes"], query, k=int(k)).tolist() == [label]


@pytest.mark.parametrize("weighted", [False, True])
def test_votes_agree_with_scikit_learn(weighted):
    rng = np.random.default_rng(0)
    points, queries = rng.normal(size=(2, 300, 6))
    labels = rng.integers(2, size=300)
    peer = KNeighborsClassifier(7, weights="distance" if weighted else "uniform")
    expected = peer.fit(points, labels).predict(queries)
    assert np.array_equal(classify(points, labels, queries, 7, weighted), expected)


@pytest.mark.parametrize("classes", [2, 5, 150])
def test_leave_one_out_agrees_with_a_plain_poll(classes):
    rng = np.random.default_rng(classes)
    points, labels = lattice(rng, 200, 4), rng.integers(classes, size=200)
    ks = [8, 1, 2, 3, 30, 500]
    accuracy, weighted = accuracy_by_k(points, labels, ks), accuracy_by_k(points, labels, ks, True)
    assert list(accuracy) == ks
    for k in ks:
        polls = labels[brute_force(points, None, k)[1]].tolist()
        expected = [Counter(poll).most_common(1)[0][0] for poll in polls]
        assert classify(points, labels, k=k).tolist() == expected
        assert accuracy[k] == np.mean(labels == expected)
        assert weighted[k] == np.mean(labels == classify(points, labels, k=k, weighted=True))


def test_labels_come_back_as_they_were_given():
    labels = [1, "1", (2, 3)]
    assert classify([0, 5, 9], labels, [0, 5, 9], k=1).tolist() == labels
    assert classify([0, 5, 9], labels, [0, 5, 9], k=3).tolist() == labels


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: classify([0, 1], ["a"]), "2 points but 1 labels"),
        (lambda: classify([0, 1], ["a", None]), "labels row 1 is missing"),
        (lambda: classify([0, 1], [1.0, np.nan]), "labels row 1 is missing"),
        (lambda: classify([0, 1], "ab"), "labels must be a list"),
        (lambda: classify([0, 1], [["a"], ["b"]]), "one flat list"),
        (lambda: classify([0], ["a"]), "no neighbors"),
        (lambda: classify([0, 1], ["a", pd.NaT]), "labels row 1 is missing"),
        (lambda: accuracy_by_k([0, 1], [1, Decimal("NaN")], [1]), "labels row 1 is missing"),
        (lambda: accuracy_by_k([0], ["a"], [1]), "no neighbors"),
        (lambda: accuracy_by_k([0, 1], ["a", "b"], 5), "ks must list"),
        (lambda: accuracy_by_k([0, 1], ["a", "b"], range(3)), "Each k in ks"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


def test_spreading_leaves_unreachable_points_unknown():
    assert spread_labels([0, 1, 50, 51], ["a", None, None, None], 1).tolist() == [*"aa", None, None]
    assert spread_labels([0, 1], [None, None]).tolist() == [None, None]


def test_a_spreading_tie_goes_to_the_nearest_known_point():
    assert spread_labels([0, 3, 5], ["a", None, "b"], k=2).tolist() == list("abb")
    assert spread_labels([0, 2, 5], ["b", None, "a"], k=2).tolist() == list("bba")


def test_labels_meet_in_the_middle_of_a_long_chain():
    labels = ["a", *[None] * 998, "b"]
    assert spread_labels(np.arange(1000) ** 2, labels, k=1).tolist() == ["a"] * 500 + ["b"] * 500


@pytest.mark.parametrize("seed", range(3))
def test_spreading_agrees_with_solving_the_equations_directly(seed):
    points = np.random.default_rng(seed).normal(size=(80, 3))
    known = [0, 1, 2, 0, 1, 2]
    links = KNeighborsClassifier(5).fit(points, np.zeros(80)).kneighbors_graph()
    links = links.maximum(links.T).toarray()
    laplacian = np.diag(links.sum(axis=1)) - links
    shares = np.linalg.solve(laplacian[6:, 6:], links[6:, :6] @ np.eye(3)[known])
    assert spread_labels(points, known + [None] * 74).tolist() == [*known, *shares.argmax(axis=1)]
