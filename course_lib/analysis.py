"""Which countries are most alike? Sort everyone's neighbors once, then only look them up."""

from collections.abc import Callable, Iterable
from difflib import get_close_matches

import numpy as np

from course_lib.analysis_results import Contribution, Explanation, NeighborList
from course_lib.dataset import Dataset
from course_lib.distance import (
    chebyshev_distance,
    euclidean_distance,
    hamming_distance,
    manhattan_distance,
)
from course_lib.files.views import unknown_name
from course_lib.neighbors import NeighborTable
from course_lib.search.inputs import as_count
from course_lib.vector import Vector

MAX_COUNTRIES = 3_000  # E holds a tuple for every pair: nine million at this size.
ZERO = 1e-9  # A shorter vector of Z scores is only rounding error, and has no real direction.


class Analysis:
    """The countries of a data set as unit vectors, each with all the others sorted by distance.

    Parameters
    ----------
    dataset
        A `Dataset` of countries, or of anything else: at most 3,000 with a vector.
    j
        Use the j variables that the most countries have. If there are fewer, use them all.
    variables
        Use the variables with these codes instead.
    min_values
        Leave out a country that has fewer measured values than this.
    distance
        Any function of two vectors.

    Attributes
    ----------
    variables
        The codes of the chosen variables, in the order of a vector's components.
    measured
        ``{code: how many of those variables were measured}``. The rest are filled in with 0.
    U
        ``{code: unit Vector of the country's Z scores}``
    E
        ``{code: ((distance, other code), ...)}``, nearest first, with ties in order of code.

    Examples
    --------
    >>> analysis = Analysis(Dataset.education(), j=25)
    >>> [name for distance, code, name, region in analysis.KNN("Finland", k=3)]
    ['Denmark', 'Netherlands', 'Ireland']
    """

    def __init__(
        self,
        dataset: Dataset,
        j: int = 5,
        variables: Iterable[str] | None = None,
        min_values: int = 1,
        distance: Callable[..., float] = euclidean_distance,
    ) -> None:
        if not hasattr(dataset, "V"):
            raise TypeError(
                "Analysis needs a Dataset, such as Dataset.education() or Dataset.from_table(...)."
            )
        if not callable(distance):
            raise TypeError("distance must be a function, such as manhattan_distance: no quotes.")
        self.dataset, self.distance = dataset, distance
        self.min_values = as_count(min_values, "min_values")
        self.variables = self._most_common(j) if variables is None else self._named(variables)
        self.measured = {
            code: sum(code in dataset.V[variable] for variable in self.variables)
            for code in dataset.C
        }
        self.U = self._unit_vectors()
        self.E = self._sorted_neighbors()

    def _most_common(self, j: int) -> list[str]:
        counts = self.dataset.P
        return sorted(counts, key=lambda code: (-counts[code], code))[: as_count(j, "j")]

    def _unit_vectors(self) -> dict[str, Vector]:
        vectors = {}
        for code in sorted(self.dataset.C):
            if self.measured[code] < self.min_values:
                continue
            vector = Vector([self.dataset.V[variable].get(code, 0) for variable in self.variables])
            if vector.magnitude() > ZERO:
                vector.normalize()
                vectors[code] = vector
            if len(vectors) > MAX_COUNTRIES:
                raise ValueError(
                    f"Analysis stores every pair, so it takes at most {MAX_COUNTRIES:,} rows. "
                    "For more, use nearest(z_scores(table)), which needs little memory."
                )
        if len(vectors) < 2:
            raise ValueError(
                f"Fewer than two countries have at least {self.min_values} of the "
                f"{len(self.variables)} chosen variables and differ from the mean. "
                "Lower min_values, or choose other variables."
            )
        return vectors

    def _sorted_neighbors(self) -> dict[str, tuple[tuple[float, str], ...]]:
        # U is in order of code, and the table breaks ties by row, so ties go by code.
        codes = np.array(list(self.U), dtype=object)
        table = NeighborTable(list(self.U.values()), distance=self.distance)
        return {
            code: tuple(zip(distances.tolist(), codes[others], strict=True))
            for code, distances, others in zip(codes, table.distances, table.indices, strict=True)
        }

    def KNN(self, target: str, k: int = 5) -> NeighborList:
        """Return the k countries nearest to the target, as (distance, code, name, region).

        The target is a code or a name, in any letter case. Nothing is measured or sorted here.
        """
        code = self._code_of(target)
        nearest = self.E[code][: as_count(k)]
        rows = [(distance, other, *self.dataset.C[other]) for distance, other in nearest]
        return NeighborList(rows, self, code)

    def explain(self, a: str, b: str) -> Explanation:
        """Return each variable's share of the distance between two countries, largest first.

        The shares add up to 1, unless the distance is 0. They compare unit vectors, so a variable
        can have a share even where the raw values are equal. For a distance function of your own,
        they are shares of the Euclidean distance.

        Examples
        --------
        >>> largest = Analysis(Dataset.education(), j=25).explain("FIN", "DNK")[0]
        >>> largest.name, round(largest.share, 2)
        ('Government expenditure on education, total (% of GDP)', 0.73)
        """
        a, b = self._code_of(a), self._code_of(b)
        parts = self._parts(np.abs(np.subtract(self.U[a], self.U[b])))
        shares = parts / (parts.sum() or 1)
        rows = []
        for variable, share in zip(self.variables, shares.tolist(), strict=True):
            name, raw = self.dataset.D[variable][0], self.dataset.raw[variable]
            filled = tuple(code for code in (a, b) if code not in raw)
            rows.append(Contribution(variable, name, share, raw.get(a), raw.get(b), filled))
        return Explanation(sorted(rows, key=lambda row: -row.share), self, a, b)

    def _parts(self, gaps: np.ndarray) -> np.ndarray:
        """Return what each variable's gap adds to the distance."""
        if self.distance is manhattan_distance:
            return gaps
        if self.distance is chebyshev_distance:
            return gaps * (gaps == gaps.max())
        if self.distance is hamming_distance:
            return np.sign(gaps)
        return gaps**2  # On unit vectors, the cosine distance is half the sum of these too.

    def _named(self, variables: Iterable[str]) -> list[str]:
        if not np.iterable(variables):
            raise TypeError("variables must be a list of codes. To give only a number, use j.")
        codes = [variables] if isinstance(variables, str) else list(dict.fromkeys(variables))
        if not codes:
            raise ValueError("variables is empty. Name at least one code from dataset.P.")
        for code in codes:
            if code not in self.dataset.V:
                raise ValueError(unknown_name("data for the variable", code, list(self.dataset.V)))
        # A set's order changes from run to run, and so would every vector.
        return sorted(codes) if isinstance(variables, set | frozenset) else codes

    def _code_of(self, target: str) -> str:
        """Return the code of a country in U, or say why it is not there."""
        code = find_code(self.dataset, target)
        if code in self.U:
            return code
        count, j = self.measured[code], len(self.variables)
        if count == 0 and not any(code in scores for scores in self.dataset.V.values()):
            reason = "the data set has no values for it at all"
        elif count == 0:
            reason = f"it has none of the {j} chosen variables. Try a larger j, or other variables"
        elif count < self.min_values:
            reason = f"it has {count} of the {j} values, and min_values is {self.min_values}"
        else:
            reason = "all its Z scores are 0, and a vector of zeros has no direction"
        raise ValueError(f"{_label(self.dataset, code)} has no vector: {reason}.")

    def __repr__(self) -> str:
        return f"<Analysis: {len(self.U):,} unit vectors, j = {len(self.variables)}>"


