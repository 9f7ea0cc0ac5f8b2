"""How well the queue finds doubtful decisions, and how fast neighbours are found.

    python -m tests.benchmarks.flags --shared ../shared [raters] [planted] [speed] [scale]

`raters` and `planted` train five models, which takes minutes; `--keep` saves their probabilities.
"""

import argparse
import csv
import resource
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from reviewer_app.applicants.intake import read_cohort
from reviewer_app.applicants.mapping.map_files import load_columns
from reviewer_app.applicants.values.facts import number_of
from reviewer_app.core.records import as_label
from reviewer_app.core.settings import FlagSettings, Weights
from reviewer_app.flags.consistency import consistency
from reviewer_app.flags.findings import find_flags
from reviewer_app.flags.pool import Pool
from reviewer_app.flags.similarity.neighbours import K, nearest
from reviewer_app.flags.similarity.profiles import describe
from reviewer_app.flags.similarity.space import build_space
from tests.benchmarks.processes import make_cohort


def generated(shared, size, seed):
    """Return a fresh cohort, and the IDs whose decisions were reversed."""
    with tempfile.TemporaryDirectory() as folder:
        path = make_cohort(shared, size, seed, Path(folder))
        return read_cohort([path]), set(path.with_suffix(".reversed.txt").read_text().split())


def labels_of(cohort):
    return np.array([as_label(one.decisions["offer"]) for one in cohort.applicants], np.int8)


def pool_of(ids, decisions, space, found, columns):
    nobody = np.full(len(ids), np.nan)
    return Pool(ids, {"offer": decisions}, nobody, "offer", space, found, [], {}, columns)


def pool_from(cohort):
    ids = [one.id for one in cohort.applicants]
    profiles = describe(cohort.applicants, cohort.columns)
    space = build_space(profiles, ids, {}, cohort.columns, Weights())
    return pool_of(ids, labels_of(cohort), space, nearest(space), cohort.columns)


def rank_with(pool, probability):
    return find_flags(replace(pool, probability=probability), "offer", FlagSettings()).rank


def model_probability(cohort, name, options):
    from reviewer_app.model.scorer import Scorer
    from tests.tiny import train

    kept = options.keep and options.keep / f"{name}-{options.preset}.npy"
    if kept and kept.exists():
        return np.load(kept)
    assessments = Scorer(train(cohort, options.preset)).assess(cohort.applicants)
    probability = np.array([assessment.probability for assessment in assessments])
    if kept:
        np.save(kept, probability)
    return probability


def peer_probability(cohort):
    """Out of fold, from logistic regression on TF-IDF and ranked word counts."""
    from scipy import sparse, stats
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_predict

    essays = [one.fields["essay"] for one in cohort.applicants]
    words = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True).fit_transform(essays)
    length = stats.rankdata([len(essay.split()) for essay in essays]) / len(essays)
    strengths = {"alpha": [3, 1, 0.3, 0.1, 0.03]}
    peer = GridSearchCV(LogisticRegression(solver="newton-cg"), strengths, scoring="neg_log_loss")
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    features = sparse.hstack([words, length[:, None]]).tocsr()
    return cross_val_predict(peer, features, labels_of(cohort), cv=folds, method="predict_proba")


def raters(options):
    from cleanlab.rank import get_label_quality_scores
    from sklearn.metrics import average_precision_score

    print("Average precision at finding decisions that the second rater contradicts")
    print("set    chance  no model  model alone  queue  cleanlab  queue / cleanlab")
    for name in ("asap1", "asap7"):
        path = options.shared / "data" / f"{name}.csv"
        cohort = read_cohort([path], load_columns(path.with_suffix(".toml")))
        with path.open(encoding="utf-8", newline="") as file:
            contradicted = [row["decision"] != row["second"] for row in csv.DictReader(file)]
        pool, labels = pool_from(cohort), labels_of(cohort)
        probability = model_probability(cohort, name, options)
        doubts = (
            -rank_with(pool, pool.probability),
            abs(labels - probability),
            -rank_with(pool, probability),
            -get_label_quality_scores(labels, peer_probability(cohort)),
        )
        bare, alone, ours, peer = (average_precision_score(contradicted, one) for one in doubts)
        print(
            f"{name}  {np.mean(contradicted):6.3f}{bare:10.3f}{alone:13.3f}{ours:7.3f}"
            f"{peer:10.3f}{ours / peer:18.3f}"
        )


