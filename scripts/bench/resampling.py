"""The baseline: the same Bayesian bootstrap, with the figures from scikit-learn and statsmodels."""
import json
import sys
import time
from itertools import combinations

import numpy as np
from sklearn import metrics
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

rows = np.array(json.load(sys.stdin))
ratings, judge = rows[:, :3], rows[:, 3]
reference = (ratings.sum(axis=1) >= 2).astype(int)
counts, _ = aggregate_raters(ratings)
random = np.random.default_rng(1)


def figures(weights, drawn):
    weighted = {"sample_weight": weights}
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(reference, judge, **weighted)
    return [
        metrics.cohen_kappa_score(reference, judge, **weighted),
        # statsmodels takes no weights, so it gets the items drawn with replacement.
        fleiss_kappa(counts[drawn]),
        metrics.accuracy_score(reference, judge, **weighted),
        metrics.matthews_corrcoef(reference, judge, **weighted),
        *precision,
        *recall,
        *f1,
        *(metrics.cohen_kappa_score(ratings[:, a], ratings[:, b], **weighted) for a, b in combinations(range(3), 2)),
    ]


n = len(rows)
started = time.perf_counter()
estimates = figures(np.ones(n), np.arange(n))
draws = [figures(random.exponential(size=n), random.integers(n, size=n)) for _ in range(2000)]
np.quantile(draws, [0.025, 0.975], axis=0)
print(json.dumps({"ms": 1000 * (time.perf_counter() - started), "kappa": estimates[0], "fleiss": estimates[1]}))
