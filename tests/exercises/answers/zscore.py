"""Answers to 03_z_scores as students might type them."""

DEVIATION = (
    "def sample_deviation(values):\n    n = len(values)\n    m = sum(values) / n\n"
    "    total = 0\n    for x in values:\n        total += (x - m) ** 2\n    "
)
SCORES = "def standardize(values):\n    "
GUARDED = SCORES + "if min(values) == max(values):\n        return [0 for x in values]\n    "
BY_HAND = (
    "m = sum(values) / len(values)\n"
    "    s = (sum((x - m) ** 2 for x in values) / (len(values) - 1)) ** 0.5\n    "
)
BY_NUMPY = "v = np.array(values)\n    return (v - v.mean()) / v.std(ddof=1)"
COLUMNS = "def score_columns(table):\n    "
BLANKS = "def score_with_blanks(values):\n    missing = np.isnan(values)\n    "
UNDO = (
    "def unstandardize(scores, reference):\n"
    "    m, s = np.mean(reference), np.std(reference, ddof=1)\n    "
)

RIGHT = {
    "zscore-deviation": [
        DEVIATION + "return (total / (n - 1)) ** 0.5",
        "def sample_deviation(values):\n    return np.std(values, ddof=1)",
    ],
    "zscore-scores": [
        GUARDED + BY_HAND + "return [(x - m) / s for x in values]",
        GUARDED + BY_NUMPY,
        SCORES + "if len(set(values)) == 1:\n        return np.zeros(len(values))\n    " + BY_NUMPY,
    ],
    "zscore-columns": [
        COLUMNS + "return np.array([(c - c.mean()) / c.std(ddof=1) for c in table.T]).T",
        COLUMNS + "return (table - np.mean(table, 0)) / np.std(table, 0, ddof=1)",
    ],
    "zscore-blanks": [
        BLANKS + "filled = values.copy()\n    filled[missing] = values[~missing].mean()\n"
        "    return (filled - filled.mean()) / values[~missing].std(ddof=1)",
        BLANKS + "m, s = np.nanmean(values), np.nanstd(values, ddof=1)\n"
        "    return [0 if math.isnan(x) else (x - m) / s for x in values]",
    ],
    "zscore-undo": [
        UNDO + "return np.array(scores) * s + m",
        UNDO + "out = []\n    for z in scores:\n        out.append(m + s * z)\n    return out",
    ],
    "zscore-peers": [
        "rows = country_scores[:, 1:]\n"
        "totals = ((rows - rows[countries.names.index('United States')]) ** 2).sum(axis=1)\n"
        "us_peers = {countries.names[i] for i in np.argsort(totals)[1:4]}"
    ],
    "zscore-newcomer": [
        "gaps = (countries.values - [3e6, 20000, 60, 35]) / countries.values.std(axis=0, ddof=1)\n"
        "newcomer_match = countries.names[(gaps**2).sum(axis=1).argmin()]"
    ],
}

WRONG = {
    "zscore-deviation": [
        (DEVIATION + "return math.sqrt(total / n)", "divides by n."),
        (DEVIATION + "return total / (n - 1)", "variance"),
        (DEVIATION + "return math.sqrt(total / n - 1)", "parentheses"),
        (DEVIATION + "return (total / n - 1) ** 0.5", "parentheses"),
        (DEVIATION + "return math.sqrt(total) / (n - 1)", "under the root"),
        (DEVIATION.replace("/ n", "// n") + "return math.sqrt(total / (n - 1))", "mean down"),
        (DEVIATION + "return round(math.sqrt(total / (n - 1)), 2)", "rounded"),
        (DEVIATION.replace("sum(values) / n", "values.mean()") + "return total", "is a list"),
    ],
    "zscore-scores": [
        (GUARDED + BY_NUMPY.replace("ddof=1", ""), "divides by n."),
        (GUARDED + BY_HAND + "return [x - m / s for x in values]", "parentheses"),
        (GUARDED + BY_HAND + "return [(m - x) / s for x in values]", "reversed"),
        (GUARDED + BY_HAND + "return [abs(x - m) / s for x in values]", "signs are gone"),
        (SCORES + BY_HAND + "return [(x - m) / s for x in values]", "divide by 0"),
        (SCORES + BY_NUMPY, "NaN"),
        (GUARDED.replace("[0 for x in values]", "[0]") + BY_NUMPY, "a 0 each"),
        (
            SCORES + "if len(values) == 1 or np.std(values) == 0:\n"
            "        return [0] * len(values)\n    " + BY_NUMPY,
            "Rounding",
        ),
        (SCORES + "return z_scores(values)", "hands the work"),
    ],
    "zscore-columns": [
        (COLUMNS + "return (table - table.mean(axis=0)) / table.std(ddof=1)", "one deviation"),
        (COLUMNS + "return (table - table.mean(axis=1)) / table.std(axis=1, ddof=1)", "Axis 1"),
        (COLUMNS + "return (table - table.mean(axis=0)) / table.std(axis=0)", "ddof=1"),
        (
            COLUMNS + "z = table.copy()\n    for j, c in enumerate(table.T):\n"
            "        z[:, j] = (c - c.mean()) / c.std(ddof=1)\n    return z",
            "lost their decimals",
        ),
        (COLUMNS + "return z_scores(table)", "hands the work"),
    ],
    "zscore-blanks": [
        (
            BLANKS + "v = values.copy()\n    v[missing] = 0\n"
            "    return (v - v.mean()) / v.std(ddof=1)",
            "measurement of 0",
        ),
        (
            BLANKS + "v = values[~missing]\n    return (v - v.mean()) / v.std(ddof=1)",
            "their places",
        ),
        (
            BLANKS + "v = values[~missing]\n    return (values - v.mean()) / v.std(ddof=1)",
            "is left",
        ),
        (
            BLANKS + "z = (values - values.mean()) / values.std(ddof=1)\n    z[missing] = 0\n"
            "    return z",
            "into every score",
        ),
        (
            BLANKS + "v = values[~missing]\n    values[missing] = v.mean()\n"
            "    return (values - v.mean()) / v.std(ddof=1)",
            "caller's array",
        ),
    ],
    "zscore-undo": [
        (UNDO + "return [z * s for z in scores]", "gaps from the mean"),
        (UNDO + "return [(z + m) * s for z in scores]", "wrong order"),
        (UNDO + "return [m + z * np.std(reference) for z in scores]", "divides by n."),
    ],
}