def planted(options):
    print("Share of the first N ranked cases that are among the N planted reversals")
    print("seed    N  no model  model alone  queue  consistency  shuffled  chance")
    shares = []
    for seed in (1, 2, 3):
        cohort, reversed_ids = generated(options.shared, 3083, seed)
        pool, labels = pool_from(cohort), labels_of(cohort)
        probability = model_probability(cohort, f"c{seed}", options)
        ranks = (
            rank_with(pool, pool.probability),
            -abs(labels - probability),
            rank_with(pool, probability),
        )
        hit = np.array([id_ in reversed_ids for id_ in pool.ids])
        shares.append([hit[np.argsort(rank)[: hit.sum()]].mean() for rank in ranks])
        rng = np.random.default_rng(seed)
        shuffles = [replace(pool, decisions={"offer": rng.permutation(labels)}) for _ in range(50)]
        shuffled = np.mean([consistency(one, "offer").human for one in shuffles])
        real = consistency(pool, "offer")
        print(
            "{:4}{:5}{:10.1%}{:13.1%}{:7.1%}".format(seed, hit.sum(), *shares[-1])
            + f"{real.human:13.3f}{shuffled:10.3f}{real.chance:8.3f}"
        )
    print("mean     {:10.1%}{:13.1%}{:7.1%}".format(*np.mean(shares, axis=0)))


def timed(name, action, repeats=3):
    """Print the least wall and CPU time of some runs; return the result and both times."""
    walls, cpus = [], []
    for _ in range(repeats):
        wall, cpu = time.perf_counter(), time.process_time()
        result = action()
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
    print(f"  {name:34}{min(walls):8.3f} s wall{min(cpus):8.3f} s CPU", flush=True)
    return result, np.array([min(walls), min(cpus)])


def recall(space, found):
    hits = []
    for row in space.order[:200]:
        similarities = space.similarities(row)
        similarities[row] = -np.inf
        hits.append(similarities[found.index[row, :K]] >= np.sort(similarities)[-K])
    return np.mean(hits)


def time_steps(profiles, ids, labels, columns, score, repeats=3):
    """Time everything after `describe`. `score` stands in for a model's log-odds."""
    space, building = timed(
        "build_space", lambda: build_space(profiles, ids, {}, columns, Weights())
    )
    found, searching = timed("nearest", lambda: nearest(space), repeats)
    pool = replace(
        pool_of(ids, labels, space, found, columns), probability=1 / (1 + np.exp(-score))
    )
    findings, flagging = timed("find_flags", lambda: find_flags(pool, "offer", FlagSettings()))
    timed("with_decision", lambda: findings.with_decision(0, 1 - labels[0]))
    timed("consistency", lambda: consistency(pool, "offer"))
    print(f"  Recall, on 200 applicants set against everyone: {recall(space, found):.1%}")
    return pool, searching, building + searching + flagging


def stand_in(cohort):
    return np.array([(number_of(one.fields["UAS"]) - 58) / 6 for one in cohort.applicants])


def time_cohort(cohort):
    print(f"{len(cohort.applicants):,} applicants")
    ids = [one.id for one in cohort.applicants]
    profiles, describing = timed("describe", lambda: describe(cohort.applicants, cohort.columns))
    pool, searching, rest = time_steps(
        profiles, ids, labels_of(cohort), cohort.columns, stand_in(cohort)
    )
    return pool, searching, describing + rest


def speed(options):
    from sklearn.neighbors import NearestNeighbors

    _, small_search, small = time_cohort(generated(options.shared, 3000, 4)[0])
    pool, search, large = time_cohort(generated(options.shared, 30_000, 5)[0])
    brute = NearestNeighbors(n_neighbors=K, algorithm="brute")
    _, peer = timed("scikit-learn brute force", lambda: brute.fit(pool.space.vectors).kneighbors())
    for name, ratio in (
        ("Speed against scikit-learn", peer / search),
        ("Time for ten times the applicants, describe to flags", large / small),
        ("Time for ten times the applicants, the search alone", search / small_search),
    ):
        print(f"{name}: {ratio[0]:.1f} times by wall, {ratio[1]:.1f} by CPU")


def scale(options):
    print("150,000 applicants")
    profiles, ids, labels, scores = [], [], [], []
    for seed in range(10, 40):  # in parts, so that the essays are not all in memory at once
        cohort, _ = generated(options.shared, 5000, seed)
        profiles += describe(cohort.applicants, cohort.columns)
        ids += [one.id for one in cohort.applicants]
        labels.append(labels_of(cohort))
        scores.append(stand_in(cohort))
    labels = np.concatenate(labels)
    pool, _, _ = time_steps(profiles, ids, labels, cohort.columns, np.concatenate(scores), 1)
    # The worst case: most applicants' kept neighbours are undecided, so they are searched again.
    fifth = replace(pool, decisions={"offer": np.where(np.arange(len(ids)) % 5, -1, labels)})
    timed("find_flags, a fifth decided", lambda: find_flags(fifth, "offer", FlagSettings()))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"Peak memory of this process: {peak:,.0f} MB; {len(profiles[0])} bytes a profile")


def main():
    parts = {part.__name__: part for part in (scale, speed, raters, planted)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}")
    parser.add_argument("--shared", type=Path, required=True)
    parser.add_argument("--keep", type=Path, help="a folder for the models' probabilities")
    parser.add_argument("--preset", default="quick")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    for name in options.parts or parts:
        parts[name](options)
        print()


if __name__ == "__main__":
    main()
