"""Answers to 11_presorted_knn as students might type them."""

CHOOSE = "def choose_variables(self, j):\n    P = self.dataset.P\n    "
UNITS = (
    "def unit_vectors(self):\n    U, V = {}, self.dataset.V\n    for c in self.dataset.C:\n        "
)
FILLED = UNITS + "v = Vector([V[x].get(c, 0) for x in self.variables])\n        "
STORE = "if v.magnitude() != 0:\n            v.normalize()\n            U[c] = v\n    return U"
TABLE = "def sort_neighbors(self):\n    U = self.U\n    "
PAIRS = "(U[a].edistance(U[b]), b) for b in U"
KNN = "def KNN(self, target, k=5):\n    C, row = self.dataset.C, self.E[target]\n    "
EVEN = "def break_even(setup, lookup, search):\n    "
GUARDED = EVEN + "if lookup >= search:\n        return None\n    "
BOX = "def box_gap(point, low, high):\n    "
SIDES = "for x, a, b in zip(point, low, high)"
BUILD = "def build(self, j):\n    "
CHOSEN = BUILD + "self.variables = self.choose_variables(j)\n    "

RIGHT = {
    "presort-variables": [
        CHOOSE + "return [v for n, v in sorted((-n, v) for v, n in P.items())[:j]]",
        CHOOSE + "return sorted(sorted(self.dataset.V), key=P.get, reverse=True)[:j]",
    ],
    "presort-vectors": [
        FILLED + STORE,
        UNITS + "z = np.array([V[x][c] if c in V[x] else 0 for x in self.variables])\n"
        "        if z.any():\n            U[c] = Vector(*(z / np.linalg.norm(z)))\n    return U",
    ],
    "presort-table": [
        TABLE + f"return {{a: sorted({PAIRS} if b != a) for a in U}}",
        TABLE + "E = {}\n    for a in U:\n        row = []\n        for b in U:\n"
        "            if a != b:\n                row.append((math.dist(U[a], U[b]), b))\n"
        "        row.sort()\n        E[a] = tuple(row)\n    return E",
    ],
    "presort-knn": [
        KNN + "return [pair + C[pair[1]] for pair in row[:k]]",
        KNN + "return [(row[i][0], row[i][1], *C[row[i][1]]) for i in range(min(k, len(row)))]",
    ],
    "presort-even": [
        GUARDED
        + "q = 0\n    while setup + q * lookup >= q * search:\n        q += 1\n    return q",
        GUARDED + "return math.floor(setup / (search - lookup)) + 1",
    ],
    "presort-box": [
        BOX + "return np.linalg.norm(point - np.clip(point, low, high))",
        BOX + "return math.hypot(*[0 if a <= x <= b else min(abs(x - a), abs(x - b))\n"
        f"                        {SIDES}])",
    ],
    "presort-build": [
        CHOSEN + "self.U = self.unit_vectors()\n    self.E = self.sort_neighbors()\n    return self"
    ],
}

OWN = "\n".join(answers[0] for answers in RIGHT.values() if "(self" in answers[0]) + "\n"
ATTACH = (
    "for f in [choose_variables, unit_vectors, sort_neighbors, KNN, build]:\n"
    "    setattr(MyAnalysis, f.__name__, f)\n"
)
POLAND = "def poland_neighbors(dataset, j):\n    "
MADE = ATTACH + POLAND + "search = MyAnalysis(dataset)\n    "
CODES = "return [row[1] for row in search.KNN('POL', 3)]"
ASSEMBLED = MADE + "search.build(j)\n    " + CODES

RIGHT["presort-search"] = [OWN + ASSEMBLED]

WRONG = {
    "presort-variables": [
        (CHOOSE + "return sorted(P, key=P.get, reverse=True)[:j]", "tie-breaker"),
        (CHOOSE + "return sorted(P, key=lambda v: (P[v], v), reverse=True)[:j]", "the alphabet"),
        (CHOOSE + "return sorted(P)[:j]", "codes themselves"),
    ],
    "presort-vectors": [
        (FILLED + "if any(v):\n            U[c] = v.normalize()\n    return U", "returns None"),
        (FILLED + "v.normalize()\n        U[c] = v\n    return U", "no direction"),
        (FILLED + "if any(v):\n            U[c] = v\n    return U", "needs normalizing"),
        (UNITS + "v = Vector([V[x][c] for x in self.variables])\n        " + STORE, "`get`"),
        (UNITS + "v = Vector([V[x].get(c, 0) for x in V])\n        " + STORE, "every variable"),
        (FILLED + STORE.replace("v.magnitude()", "sum(v)"), "not the sum"),
        ("def unit_vectors(self):\n    return Analysis(self.dataset).U", "hands the work"),
    ],
    "presort-table": [
        (TABLE + f"return {{a: sorted({PAIRS}) for a in U}}", "own row"),
        (TABLE + f"return {{a: sorted({PAIRS})[1:] for a in U}}", "drops the first"),
        (TABLE + f"return {{a: sorted({PAIRS} if U[a] != U[b]) for a in U}}", "drops a twin"),
        (TABLE + f"return {{a: [{PAIRS} if a != b] for a in U}}", "not sorted"),
    ],
    "presort-knn": [
        (KNN + "return [(d, c, *C[c]) for d, c in sorted(row)[:k]]", "sorts the row again"),
        (KNN + "return [(d, c, C[c]) for d, c in row[:k]]", "flat tuple"),
        (KNN + "return [row[i] + C[row[i][1]] for i in range(k)]", "runs off the end"),
        (KNN + "return list(row[:k])", "name and region"),
    ],
    "presort-even": [
        (GUARDED + "return math.ceil(setup / (search - lookup))", "stops at a tie"),
        (GUARDED + "return int(setup / (search - lookup))", "one more"),
        (EVEN + "return setup // (search - lookup) + 1", "never repaid"),
        (
            EVEN + "for q in range(1000):\n        if setup + q * lookup < q * search:\n"
            "            return q",
            "too soon",
        ),
    ],
    "presort-box": [
        (BOX + f"return math.hypot(*[max(a - x, x - b) {SIDES}])", "nearest corner"),
        (BOX + f"return math.hypot(*[x - (a + b) / 2 {SIDES}])", "center"),
        (BOX + f"return sum(max(a - x, x - b, 0) ** 2 {SIDES})", "squared distance"),
    ],
    "presort-build": [
        (BUILD + "variables = self.choose_variables(j)\n    U = self.unit_vectors()", "not there"),
        (CHOSEN + "self.E = self.sort_neighbors()\n    self.U = self.unit_vectors()", "U must be"),
        (CHOSEN + "self.U = self.unit_vectors()\n    E = self.sort_neighbors()", "never set"),
    ],
    "presort-search": [
        (POLAND + "search = Analysis(dataset, j)\n    " + CODES, "hands the work"),
        (POLAND + "return [c for _, c in analysis.E['POL'][:3]]", "by hand"),
        (OWN + "KNN = Analysis.KNN\n" + ASSEMBLED, "hands the work"),
        (OWN.replace("v.normalize()", "pass") + ASSEMBLED, "by hand"),
        (OWN + MADE + CODES, "until you call `build`"),
        (OWN + ASSEMBLED.replace("build(j)", "build(20)"), "always builds"),
    ],
}
