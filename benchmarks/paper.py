"""Repeats the experiments of Wang et al. on simulated users, through real dbt runs.

Prints the tables of docs/paper.md and draws its figures.
"""

import argparse
import tempfile
from dataclasses import dataclass
from pathlib import Path

import lightgbm as lgb
import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from adlift.simulation import simulate, write
from adlift.simulation.campaigns import CAMPAIGNS
from benchmarks import paper_figures
from benchmarks.measure import print_header, print_row
from harness import false_alarms
from harness.accuracy import summary
from harness.batches import results_of
from harness.project import ROOT, Project

PUBLISHED = ["internet_provider", "phone_system", "auto_synergy", "audience_pool"]
LEARNERS = ["lightgbm", "logistic", "lasso", "pca", "random_forest"]


@dataclass(frozen=True)
class Bench:
    project: Project
    images: Path
    seeds: int
    learner_seeds: int


def repeated(project: Project, world: str, seeds: int, names: list[str]) -> dict[str, pd.DataFrame]:
    """The result tables of one study for each seed and named learner."""
    written = [write(world, project.folder / f"{world}_{seed}", seed=seed) for seed in range(seeds)]
    studies = [
        each.variables["adlift_studies"][0] | {"name": f"{learner} {seed}", "learner": learner}
        for learner in names
        for seed, each in enumerate(written)
    ]
    return results_of(project, studies, ["lift", "estimates", "balance", "models"])


def regressions(seed: int) -> dict[str, tuple[float, float]]:
    """Regress conversion on exposure and the features: each model's amplifier, and its z if any."""
    simulation = simulate("no_effect", seed=seed)
    users = simulation.tables["users"]
    columns = ["exposed", *simulation.studies[0]["features"]]
    x = pd.get_dummies(users[columns], drop_first=True).to_numpy(float)
    logistic = LogisticRegression(alpha=0, solver="newton-cholesky").fit(x, users.converted)
    chance, design = logistic.predict_proba(x)[:, 1], np.column_stack([x, np.ones(len(x))])
    covariance = np.linalg.inv(design.T @ (design * (chance * (1 - chance))[:, None]))
    trees = lgb.LGBMClassifier(num_leaves=8, n_jobs=1, verbose=-1).fit(x, users.converted)
    exposed = x[users.exposed]
    unexposed = exposed * (np.arange(x.shape[1]) > 0)

    def amplifier(model: LogisticRegression | lgb.LGBMClassifier) -> float:
        with_ad, without = (np.asarray(model.predict_proba(each)) for each in (exposed, unexposed))
        return float(with_ad[:, 1].sum() / without[:, 1].sum())

    z = logistic.coef_[0, 0] / np.sqrt(covariance[0, 0])
    return {
        "logistic regression": (amplifier(logistic), z),
        "boosted trees": (amplifier(trees), np.nan),
    }


def no_effect(bench: Bench) -> None:
    """Section 3.4 and Figure 3: an ad that does nothing."""
    results = repeated(bench.project, "no_effect", bench.seeds, ["lightgbm"])
    estimates = results["estimates"].assign(z=lambda rows: rows.difference / rows.difference_se)
    regressed = pd.DataFrame(
        [(name, *fit) for seed in range(bench.seeds) for name, fit in regressions(seed).items()],
        columns=["estimator", "amplifier", "z"],
    )
    print_header("estimator", "mean amplifier", "standard deviation", "finds an effect at 5%")
    for name, rows in pd.concat([estimates, regressed]).groupby("estimator", sort=False):
        found = f"{(rows.z.abs() > 1.96).mean():.0%}" if rows.z.notna().any() else ""
        print_row(str(name), f"{rows.amplifier.mean():.3f}", f"{rows.amplifier.std():.3f}", found)
    balance = results["balance"]
    print(
        f"\nUnder fitted weights, mean_p rejects {(balance.mean_p_after < 0.05).mean():.1%} and "
        f"rank_p {(balance.rank_p_after < 0.05).mean():.1%} of {len(balance):,} tests. "
        f"Verdicts: {results['lift'].verdict.value_counts().to_dict()}\n"
    )
    paper_figures.amplifiers(estimates).savefig(bench.images / "paper_no_effect.png")


