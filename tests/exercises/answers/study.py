"""Answers to 12_your_own_study as students might type them."""

GUESSED = "def guessed_share(rows):\n    "
SURVIVAL = "def survival_shares(lists):\n    "
EVERY_NAME = SURVIVAL + "names = [name for one in lists for name in one]\n    "
WORST = "def worst_rank(rankings, name):\n    "
PURITY = "def cluster_purity(clusters, labels):\n    "
GROUPED = (
    PURITY + "groups = [[x for c, x in zip(clusters, labels) if c == k] for k in set(clusters)]\n"
    "    best = [max(map(group.count, group)) for group in groups]\n    "
)

RIGHT = {
    "study-guessed": [
        GUESSED + "total = 0\n    for row in rows:\n        if None in (row.a, row.b):\n"
        "            total += row.share\n    return total",
        GUESSED + "return 1 - sum(row.share for row in rows if not row.filled)",
    ],
    "study-survival": [
        EVERY_NAME + "return {name: names.count(name) / len(lists) for name in set(names)}",
        SURVIVAL + "return {n: np.mean([n in one for one in lists]) for n in sum(lists, [])}",
    ],
    "study-worst": [
        WORST + "if all(name in names for names in rankings):\n"
        "        return 1 + max(names.index(name) for names in rankings)",
        WORST + "try:\n        return max(names.index(name) + 1 for names in rankings)\n"
        "    except ValueError:\n        return None",
    ],
    "study-unanimous": [
        "three = [runs['2005-2014', 'j = 25', name] for name in distance_options]\n"
        "unanimous_count = sum(len({top(r, c)[0] for r in three}) == 1 for c in baseline.U)"
    ],
    "study-income": [
        "income_not_region = 0\nfor a, b in nearest_pairs:\n"
        "    if region_of[a] != region_of[b] and schools.income[a] == schools.income[b]:\n"
        "        income_not_region += 1"
    ],
    "study-purity": [
        GROUPED + "return sum(best) / len(clusters)",
        PURITY + "c, x = np.array(clusters), np.array(labels)\n"
        "    tops = [np.unique(x[c == k], return_counts=True)[1].max() for k in np.unique(c)]\n"
        "    return np.sum(tops) / c.size",
    ],
}

WRONG = {
    "study-guessed": [
        (GUESSED + "return sum(r.share for r in rows if not (r.a and r.b))", "measured 0"),
        (GUESSED + "return sum(r.share for r in rows if r.a is None and r.b is None)", "both"),
        (GUESSED + "return np.mean([None in (r.a, r.b) for r in rows])", "fraction of rows"),
        (GUESSED + "return sum(r.share for r in rows if r.b == None)", "only at `b`"),
        (GUESSED + "return sum(r.share for r in rows if r.a or r.b is None)", "its own `is None`"),
    ],
    "study-survival": [
        (EVERY_NAME + "return {name: names.count(name) for name in names}", "counts"),
        (EVERY_NAME + "return {n: names.count(n) / len(names) for n in names}", "add up to 1"),
        (EVERY_NAME + "return {n: names.count(n) / len(lists) for n in lists[0]}", "first run"),
    ],
    "study-worst": [
        (
            WORST + "ranks = [r.index(name) + 1 for r in rankings if name in r]\n"
            "    return max(ranks) if ranks else None",
            "still skipped",
        ),
        (
            WORST + "return max(r.index(name) + 1 if name in r else len(r) + 1 for r in rankings)",
            "invents a rank",
        ),
    ],
    "study-purity": [
        (GROUPED + "return np.mean([b / len(g) for b, g in zip(best, groups)])", "tiny cluster"),
        (GROUPED + "return sum(best)", "their share"),
        (GROUPED + "return sum(g.count(max(g)) for g in groups) / len(labels)", "alphabet"),
        (GROUPED + "return sum(best) / len(groups)", "number of clusters"),
    ],
}
