"""Writes expected.json: the figures of this folder's tables by scikit-learn, SciPy and statsmodels.

Run it as `python3 expected.py`, then `npm run format`. It shares no code with judgecheck.
"""
import csv
import json
from collections import Counter
from importlib.metadata import version
from itertools import combinations
from pathlib import Path
from statistics import mean, median, median_low, multimode

from scipy import stats
from sklearn import metrics
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa
from statsmodels.stats.proportion import proportion_confint

HERE = Path(__file__).parent
PEOPLE = ["ana", "ben", "cy"]
JUDGES = ["judge", "judgeB"]
TABLES = {
    "yes-no": {"scale": "nominal", "labels": ["yes", "no"], "positive": ["yes"]},
    "labels": {
        "scale": "nominal",
        "labels": ["helps", "hedges", "declines", "other"],
        "positive": ["hedges", "declines"],
    },
    "levels": {"scale": "ordinal", "labels": ["1", "2", "3", "4", "5", "6"]},
    "numbers": {"scale": "interval"},
}


def reference(row, scale):
    """The ruling, or else the majority, the lower median or the mean. A tie has none."""
    answers = [row["ruling"]] if row["ruling"] else [row[person] for person in PEOPLE if row[person]]
    if not answers:
        return ""
    if scale == "nominal":
        most_frequent = multimode(answers)
        return most_frequent[0] if len(most_frequent) == 1 else ""
    return str(median_low(map(int, answers)) if scale == "ordinal" else mean(map(float, answers)))


def middle(row):
    """For the bias and the corrected mean, an even split of levels counts as its middle."""
    answers = [row["ruling"]] if row["ruling"] else [row[person] for person in PEOPLE if row[person]]
    return median(map(int, answers))


def having(rows, *names):
    return [row for row in rows if all(row[name] for name in names)]


def columns(rows, *names):
    return [[row[name] for row in rows] for name in names]


def whole_run(rows):
    """Repeats each row as often as its design weight says, so that the unweighted formulas apply."""
    usable = Counter(row["stratum"] for row in rows)
    assert all(int(row["stratumSize"]) % usable[row["stratum"]] == 0 for row in rows)
    return [row for row in rows for _ in range(int(row["stratumSize"]) // usable[row["stratum"]])]


def label_figures(people, judge, spec):
    labels = spec["labels"]
    people_say_yes, judge_says_yes = ([label in spec["positive"] for label in side] for side in (people, judge))
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(people, judge, labels=labels, zero_division=0)
    return {
        "accuracy": metrics.accuracy_score(people, judge),
        "cohenKappa": metrics.cohen_kappa_score(people, judge),
        "precision": metrics.precision_score(people_say_yes, judge_says_yes),
        "recall": metrics.recall_score(people_say_yes, judge_says_yes),
        "specificity": metrics.recall_score(people_say_yes, judge_says_yes, pos_label=False),
        "f1": metrics.f1_score(people_say_yes, judge_says_yes),
        "macroF1": metrics.f1_score(people, judge, average="macro"),
        "mcc": metrics.matthews_corrcoef(people, judge),
        # Where scikit-learn divides by zero and gives 0, judgecheck gives null.
        "perLabel": {
            label: {
                "precision": precision[index] if label in judge else None,
                "recall": recall[index] if label in people else None,
                "f1": f1[index] if label in people + judge else None,
            }
            for index, label in enumerate(labels)
        },
    }


def number_figures(people, judge, _spec):
    people, judge = list(map(float, people)), list(map(float, judge))
    return {
        "spearman": stats.spearmanr(people, judge)[0],
        "pearson": stats.pearsonr(people, judge)[0],
        "kendall": stats.kendalltau(people, judge, variant="b")[0],
        "meanAbsoluteError": metrics.mean_absolute_error(people, judge),
        "bias": mean(judge) - mean(people),
    }


def level_figures(people, judge, spec):
    return number_figures(people, judge, spec) | {
        "accuracy": metrics.accuracy_score(people, judge),
        "weightedKappa": metrics.cohen_kappa_score(people, judge, labels=spec["labels"], weights="quadratic"),
    }


def judge_figures(rows, judge, spec, weigh):
    measure = {"nominal": label_figures, "ordinal": level_figures, "interval": number_figures}[spec["scale"]]
    figures = measure(*columns(weigh(having(rows, "reference", judge)), "reference", judge), spec)
    if spec["scale"] == "ordinal":
        figures["bias"] = mean(int(row[judge]) - middle(row) for row in weigh(having(rows, "reference", judge)))
    if judge == "judge" and "score" in rows[0]:
        people, scores = columns(weigh(having(rows, "reference", "score")), "reference", "score")
        is_positive = [label in spec["positive"] for label in people]
        figures["auc"] = metrics.roc_auc_score(is_positive, list(map(float, scores)))
    return figures


def corrected(rows, spec):
    [references] = columns(whole_run(having(rows, "reference")), "reference")
    if spec["scale"] == "nominal":
        return {"correctedRate": mean(label in spec["positive"] for label in references)}
    if spec["scale"] == "ordinal":
        return {"correctedMean": mean(map(middle, whole_run(having(rows, "reference"))))}
    return {"correctedMean": mean(map(float, references))}


def wilson(given, label):
    low, high = proportion_confint(given.count(label), len(given), method="wilson")
    return {"value": given.count(label) / len(given), "low": low, "high": high}


def nominal_extras(rows, spec):
    # statsmodels' Fleiss' kappa needs the same number of answers on every item.
    counts, _ = aggregate_raters([[row[person] for person in PEOPLE] for row in having(rows, *PEOPLE)])
    paired = having(rows, "reference", *JUDGES)
    is_right = ([row[judge] == row["reference"] for row in paired] for judge in JUDGES)
    outcomes = metrics.confusion_matrix(*is_right, labels=[True, False])
    return {
        "fleissKappa": fleiss_kappa(counts),
        "pairs": [
            {"a": a, "b": b, "cohenKappa": metrics.cohen_kappa_score(*columns(having(rows, a, b), a, b))}
            for a, b in combinations(PEOPLE, 2)
        ],
        "shares": {
            person: {label: wilson(*columns(having(rows, person), person), label) for label in spec["labels"]}
            for person in PEOPLE
        },
        "mcnemar": {
            "onlyFirstRight": int(outcomes[0, 1]),
            "onlySecondRight": int(outcomes[1, 0]),
            "mcnemarP": mcnemar(outcomes, exact=True).pvalue,
        },
    }


def table_figures(name, spec):
    with open(HERE / f"{name}.csv", newline="") as file:
        rows = [row | {"reference": reference(row, spec["scale"])} for row in csv.DictReader(file)]
    # In a study, judges' scores leave out the items on which the sampling judge failed.
    judged = having(rows, "judge")
    return {
        "name": name,
        "spec": spec,
        "ties": sum(any(row[person] for person in PEOPLE) and not row["reference"] for row in rows),
        "unweighted": {judge: judge_figures(rows, judge, spec, list) for judge in JUDGES},
        "weighted": {judge: judge_figures(judged, judge, spec, whole_run) for judge in JUDGES},
        "corrected": corrected(rows, spec),
    } | (nominal_extras(rows, spec) if spec["scale"] == "nominal" else {})


expected = {
    "versions": {package: version(package) for package in ["scikit-learn", "scipy", "statsmodels"]},
    "tables": [table_figures(name, spec) for name, spec in TABLES.items()],
}
(HERE / "expected.json").write_text(json.dumps(expected, allow_nan=False) + "\n")
