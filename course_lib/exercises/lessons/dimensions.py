"""Exercises for 10_many_dimensions."""

import inspect
import math
import statistics
from collections.abc import Callable
from functools import cache

import numpy as np

from course_lib.analysis import Analysis
from course_lib.classification import classify
from course_lib.dataset import Dataset
from course_lib.distance import cosine_distance, pairwise_distances, squared_distance
from course_lib.exercises import Lesson, Mistake, keeping_arguments, within
from course_lib.files import bundled
from course_lib.scaling import z_scores

lesson = Lesson("10_many_dimensions", "Do more features help?")

Numbers = list[float]

lesson.predict(
    "dimensions-noise",
    name="with_noise_added",
    right="c",
    wrong={
        "a": "The distance does not know which columns are real. "
        "Each one adds its squared gap, and squares cannot cancel.",
        "b": "These columns were made without looking at the penguins. What could they add?",
        "d": "Even voters picked at random would sometimes be right, "
        "and the four real columns are still there.",
    },
    hints=[
        "The squared distance is now a sum of 104 terms. How many of them know the species?",
        "The voters will be chosen mostly, but not entirely, by chance.",
    ],
    explanation="Every column has an equal say in who the neighbors are. "
    "The real ones are outnumbered 25 to 1, though not silenced.",
)


def _two_points_and_j(rng: np.random.Generator) -> tuple:
    count = int(rng.integers(3, 6))
    a = rng.integers(-3, 4, count)
    b = a + rng.choice([-3, -2, -1, 1, 2, 3], count)
    return a.tolist(), b.tolist(), int(rng.integers(1, count))


def _squared_gaps(a: Numbers, b: Numbers) -> np.ndarray:
    return np.subtract(a, b) ** 2


@lesson.write(
    "dimensions-share",
    examples=[([0, 0, 0], [1, 2, 2], 1), ([1, 5], [4, 1], 2), ([2, 0], [2, 3], 1)],
    generate=_two_points_and_j,
    mistakes=[
        Mistake(
            "This divides one distance by another. Only squared distances add up feature by "
            "feature, so leave out the roots.",
            lambda a, b, j: math.dist(a[:j], b[:j]) / math.dist(a, b),
        ),
        Mistake(
            "This compares the useful part with the noise. A share compares it with the whole.",
            lambda a, b, j: _squared_gaps(a, b)[:j].sum() / _squared_gaps(a, b)[j:].sum(),
        ),
        Mistake(
            "This is the share of the other features. The useful ones come first.",
            lambda a, b, j: _squared_gaps(a, b)[j:].sum() / _squared_gaps(a, b).sum(),
        ),
        Mistake(
            "This takes one feature too many. `a[:j]` already holds j of them.",
            lambda a, b, j: _squared_gaps(a, b)[: j + 1].sum() / _squared_gaps(a, b).sum(),
        ),
        Mistake(
            "This is the share of the columns. The share of the distance depends on their gaps.",
            lambda a, b, j: j / len(a),
        ),
    ],
    hints=[
        "You need two squared distances: one over some of the features, and one over all.",
        "`a[:j]` is the first j components of `a`.",
    ],
    explanation="With Z scores, every feature adds about the same amount on average. "
    "So four useful features among 104 supply about 4% of a typical squared distance.",
)
def useful_share(a: Numbers, b: Numbers, j: int) -> float:
    """Return the share of the squared distance that comes from the first j features."""
    return squared_distance(a[:j], b[:j]) / squared_distance(a, b)


lesson.predict(
    "dimensions-copies",
    name="four_copies_effect",
    right="a",
    wrong={
        "b": "Multiplying by 4 multiplies the gap by 4. What does it do to the squared gap?",
        "c": "The copies tell us nothing new, but the distance still adds a term for each.",
        "d": "Z scores treat each column by itself, so they never notice that two are the same.",
    },
    hints=[
        "Let the gap in that feature be 3. What do four copies add to the squared distance?",
        "Which single gap would add the same amount?",
    ],
    explanation="Four copies of a gap g add 4g², which is (2g)². "
    "Repeating a feature stretches its axis, and so undoes the fairness of Z scores.",
)


def _vector_and_copies(rng: np.random.Generator) -> tuple:
    count = int(rng.integers(2, 5))
    return rng.choice([-3, -2, 2, 3, 5], count).tolist(), rng.integers(2, 10, count).tolist()