def balance_tests(bench: Bench) -> None:
    """Section 3.4: false alarms of the mean test and the rank test."""
    rates = false_alarms.false_alarms(bench.project.compile(false_alarms.TEMPLATES), 1_000, 20_000)
    print_header("feature", *rates.columns)
    for feature, row in rates.iterrows():
        print_row(str(feature), *(f"{rate:.1%}" for rate in row))


def learners(bench: Bench) -> None:
    """Section 2: the choice of model."""
    print_header("world", "learner", "propensity AUC", "`ipw` bias", "bias", "RMSE", "coverage")
    runs = []
    for world in ("no_effect", "interactions"):
        tables = repeated(bench.project, world, bench.learner_seeds, LEARNERS)
        for learner in LEARNERS:
            results = {
                key: rows[rows.study.str.startswith(learner)] for key, rows in tables.items()
            }
            estimates = results["estimates"].assign(truth=1.0, world=world, learner=learner)
            runs.append(estimates.query("estimator == 'doubly_robust'"))
            robust, weighted = summary(runs[-1]), summary(estimates.query("estimator == 'ipw'"))
            auc = results["models"].query("model == 'propensity'").held_out_auc.mean()
            print_row(
                f"`{world}`",
                f"`{learner}`",
                f"{auc:.3f}",
                f"{weighted['bias']:+.1%}",
                f"{robust['bias']:+.1%} ± {robust['bias_se']:.1%}",
                f"{robust['rmse']:.3f}",
                f"{robust['covered']:.0%}",
            )
    paper_figures.learners(pd.concat(runs)).savefig(bench.images / "paper_learners.png")


def campaigns(bench: Bench) -> None:
    """Sections 4 and 5, and Figures 4 to 9: four campaigns of the published sizes."""
    project = bench.project
    written = [write(name, project.folder / name) for name in PUBLISHED]
    project.run([each.variables["adlift_studies"][0] for each in written])
    print_header(
        *("campaign", "naive: paper", "here", "adjusted: paper", "here", "selection", "verdict"),
        *("spread of chunks", "fall in rank z"),
    )
    for name in PUBLISHED:
        row, published = project.row("lift", study=name), CAMPAIGNS[name]
        targeted = project.table("balance", study=name).query("abs(rank_imbalance_before) > 0.1")
        print_row(
            f"`{name}`",
            f"{published.naive_amplifier:.2f}",
            f"{row.naive_amplifier:.2f}",
            f"{published.amplifier:.3f}",
            f"{row.amplifier:.2f} ({row.amplifier_low:.2f} to {row.amplifier_high:.2f})",
            f"`{row.selection}`",
            f"`{row.verdict}`",
            f"{project.table('chunks', study=name).amplifier.std():.2f}",
            f"{targeted.rank_z_reduction.min():.0f}% to {targeted.rank_z_reduction.max():.0f}%",
        )
    published_amplifiers = {name: CAMPAIGNS[name].amplifier for name in PUBLISHED}
    activity = project.table("distributions", study=PUBLISHED[0], feature="page_views")
    figures = {
        "chunks": paper_figures.chunks(project.table("chunks"), published_amplifiers),
        "distributions": paper_figures.distributions(activity),
        "selection": paper_figures.selection(project.table("selection"), PUBLISHED[:2]),
    }
    for name, figure in figures.items():
        figure.savefig(bench.images / f"paper_{name}.png")


def main() -> None:
    parts = {part.__name__: part for part in (no_effect, balance_tests, learners, campaigns)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--seeds", type=int, default=100)
    parser.add_argument("--learner-seeds", type=int, default=10)
    parser.add_argument("--images", type=Path, default=ROOT / "docs" / "images")
    arguments = parser.parse_args()
    arguments.images.mkdir(parents=True, exist_ok=True)
    for name in arguments.parts:
        print(f"\n{parts[name].__doc__}\n")
        with tempfile.TemporaryDirectory() as folder:
            project = Project(Path(folder))
            parts[name](Bench(project, arguments.images, arguments.seeds, arguments.learner_seeds))


if __name__ == "__main__":
    main()
