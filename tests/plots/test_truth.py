"""What is drawn is what was computed."""

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from scipy import stats

import eixo
from eixo.plots import outlines, smoothing
from eixo.plots.density import density
from eixo.plots.view import View
from tests.plots.canvas import (
    arrow_tips,
    caption,
    decathlon,
    degrees_between,
    dots,
    marked,
    simulated,
    students,
)
from tests.references import assert_close, case, quiet_pca

GRADES = pd.read_csv(eixo.example("students"), index_col=0)
EVENTS = pd.read_csv(eixo.example("decathlon"), index_col=0).iloc[:, :10]


def by_svd(table):
    """Scores, loadings and eigenvalues of a correlation PCA, signed as eixo signs them."""
    z = ((table - table.mean()) / table.std()).to_numpy()
    _left, singular, right = np.linalg.svd(z, full_matrices=False)
    loadings = right.T * np.sign(right[np.arange(len(right)), np.abs(right).argmax(axis=1)])
    return z @ loadings, loadings, singular**2 / (len(z) - 1)


@pytest.mark.parametrize("size", [None, (9, 3), (3, 8)])
@pytest.mark.parametrize("figure", ["biplot", "circle"])
def test_the_angle_on_the_canvas_is_25_32_degrees(figure, size):
    """Two variables lie wholly in the plane, so their angle is the arc cosine of r = 0.904."""
    ax = None if size is None else pyplot.figure(figsize=size).add_subplot()
    plot = students(columns=["Frequencia", "Estudo_horas"]).plot
    ax = plot.biplot(scaling=2, ax=ax) if figure == "biplot" else plot.circle(ax=ax)
    assert degrees_between(*arrow_tips(ax)) == pytest.approx(25.32, abs=0.005)


@pytest.mark.parametrize("scaling", [1, 2])
def test_a_biplot_has_the_coordinates_of_its_scaling_and_one_stated_stretch(scaling):
    scores, loadings, eigenvalues = by_svd(EVENTS)
    carried = np.sqrt(eigenvalues[[2, 0]]) ** (scaling - 1)
    ax = decathlon().plot.biplot(("PC3", 1), scaling=scaling)
    assert_close(dots(ax), scores[:, [2, 0]] / carried)

    tips = arrow_tips(ax)
    across, up = np.diag(ax.transData.transform(np.eye(2)) - ax.transData.transform((0, 0)))
    assert across == pytest.approx(up)
    stretch = float(caption(ax).split("drawn at ")[1].split()[0])
    np.testing.assert_allclose(tips, up * stretch * loadings[:, [2, 0]] * carried, atol=3)
    radii = [np.hypot(*circle.get_data()) for circle in marked(ax, "circle")]
    assert radii == [pytest.approx(stretch * np.sqrt(2 / 10))] * (scaling == 1)
    assert ax.get_xlabel() == f"PC3 ({eigenvalues[2] / 10:.1%})"
    assert ax.get_ylabel() == "PC1 (32.7%)"


def test_the_circle_shows_correlations_in_a_covariance_pca():
    result = students(scale=False)
    expected = [[GRADES[name].corr(result.scores[pc]) for pc in ("PC1", "PC2")] for name in GRADES]
    ax = result.plot.circle()
    tips = arrow_tips(ax)
    unit = np.diff(ax.transData.transform([(0, 0), (1, 0)])[:, 0])
    np.testing.assert_allclose(tips, unit * np.array(expected), atol=3)


def test_the_scree_has_bars_percentages_and_reference_curves():
    eigenvalues = by_svd(EVENTS)[2]
    ax = decathlon().plot.scree()
    assert_close([bar.get_height() for bar in ax.containers[0]], eigenvalues)
    assert ax.get_xticklabels()[0].get_text() == "1\n32.7%"
    assert marked(ax, "kaiser")[0].get_ydata()[0] == pytest.approx(1)
    cumulative = marked(ax, "cumulative")[0].get_ydata()
    assert_close(cumulative / cumulative[-1], eigenvalues.cumsum() / 10)
    stick = np.cumsum(1 / np.arange(10, 0, -1))[::-1]
    curves = [line.get_ydata() for line in ax.lines if len(line.get_ydata()) == 10]
    assert any(np.allclose(curve, stick) for curve in curves)
    assert "Parallel analysis" in [text.get_text() for text in ax.get_legend().get_texts()]


def test_the_scree_says_what_it_leaves_out():
    assert "39 more components" in caption(case("gasoline").fit().plot.scree(rules=False))