@lesson.write(
    "dimensions-stretch",
    examples=[([3, 5], [4, 1]), ([-1, 2], [9, 0])],
    generate=_vector_and_copies,
    run=keeping_arguments,
    mistakes=[
        Mistake(
            "This changes `vector` itself, so a second call would stretch it twice. "
            "Build a new list.",
            lambda vector, copies: vector.clear(),
        ),
        Mistake(
            "This stretches too far. The distance squares each gap, so it squares your factor too.",
            lambda vector, copies: np.multiply(vector, copies),
        ),
        Mistake(
            "This shrinks the repeated features. Copies give a feature more say.",
            lambda vector, copies: vector / np.sqrt(copies),
        ),
        Mistake(
            "This writes the copies out. Return one component for each feature.",
            lambda vector, copies: np.repeat(vector, copies),
        ),
        Mistake(
            "The signs are lost, so opposite points would coincide. Take the root of the "
            "count alone.",
            lambda vector, copies: np.abs(vector) * np.sqrt(copies),
        ),
    ],
    hints=[
        "Four copies act like a factor of 2. Which factor acts like nine copies?",
        "You need a factor whose square is the number of copies.",
    ],
    explanation="This is how to weight features on purpose: to make one count w times, "
    "multiply its Z scores by the square root of w. A weight of 0 removes it.",
)
def stretched(vector: Numbers, copies: list[int]) -> Numbers:
    """Return the vector with each feature stretched to count as much as its copies would."""
    return [x * math.sqrt(count) for x, count in zip(vector, copies)]


def _two_columns(rng: np.random.Generator) -> tuple:
    count = int(rng.integers(3, 7))
    return tuple(rng.choice(12, count, replace=False).tolist() for _ in range(2))


def _products(xs: Numbers, ys: Numbers) -> np.ndarray:
    return z_scores(xs) * z_scores(ys)


@lesson.write(
    "dimensions-correlation",
    examples=[([1, 2, 3], [10, 30, 20]), ([1, 2, 3], [7, 5, 3]), ([0, 1], [5, 9])],
    generate=_two_columns,
    forbid=[inspect.unwrap(np.corrcoef), statistics.correlation],
    mistakes=[
        Mistake(
            "This divides by n, as a mean does. Our Z scores use n − 1, so this must too.",
            lambda xs, ys: _products(xs, ys).mean(),
        ),
        Mistake(
            "This is the sum of the products, which grows with the number of rows. "
            "One division is missing.",
            lambda xs, ys: _products(xs, ys).sum(),
        ),
        Mistake(
            "This divides by n and then subtracts 1. Put parentheses around `n - 1`.",
            lambda xs, ys: _products(xs, ys).mean() - 1,
        ),
        Mistake(
            "These Z scores use a deviation that divides by n, as `np.std` does. "
            "Pass it `ddof=1`, or call `z_scores`.",
            lambda xs, ys: _products(xs, ys).sum() * len(xs) / (len(xs) - 1) ** 2,
        ),
        Mistake(
            "This multiplies the raw values. Turn each list into Z scores first.",
            lambda xs, ys: np.dot(xs, ys) / (len(xs) - 1),
        ),
        Mistake(
            "This is the cosine of the raw values. It is the correlation only once each list's "
            "mean has been subtracted.",
            lambda xs, ys: 1 - cosine_distance(xs, ys),
        ),
    ],
    hints=[
        "Three steps: Z scores for each list, their dot product, one division.",
        "`z_scores` returns arrays, so `*` multiplies the two position by position.",
    ],
    explanation="A product is positive when a row is on the same side of both means. "
    "Because Z scores have no units, neither has the correlation.",
)
def correlate(xs: Numbers, ys: Numbers) -> float:
    """Return the correlation between two features."""
    return np.sum(z_scores(xs) * z_scores(ys)) / (len(xs) - 1)


def _correlations_and_limit(rng: np.random.Generator) -> tuple:
    matrix = np.corrcoef(rng.normal(size=(4, 3))).round(1)
    return (matrix + 0.0).tolist(), float(rng.choice([0.65, 0.75, 0.85]))


def _kept_if(allowed: Callable[[list[Numbers], int, list[int], float], bool]) -> Callable:
    def mistaken(matrix: list[Numbers], limit: float) -> list[int]:
        kept: list[int] = []
        for i in range(len(matrix)):
            if allowed(matrix, i, kept, limit):
                kept.append(i)
        return kept

    return mistaken


