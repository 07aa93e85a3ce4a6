"""Noise of the kinds that users have is not taken for structure, and structure is still found."""

import json

import numpy as np
import pandas as pd
import pytest

import eixo
from benchmarks.false_structure import HELLINGER, NOISE, autoregressive, dated, rates, samples
from eixo.analyses.common.serial import cosine_coefficients, from_cosines
from tests.inference.tables import factors
from tests.references import quiet_pca

pytestmark = pytest.mark.filterwarnings("ignore::eixo.EixoWarning")


@pytest.mark.parametrize("name", [name for name in NOISE if "3,000" not in name])
def test_noise_shows_no_structure(name):
    assert rates(name, 12).max() <= 2 / 12


def test_a_long_series_gets_a_formula():
    table = dated(autoregressive(np.random.default_rng(0), 6000, 40, 0.9))
    assert eixo.pca(table).retention().recommended == 0
    assert eixo.pca(table, ordered=False).retention().recommended > 5


@pytest.mark.parametrize("rho", [0, 0.5, 0.8])
def test_factors_in_time_are_found(rho):
    random = np.random.default_rng(0)
    common = autoregressive(random, 200, 3, rho)[:, np.arange(12) % 3]
    result = eixo.pca(dated(1.5 * common + autoregressive(random, 200, 12, rho)))
    assert result.retention().recommended == 3
    assert result.permutation_test(99).p_value == 0.01


def test_a_shared_trend_is_structure():
    noise = np.random.default_rng(0).standard_normal((30, 8))
    assert eixo.pca(dated(np.linspace(-3, 3, 30)[:, None] + noise)).retention().recommended == 1


def test_cosine_coefficients_are_scipys():
    from scipy.fft import dct

    table = factors(5, 37, 1).to_numpy()
    np.testing.assert_allclose(cosine_coefficients(table), dct(table)[:, 1:], atol=1e-10)
    centred = table - table.mean(axis=1, keepdims=True)
    np.testing.assert_allclose(from_cosines(dct(table)[:, 1:]), centred, atol=1e-10)


DAYS = pd.date_range("1999-11-20", periods=120)
MONTHS = pd.date_range("1995-01-01", periods=120, freq="MS")
DATES = {
    "dates": DAYS,
    "periods": MONTHS.to_period("M"),
    "iso": DAYS.strftime("%Y-%m-%d"),
    "day first": DAYS.strftime("%d/%m/%Y"),
    "month first": DAYS.strftime("%m/%d/%Y"),
    "short year": DAYS.strftime("%d/%m/%y"),
    "hours": pd.date_range("2020-01-01", periods=120, freq="h").strftime("%d.%m.%Y %H:%M"),
    "named month": MONTHS.strftime("%Y/%b"),
    "spreadsheet month": MONTHS.strftime("%b/%y"),
    "compact": MONTHS.strftime("%Y%m").astype(int),
    "quarters": pd.period_range("1990", periods=120, freq="Q").astype(str),
    "years": range(1900, 2020),
    "years beside months": MONTHS.year,
    "newest first": DAYS[::-1],
    "old years": range(1700, 1820),
    "projected years": range(2015, 2135),
    "first dates missing": DAYS.where(np.arange(120) > 3),
}
SERIES = pd.DataFrame(autoregressive(np.random.default_rng(0), 120, 10, 0.85)).add_prefix("x")


def is_in_time(result):
    return any("neighbours in time" in note for note in result.notes)


@pytest.mark.parametrize("spelling", DATES)
@pytest.mark.parametrize("place", ["index", "file"])
def test_dates_put_the_rows_in_order(spelling, place, tmp_path):
    table = SERIES.set_axis(pd.Index(DATES[spelling], name="data"))
    table.to_csv(tmp_path / "series.csv")
    result = eixo.pca(table if place == "index" else tmp_path / "series.csv")
    assert is_in_time(result)
    assert result.retention().recommended == 0


@pytest.mark.parametrize("spelling", ["dates", "day first", "month first", "years"])
def test_a_shuffled_series_is_put_back_in_order(spelling):
    table = SERIES.set_axis(pd.Index(DATES[spelling]))
    tests = [eixo.pca(one).permutation_test(39) for one in (table, table.sample(frac=1))]
    pd.testing.assert_frame_equal(tests[0].axes, tests[1].axes)


@pytest.mark.parametrize("start", [pd.Timestamp("2020-01-01"), pd.Timedelta(0)])
def test_times_and_durations_of_any_unit_do_too(start):
    assert is_in_time(eixo.pca(SERIES.set_axis(start + pd.to_timedelta(range(120), "ms"))))


def test_a_shuffled_series_can_lack_a_date():
    table = SERIES.set_axis(MONTHS.where(np.arange(120) != 7)).sample(frac=1, random_state=0)
    assert is_in_time(eixo.pca(table))


@pytest.mark.parametrize(
    "labels",
    [
        range(1, 121),
        [f"plot {row}" for row in range(120)],
        [2020] * 120,
        DAYS[0] + pd.to_timedelta(np.random.default_rng(0).choice(9000, 120, False), "D"),
        np.random.default_rng(0).integers(1950, 2000, 120),
    ],
    ids=["counter", "names", "one year", "dates of birth", "years of birth"],
)
def test_other_labels_do_not(labels):
    assert not is_in_time(eixo.pca(SERIES.set_axis(pd.Index(labels))))


def test_the_option_decides(eixo_command, tmp_path):
    SERIES.to_csv(tmp_path / "plain.csv", index=False)
    dated(SERIES).to_csv(tmp_path / "dated.csv", index=False)

    def recommended(*arguments):
        printed = eixo_command("analyze", *arguments, "--json").stdout
        return json.loads(printed)["retention"]["recommended"]

    assert recommended(tmp_path / "plain.csv", "--ordered") == 0
    assert recommended(tmp_path / "dated.csv", "--no-ordered") > 1


def test_a_saved_model_recommends_what_its_rows_did(tmp_path):
    saved = eixo.pca(dated(SERIES)).save(tmp_path / "model.eixo")
    assert eixo.load(saved).retention().recommended == 0


@pytest.mark.parametrize("kind", ["skewed", "depths"])
def test_unordered_rows_give_one_answer_in_any_order(kind):
    random = np.random.default_rng(0)
    table = samples(random, 40, 12, 0.5) if kind == "depths" else np.exp(factors(40, 12, 2, 0.7))
    options = HELLINGER if kind == "depths" else {}
    results = [quiet_pca(rows, **options) for rows in (table, random.permutation(table))]
    first, second = (result.retention(draws=50) for result in results)
    assert first.recommended == second.recommended
    np.testing.assert_allclose(first.criteria.to_numpy(), second.criteria.to_numpy())
    np.testing.assert_allclose(*(result.permutation_test(39).axes for result in results))
