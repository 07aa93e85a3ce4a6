"""The bootstrap, parallel analysis and cross-validation: `python -m benchmarks inference`."""

import shutil
import subprocess

import numpy as np
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import eixo
from benchmarks.harness import added_memory, alternate, factor_table, report

DRAWS = 1000
PSYCH = f"""
table <- as.matrix(read.csv(file("stdin"), header = FALSE))
run <- function() psych::fa.parallel(table, fa = "pc", n.iter = {DRAWS}, sim = FALSE, plot = FALSE)
cat(min(replicate(2, system.time(capture.output(run()))[["elapsed"]])))
"""


def psych_seconds(table):
    """None without R and its package psych."""
    if (rscript := shutil.which("Rscript")) is None:
        return None
    text = "\n".join(",".join(map(str, row)) for row in table.tolist())
    ran = subprocess.run(
        [rscript, "-e", PSYCH], input=text, capture_output=True, text=True, check=False
    )
    return None if ran.returncode else float(ran.stdout)


def bootstrap():
    table = factor_table(5570, 11)

    def peer():
        random = np.random.default_rng(0)
        draws = (table[random.integers(len(table), size=len(table))] for _ in range(DRAWS))
        fits = [PCA().fit(StandardScaler().fit_transform(rows)) for rows in draws]
        return np.quantile([fit.explained_variance_ for fit in fits], [0.025, 0.975], axis=0).T

    ours, theirs = alternate(lambda: eixo.pca(table).bootstrap(DRAWS).eigenvalues, peer, rounds=3)
    gap = np.abs(ours.answer[["lower", "upper"]].to_numpy() / theirs.answer - 1).max()
    remark = f"limits within {gap:.1%} of the peer's"
    report("Bootstrap, 1,000 draws, 5,570 × 11", ours.seconds, theirs.seconds, 30, remark)


def parallel_analysis():
    table = factor_table(5570, 11)

    def loop():
        random = np.random.default_rng(0)
        noise = (np.corrcoef(random.standard_normal(table.T.shape)) for _ in range(DRAWS))
        return np.quantile([np.linalg.eigvalsh(matrix)[::-1] for matrix in noise], 0.95, axis=0)

    ours, every, plain = alternate(
        lambda: eixo.pca(table, "parallel"),
        lambda: eixo.pca(table).retention().curves["parallel"],
        loop,
        rounds=3,
    )
    name, gap = "Parallel analysis, 1,000 draws, 5,570 × 11", np.abs(every.answer - plain.answer)
    if (psych := psych_seconds(table)) is None:
        report(name, ours.seconds, remark="the peer needs R, with psych")
    else:
        report(name, ours.seconds, psych, 100, "psych's fa.parallel")
    report("The same, against a NumPy loop", ours.seconds, plain.seconds, None, f"{gap.max():.0e}")
    [rules] = alternate(lambda: eixo.pca(table).retention().by_rule, rounds=3)
    report("Every retention rule, 5,570 × 11", rules.seconds)


def cross_validation():
    table = factor_table(20_000, 60)
    random = np.random.default_rng(1)
    target = table @ random.standard_normal(60) + 5 * random.standard_normal(len(table))
    search = GridSearchCV(
        make_pipeline(StandardScaler(), PCA(), LinearRegression()),
        {"pca__n_components": range(1, 61)},
        scoring="neg_mean_squared_error",
        cv=KFold(10, shuffle=True, random_state=0),
    )
    [ours] = alternate(lambda: eixo.pca(table).cross_validate(target).scores["rmse"])
    [theirs] = alternate(lambda: search.fit(table, target).best_score_, rounds=1)
    remark = f"least RMSE {ours.answer.min():.3f} (peer {np.sqrt(-theirs.answer):.3f})"
    name = "Cross-validation: 20,000 × 60, every count, 10 folds"
    report(name, ours.seconds, theirs.seconds, 300, remark)


def summary():
    """What the recommendation adds to the summary of a large table."""
    for shape, count in [((2_000_000, 50), None), ((500, 100_000), 10), ((20_000, 2000), None)]:
        table = factor_table(*shape)
        [fit] = alternate(lambda table=table, count=count: eixo.pca(table, count), rounds=1)
        [advice] = alternate(lambda fit=fit: fit.answer.retention().recommended, rounds=1)
        remark = f"{advice.seconds / fit.seconds:.1%} of the fit"
        report("Recommendation: {:,} × {:,}".format(*shape), advice.seconds, remark=remark)


def memory():
    for shape, draws in [((1_000_000, 12), 250), ((300, 10_000), 50)]:
        table = factor_table(*shape)
        result, target = eixo.pca(table, 5), table[:, :3].sum(axis=1)
        calls = {
            "Retention": lambda result=result: result.retention().by_rule,
            "Bootstrap": lambda result=result, draws=draws: result.bootstrap(draws),
            "Permutations": lambda result=result: result.permutation_test(19),
            "Cross-validation": lambda result=result, target=target: result.cross_validate(target),
        }
        for name, call in calls.items():
            [run] = alternate(lambda call=call: added_memory(call), rounds=1)
            remark = f"adds {run.answer / 1e6:.0f} MB to a table of {table.nbytes / 1e6:.0f} MB"
            report("{}: {:,} × {:,}".format(name, *shape), run.seconds, remark=remark)


WORKLOADS = [bootstrap, parallel_analysis, cross_validation, summary, memory]