@lesson.write(
    "dimensions-prune",
    examples=[
        ([[1, 0.95, 0.8], [0.95, 1, 0.92], [0.8, 0.92, 1]], 0.9),
        ([[1, -0.95], [-0.95, 1]], 0.9),
        ([[1, 0.5], [0.5, 1]], 0.5),
        ([[1, 0.1, 0.95], [0.1, 1, 0.1], [0.95, 0.1, 1]], 0.9),
        ([[1]], 0.9),
    ],
    generate=_correlations_and_limit,
    run=lambda function, matrix, limit: function(np.array(matrix), limit),
    mistakes=[
        Mistake(
            "A mirror image slips through. A correlation near −1 repeats a feature just as "
            "one near 1 does.",
            _kept_if(lambda m, i, kept, limit: all(m[i][j] <= limit for j in kept)),
        ),
        Mistake(
            "This drops a feature for resembling one that was itself dropped. "
            "Compare it only with those that you kept.",
            _kept_if(lambda m, i, kept, limit: all(abs(r) <= limit for r in m[i][:i])),
        ),
        Mistake(
            "This compares a feature only with the last one kept. It must differ from them all.",
            _kept_if(lambda m, i, kept, limit: all(abs(m[i][j]) <= limit for j in kept[-1:])),
        ),
        Mistake(
            "This drops both members of a similar pair, and so loses what they measure.",
            _kept_if(lambda m, i, kept, limit: sum(abs(r) > limit for r in m[i]) == 1),
        ),
        Mistake(
            "A correlation exactly at the limit is allowed. Only one above it is too high.",
            _kept_if(lambda m, i, kept, limit: all(abs(m[i][j]) < limit for j in kept)),
        ),
    ],
    hints=[
        "Start with an empty list. For each feature in turn, look at the ones already in it.",
        "`all(... for j in kept)` is True if the test holds for every kept feature, "
        "and also if there are none yet. Remember `abs`.",
    ],
    explanation="Every dropped feature has a close stand-in among those kept. "
    "The order decides which of a group survives, so put the best-measured features first.",
)
def without_repeats(matrix: list[Numbers], limit: float) -> list[int]:
    """Return the numbers of the features to keep, in increasing order."""
    kept: list[int] = []
    for i in range(len(matrix)):
        if all(abs(matrix[i][j]) <= limit for j in kept):
            kept.append(i)
    return kept


_education = cache(Dataset.education)


def _nearest_to_germany(j: int) -> str:
    return Analysis(_education(), j=j).KNN("Germany", k=1)[0][2]


def _code_of_the_match() -> str:
    match = germanys_match()
    return next(code for code, (name, _) in _education().C.items() if name == match)


@lesson.apply(
    "dimensions-germany",
    mistakes=[
        Mistake(
            "This is the nearest with all 25 indicators, repeats included.",
            lambda: _nearest_to_germany(25),
        ),
        Mistake(
            "You kept the right number of indicators, but `j=` takes the first ones, repeats "
            "and all. Pass their codes as `variables=`.",
            lambda: _nearest_to_germany(10),
        ),
        Mistake(
            "This is the right country's code. Give its name, the next item of the neighbor.",
            _code_of_the_match,
        ),
    ],
    hints=[
        "`without_repeats(correlations, 0.9)` gives positions. Look each one up in `codes`.",
        "Pass that list of codes to `Analysis` as `variables=`, as in the cell above. "
        "Then ask `KNN` about Germany.",
    ],
    explanation="Ten indicators survive. With all 25, the nearest is Canada: "
    "how often each topic is repeated is one more choice that shapes the answer.",
)
def germanys_match() -> str:
    data = Dataset.education()
    ranked = sorted(data.P, key=lambda code: (-data.P[code], code))
    columns = [[data.V[code].get(country, 0) for country in data.C] for code in ranked]
    distinct: list[int] = []
    for i, cosines in enumerate(1 - pairwise_distances(columns, distance=cosine_distance)):
        if all(abs(cosines[j]) <= 0.9 for j in distinct):
            distinct.append(i)
    return Analysis(data, variables=[ranked[i] for i in distinct]).KNN("Germany", k=1)[0][2]


lesson.predict(
    "dimensions-crowd",
    name="nearest_in_thousand",
    right="d",
    wrong={
        "a": "That would take a point that is close in nearly all 1,000 features at once. "
        "How likely is that, among only 200?",
        "b": "Think of the totals of 1,000 dice. Would one player score half as much as another?",
        "c": "The nearest point cannot be farther away than the farthest.",
    },
    hints=[
        "Each squared distance is a sum of 1,000 random terms.",
        "Two people roll one die each: one may well score three times the other. "
        "What if each rolls 1,000 dice?",
    ],
    explanation="In a long sum of independent terms, the large and the small even out. "
    "Every pair ends up with nearly the same total.",
)


def _few_points(rng: np.random.Generator) -> tuple:
    cells = rng.choice(100, int(rng.integers(3, 6)), replace=False)
    return (np.transpose(np.divmod(cells, 10)).tolist(),)


def _near_over_far_as_handed_out(points: list[Numbers]) -> Numbers:
    ratios = []
    for row in pairwise_distances(points):
        ratios.append(min(row) / max(row))
    return ratios


def _sorted_rows(points: list[Numbers]) -> np.ndarray:
    return np.sort(pairwise_distances(points))


