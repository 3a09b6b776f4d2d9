"""Answers to 08_knn_vote as students might type them."""

VOTERS = "def nearest_labels(points, labels, query, k):\n    "
MEASURED = VOTERS + "far = [euclidean_distance(p, query) for p in points]\n    "
WINNER = "def poll_winner(votes):\n    "
SUPPORT = "def support(votes, distances):\n    totals = dict.fromkeys(votes, 0)\n    "
EACH_VOTER = "for v, d in zip(votes, distances):\n        "
SCALE = "def same_scale(points, queries):\n    "
SPREAD = "def spread_once(shares, links, fixed):\n    "

RIGHT = {
    "vote-voters": [
        MEASURED + "return np.array(labels)[np.argsort(far)[:k]]",
        VOTERS + "squares = ((np.array(points) - query) ** 2).sum(axis=1)\n"
        "    return [labels[i] for i in sorted(range(len(points)), key=squares.item)][:k]",
        MEASURED + "return [labels[far.index(d)] for d in sorted(far)[:k]]",
    ],
    "vote-winner": [
        WINNER + "return Counter(votes).most_common(1)[0][0]",
        WINNER + "return max(votes, key=votes.count)",
        WINNER + "best = votes[0]\n    for v in votes:\n"
        "        if votes.count(v) > votes.count(best):\n            best = v\n    return best",
    ],
    "vote-weights": [
        SUPPORT + EACH_VOTER + "totals[v] += (d == 0) if min(distances) == 0 else 1 / d\n"
        "    return totals",
        "def support(votes, distances):\n    d = np.array(distances)\n"
        "    w = 1 / d if d.all() else d == 0\n"
        "    return {v: w[np.array(votes) == v].sum() for v in np.unique(votes)}",
    ],
    "vote-scale": [
        SCALE + "return [z_scores(table, points) for table in (points, queries)]",
        SCALE + "mean, spread = np.mean(points, axis=0), np.std(points, axis=0, ddof=1)\n"
        "    return (points - mean) / spread, (queries - mean) / spread",
    ],
    "vote-island": [
        "home = np.array(penguins['island'])\n"
        "named = classify(known_z, home[known], new_z, 9, True, distance=manhattan_distance)\n"
        "islands_right = (named == home[new]).sum()"
    ],
    "vote-split": [
        "split_polls = 0\nfor query in new_z:\n"
        "    asked = species[known][np.argsort(((known_z - query) ** 2).sum(axis=1))[:7]]\n"
        "    split_polls += any(asked != asked[0])"
    ],
    "vote-spread": [
        SPREAD + "old = np.array(shares)\n"
        "    result = np.array([old[row].mean() for row in links])\n"
        "    result[fixed] = old[fixed]\n    return result",
        SPREAD + "return [s if i in fixed else sum(shares[j] for j in links[i]) / len(links[i])\n"
        "            for i, s in enumerate(shares)]",
    ],
}

WRONG = {
    "vote-voters": [
        (MEASURED + "return np.argsort(far)[:k]", "row numbers"),
        (MEASURED + "far.sort()\n    return labels[:k]", "first k labels"),
        (MEASURED + "return sorted(zip(far, labels))[:k]", "labels alone"),
        (MEASURED + "return [labels[i] for i in np.argsort(far)[1:k + 1]]", "skips the nearest"),
        (VOTERS + "return np.array(labels)[nearest(points, [query], k)[1][0]]", "hands the work"),
        (MEASURED + "return [name for name, d in sorted(zip(labels, far))[:k]]", "distance first"),
        (
            MEASURED + "away = dict(zip(labels, far))\n    return sorted(away, key=away.get)[:k]",
            "share a label",
        ),
    ],
    "vote-winner": [
        (WINNER + "return max(set(votes), key=votes.count)", "forgets the order"),
        (WINNER + "return max((n, v) for v, n in Counter(votes).items())[1]", "last in the alpha"),
        (
            WINNER + "names, counts = np.unique(votes, return_counts=True)\n"
            "    return names[counts.argmax()]",
            "first in the alphabet",
        ),
        (WINNER + "return max(Counter(votes))", "labels themselves"),
        (WINNER + "return max(Counter(votes).values())", "how many votes"),
        (WINNER + "return Counter(votes).most_common()[0]", "label alone"),
    ],
    "vote-weights": [
        (SUPPORT + EACH_VOTER + "totals[v] += d\n    return totals", "speaks loudest"),
        (SUPPORT + EACH_VOTER + "totals[v] = 1 / d\n    return totals", "replaces"),
        (SUPPORT + EACH_VOTER + "totals[v] += 1 / d\n    return totals", "divide by 0"),
        (SUPPORT + EACH_VOTER + "totals[v] += 1 / (d or 1)\n    return totals", "still count"),
    ],
    "vote-scale": [
        (
            SCALE + "both = z_scores(points + queries)\n"
            "    return both[:len(points)], both[len(points):]",
            "pools",
        ),
        (
            SCALE + "points = z_scores(points)\n"
            "    return points, z_scores(queries, reference=points)",
            "already in Z scores",
        ),
        (SCALE + "return z_scores(points), z_scores(queries, queries)", "their own mean"),
        (SCALE + "return z_scores(queries, points)", "both tables"),
    ],
    "vote-spread": [
        (
            SPREAD + "result = shares\n    for i in range(len(shares)):\n"
            "        if i not in fixed:\n"
            "            result[i] = np.mean([shares[j] for j in links[i]])\n    return result",
            "already changed",
        ),
        (SPREAD + "return [np.mean([shares[j] for j in row]) for row in links]", "drift"),
        (
            SPREAD + "return [s if i in fixed else sum(shares[j] for j in links[i]) / 2\n"
            "            for i, s in enumerate(shares)]",
            "divides by 2",
        ),
    ],
}