def test_intervals_are_those_of_the_bootstrap():
    result = decathlon()
    found = result.bootstrap(draws=200, n_components=2)
    [bars] = marked(result.plot.scree(intervals=found), "intervals")
    assert_close(np.array(bars.get_segments())[:, :, 1], found.eigenvalues[["lower", "upper"]])
    ax = result.plot.loadings((2, 3), intervals=found)
    ends = np.array(marked(ax, "intervals")[0].get_segments())[:, :, 0]
    assert_close(ends, found.loadings.xs("PC2", axis=1, level=1)[["lower", "upper"]])
    assert "Not resampled: PC3" in caption(ax)


def test_loadings_as_bars_and_as_a_heat_map():
    loadings, plot = by_svd(EVENTS)[1], decathlon().plot
    assert_close(
        [[bar.get_width() for bar in bars] for bars in plot.loadings().containers], loadings.T[:4]
    )
    assert_close(plot.loadings(kind="heatmap").images[0].get_array(), loadings)


@pytest.mark.parametrize(
    ("names", "positions"),
    [
        ([f"{900 + 2 * step} nm" for step in range(8)], 900 + 2 * np.arange(8)),
        (list(range(2001, 2009)), np.arange(2001, 2009)),
        ([f"{4000 - step / 2} cm-1" for step in range(8)], 4000 - np.arange(8) / 2),
        ([f"V{step}" for step in range(1, 9)], None),
        (["100m", "400m", "110m", "1500m", "200m", "800m", "60m", "5000m"], None),
    ],
)
def test_wavelengths_and_years_get_curves(names, positions):
    ax = eixo.pca(simulated(30, 8).set_axis(names, axis=1)).plot.loadings()
    assert bool(ax.containers) == (positions is None)
    if positions is not None:
        assert_close(ax.lines[-1].get_xdata(), positions)


def test_contributions_weigh_each_component_by_its_eigenvalue():
    _scores, loadings, eigenvalues = by_svd(EVENTS)
    expected = 100 * loadings[:, :2] ** 2 @ eigenvalues[:2] / eigenvalues[:2].sum()
    ax = decathlon().plot.contributions()
    assert_close(
        [bar.get_x() + bar.get_width() for bar in ax.containers[1]], np.sort(expected)[::-1]
    )
    assert [text.get_text() for text in ax.get_yticklabels()] == list(
        EVENTS.columns[np.argsort(-expected)]
    )


def test_pairs_have_pearsons_r_above_the_diagonal():
    page = students().plot.pairs()
    written = [text.get_text() for text in page.axes[0].texts]
    assert written == [f"{r:.2f}" for r in GRADES.corr().to_numpy()[np.triu_indices(3, 1)]]
    assert_close(page.axes[2].lines[0].get_xydata(), GRADES.iloc[:, :2])


def test_many_variables_get_the_correlation_heat_map():
    table = simulated(10, 40)
    assert_close(eixo.pca(table).plot.pairs().axes[0].images[0].get_array(), table.corr())


@pytest.mark.parametrize("unit", [1, 1e-12])
def test_lowess_follows_a_line_past_a_wild_value(unit):
    x = np.linspace(0, 10, 200)
    y = 2 * x + 0.01 * np.cos(40 * x)
    y[50] = 500
    [curve] = smoothing.lowess(unit * x, y[:, None], np.ones(200))
    assert_close(curve[[0, -1], 0], [0, 10 * unit])
    assert_close(curve[:, 1], 2 * curve[:, 0] / unit, 1e-3)


def test_lowess_follows_the_rows_that_weigh_most():
    x, heavy = np.linspace(0, 1, 200), np.arange(200) % 4 == 0
    y = np.where(heavy, x, -x) + 0.001 * np.cos(400 * x)
    [curve] = smoothing.lowess(x, y[:, None], np.where(heavy, 1000.0, 1))
    assert_close(curve[:, 1], curve[:, 0], 0.01)


def test_the_density_curve_is_that_of_scipy():
    x, grid = EVENTS["Discus"].to_numpy(), np.linspace(35, 55, 9)
    bandwidth = 0.9 * min(x.std(ddof=1), stats.iqr(x) / 1.34) * len(x) ** -0.2
    expected = stats.gaussian_kde(x, bandwidth / x.std(ddof=1))(grid)
    assert_close(smoothing.kernel_density(x, grid, np.ones(len(x))), expected)