@lesson.repair(
    "dimensions-contrast",
    broken=Mistake(
        "Every ratio is still 0. Each row holds the point's distance to itself, which must not "
        "be the smallest. Nor may a huge stand-in for it become the largest.",
        _near_over_far_as_handed_out,
    ),
    examples=[([[0], [1], [4]],), ([[0], [0], [4]],), ([[0, 0], [3, 4]],)],
    generate=_few_points,
    mistakes=[
        Mistake(
            "This skips every distance of 0, but a twin at the same place is a real neighbor. "
            "Skip only the point itself.",
            lambda points: [row[row > 0][0] / row[-1] for row in _sorted_rows(points)],
        ),
        Mistake(
            "This skips the first entry of each row. A point's own 0 is first only in row 0, "
            "unless you sort the row.",
            lambda points: [row[1:].min() / row.max() for row in pairwise_distances(points)],
        ),
        Mistake(
            "This divides by the largest distance in the whole table. "
            "Each point has its own farthest.",
            lambda points: _sorted_rows(points)[:, 1] / _sorted_rows(points).max(),
        ),
    ],
    hints=[
        "Print `pairwise_distances([[0], [1], [4]])`. What is the smallest number in each row?",
        "Sort the row. Its first entry is the point itself, so which entry do you want?",
    ],
    explanation="Sorting puts one 0 first, for the point itself. "
    "A twin's 0 comes second, and rightly counts as the nearest.",
)
def near_over_far(points: list[Numbers]) -> Numbers:
    """Return each point's distance to its nearest other point, divided by that to its farthest."""
    ratios = []
    for row in pairwise_distances(points):
        ratios.append(sorted(row)[1] / max(row))
    return ratios


lesson.predict(
    "dimensions-shuffle",
    name="after_shuffling",
    right="b",
    wrong={
        "a": "Each column keeps its values. But a distance adds up gaps along a row. "
        "Do two liver samples still agree in gene after gene?",
        "c": "Each column has the same gaps as before, dealt out to different pairs. "
        "Can their total grow?",
        "d": "A very small or very large distance needs many genes to agree. "
        "Does shuffling make that more likely?",
    },
    hints=[
        "After the shuffle, a sample's value for one gene says nothing about its next gene.",
        "That makes the columns independent, like those of the random points above.",
    ],
    explanation="The same gaps are dealt out afresh, so their average stays. "
    "But no pair is close in gene after gene any more, and the distances concentrate.",
)


@cache
def _distinct_samples() -> tuple[np.ndarray, np.ndarray]:
    table = bundled.genes()
    rows = np.sort(np.unique(table.values, axis=0, return_index=True)[1])
    return table.values[rows], np.array(table["tissue"])[rows]


def _tissue_accuracy(real: int, noise: slice) -> float:
    values, labels = _distinct_samples()
    mixed = np.random.default_rng(0).permuted(values, axis=0)
    mixed = np.hstack([values[:, :real], mixed[:, noise]])
    test, train = np.split(np.random.default_rng(0).permutation(len(labels)), [len(labels) // 3])
    queries = z_scores(mixed[test], reference=mixed[train])
    return float(np.mean(classify(z_scores(mixed[train]), labels[train], queries) == labels[test]))


@lesson.apply(
    "dimensions-buried",
    same=within(0.005),
    mistakes=[
        Mistake(
            "This is the accuracy of the real genes without the shuffled ones.",
            lambda: _tissue_accuracy(20, slice(0)),
        ),
        Mistake(
            "This is the accuracy with every column shuffled. The first 20 should be real.",
            lambda: _tissue_accuracy(0, slice(None)),
        ),
        Mistake(
            "This takes the first 480 shuffled columns. The last 480 start at column 20.",
            lambda: _tissue_accuracy(20, slice(480)),
        ),
        Mistake(
            "`480:` starts at column 480, which leaves only 20. Print your table's `shape`.",
            lambda: _tissue_accuracy(20, slice(480, None)),
        ),
    ],
    hints=[
        "`np.hstack([left, right])` joins two tables side by side.",
        "`samples[:, :20]` is the first 20 columns, and `shuffled[:, 20:]` is all but the first "
        "20. Pass the joined table and `tissues` to `held_out`.",
    ],
    explanation="The same 20 genes that did so well alone are drowned by 480 columns of noise. "
    "The real table has just as many columns, so their number was never the trouble.",
)
def buried_accuracy() -> float:
    source = bundled.genes()
    distinct = np.sort(np.unique(source.values, axis=0, return_index=True)[1])
    values, kinds = source.values[distinct], np.array(source["tissue"])[distinct]
    mixed = np.hstack([values[:, :20], np.random.default_rng(0).permuted(values, axis=0)[:, 20:]])
    hidden, shown = np.split(np.random.default_rng(0).permutation(len(mixed)), [len(mixed) // 3])
    queries = z_scores(mixed[hidden], reference=mixed[shown])
    return float(np.mean(classify(z_scores(mixed[shown]), kinds[shown], queries) == kinds[hidden]))