def find_code(dataset: Dataset, target: str) -> str:
    """Return the code that goes with a code or a name, in any letter case."""
    if not isinstance(target, str):
        raise TypeError(f"Give a code or a name in quotes, such as {next(iter(dataset.C))!r}.")
    if target in dataset.C:
        return target
    wanted = target.strip().casefold()
    names = {code: name.casefold() for code, (name, _) in dataset.C.items()}
    found = [code for code in names if code.casefold() == wanted]
    found = found or [code for code in names if names[code] == wanted]
    if len(found) == 1:
        return found[0]
    if found:
        raise ValueError(f"{target!r} could be any of {found}. Give one of these codes.")
    close = _close_codes(wanted, names)
    guesses = " or ".join(_label(dataset, code) for code in close)
    advice = f"Did you mean {guesses}?" if close else "dataset.C lists them all."
    raise ValueError(f"{target!r} is not a code or a name in this data set. {advice}")


def _label(dataset: Dataset, code: str) -> str:
    name = dataset.C[code][0]
    return name if name == code else f"{name} ({code})"


def _close_codes(wanted: str, names: dict[str, str]) -> list[str]:
    """Guess by initials (UK), then by part of a longer name (Russia), then by spelling."""
    initials = [code for code in names if wanted == "".join(w[0] for w in names[code].split())]
    longer = [code for code in names if wanted.rpartition(" ")[2] in names[code]]
    spellings = {text: code for code in names for text in (code.casefold(), names[code])}
    similar = [spellings[text] for text in get_close_matches(wanted, spellings)]
    return list(dict.fromkeys(initials + (longer if len(longer) <= 5 else []) + similar))[:4]