@pytest.mark.parametrize("of_mean", [False, True])
def test_an_ellipse_lies_at_one_mahalanobis_distance(of_mean):
    points, n = simulated(20, 2).to_numpy(), 20
    offsets = outlines.ellipse(points, np.full(n, 3.0), of_mean) - points.mean(axis=0)
    squared = np.sum(offsets @ np.linalg.inv(np.cov(points.T)) * offsets, axis=1)
    hotelling = 2 * (n - 1) / (n - 2) * stats.f.ppf(0.95, 2, n - 2)
    np.testing.assert_allclose(
        squared, hotelling / n if of_mean else 2 * stats.f.ppf(0.95, 2, n - 1)
    )


def test_hulls():
    square = np.array([[0, 0], [2, 0], [1, 1], [2, 2], [0, 2.0]])
    assert set(map(tuple, outlines.hull(square))) == {(0, 0), (2, 0), (2, 2), (0, 2)}
    assert set(map(tuple, outlines.hull(square[[0, 2, 3]]))) == {(0, 0), (2, 2)}


def test_group_means_use_the_weights():
    table = simulated(40).assign(kind=["a", "b"] * 20, weight=np.arange(1.0, 41))
    result = eixo.pca(table, weights="weight")
    means = [mean.get_xydata()[0] for mean in marked(result.plot.scores(color="kind"), "mean")]
    scores = result.scores.to_numpy()[:, :2]
    expected = [np.average(scores[i::2], axis=0, weights=table.weight[i::2]) for i in (0, 1)]
    assert_close(means, expected)


def test_the_density_grid_counts_every_row():
    points = simulated(5000, 2).to_numpy()
    view = View.around(points).padded(0.1)
    grid = density(points, view, 0.5)
    expected = np.histogram2d(*points.T, grid.counts.shape[::-1], view.corners.T)[0].T
    assert (grid.counts == expected).all()


def test_supplementary_variables_categories_and_rows():
    reference = case("decathlon_sup")
    result = reference.fit()
    scores, fitted = result.scores.iloc[:, :2], reference.table.loc[result.scores.index]
    ax = result.plot.circle()
    tips = arrow_tips(ax)[-2:]
    unit = np.diff(ax.transData.transform([(0, 0), (1, 0)])[:, 0])
    expected = [scores.corrwith(fitted[name]) for name in ("Rank", "Points")]
    np.testing.assert_allclose(tips, unit * np.array(expected), atol=3)

    ax = result.plot.scores(color=False)
    assert_close(ax.lines[-1].get_xydata(), scores.groupby(fitted["Competition"]).mean())
    extra = reference.table.loc[reference.table.index.isin(reference.setup["supplementary_rows"])]
    assert_close(
        dots(ax, "supplementary"), result.project(extra[reference.setup["active"]]).iloc[:, :2]
    )


@pytest.mark.parametrize("method", ["varimax", "promax"])
def test_rotated_figures(method):
    rotation = decathlon().rotate(method, n_components=3)
    ax = rotation.plot.scores(("RC1", "RC3"))
    assert_close(dots(ax), rotation.scores[["RC1", "RC3"]])
    assert method in caption(ax)
    ax = rotation.plot.circle()
    tips = arrow_tips(ax)
    unit = np.diff(ax.transData.transform([(0, 0), (1, 0)])[:, 0])
    expected = [rotation.scores.iloc[:, :2].corrwith(EVENTS[name]) for name in EVENTS]
    np.testing.assert_allclose(tips, unit * np.array(expected), atol=3)
    bars = rotation.plot.loadings().containers[2]
    assert_close([bar.get_width() for bar in bars], rotation.loadings["RC3"])


def test_the_distance_plot():
    scores, _loadings, eigenvalues = by_svd(EVENTS)
    t2, q = scores[:, :2] ** 2 @ (1 / eigenvalues[:2]), np.sum(scores[:, 2:] ** 2, axis=1)
    ax = decathlon().plot.outliers(n_components=2, level=0.95)
    assert_close(np.sort(dots(ax), axis=0), np.sort(np.column_stack([t2, q]), axis=0))
    limit = 40**2 / 41 * stats.beta.ppf(0.95, 1, 19)
    assert marked(ax, "limit")[0].get_xdata()[0] == pytest.approx(limit)
    ax.figure.draw_without_rendering()
    assert {text.get_text() for text in marked(ax, "row")} >= set(EVENTS.index[t2 > limit])


@pytest.mark.parametrize("missing", ["complete", "impute"])
def test_the_map_of_missing_cells(missing):
    table = case("airquality").table[["Ozone", "Solar.R", "Wind", "Temp"]]
    ax = quiet_pca(table, missing=missing).plot.missing()
    assert (~ax.images[0].get_array().mask == table.iloc[:, :2].isna().T).all(axis=None)
    assert [text.get_text() for text in ax.get_yticklabels()] == ["Ozone (37)", "Solar.R (7)"]
