"""Labels, views, colours and users' text."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib import pyplot
from matplotlib.transforms import Bbox

import eixo
from eixo.plots.mpl.labels import Labeller
from eixo.plots.placement import Scene, place
from tests.plots.canvas import (
    arrow_tips,
    assert_apart,
    assert_nothing_cut_off,
    caption,
    decathlon,
    dots,
    labels,
    marked,
    render,
    simulated,
    students,
)
from tests.references import case, quiet_pca, shared

TABLES = ["notas_cor", "decathlon_sup", "usarrests", "varechem", "gasoline", "indicadores_cor"]


@pytest.mark.parametrize("name", TABLES)
def test_no_two_labels_overlap(name):
    plot = case(name).fit().plot
    for ax in (plot.biplot(), plot.biplot(scaling=2), plot.circle()):
        assert_apart(ax)
        assert_nothing_cut_off(ax)


@pytest.mark.parametrize(("format", "dpi"), [("png", 50), ("png", 300), ("svg", 72), ("pdf", 72)])
def test_labels_stay_apart_in_any_file(format, dpi):
    assert_apart(decathlon().plot.biplot(), format, dpi=dpi)


def test_labels_follow_a_resize_a_zoom_and_a_turn():
    ax = decathlon().plot.biplot()
    render(ax)
    ax.figure.set_size_inches(4, 4)
    assert_apart(ax)
    ax.set(xlim=(-1, 1), ylim=(-1, 1))
    assert_apart(ax)
    box = decathlon().plot.scores_3d()
    box.view_init(40, 20)
    assert_apart(box)


@pytest.mark.parametrize("name", TABLES)
def test_a_label_is_nearest_its_own_point_or_has_a_leader_to_it(name):
    ax = case(name).fit().plot.biplot(scaling=2)
    ax.figure.draw_without_rendering()
    [labeller] = ax.findobj(Labeller)
    anchors = ax.transData.transform(labeller.anchors)
    led = [ax.transAxes.transform(line[0]) for line in labeller.leaders.get_segments()]
    nearest = []
    for own, text in enumerate(labeller.texts):
        if text.get_visible():
            box = text.get_window_extent()
            distances = np.hypot(*(anchors - anchors.clip(box.p0, box.p1)).T)
            nearest.append(distances[own] <= distances.min() + 1)
            close = nearest[-1] and distances[own] < 9 / 72 * ax.figure.dpi
            assert close or any(np.allclose(start, anchors[own]) for start in led)
    assert np.mean(nearest) >= 0.95


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.integers(1, 40), st.sampled_from([0, 5, 100]))
def test_placement_never_overlaps(seed, count, spread):
    random = np.random.default_rng(seed)
    anchors = 100 + random.uniform(-spread, spread, (count, 2))
    sizes = np.column_stack([random.uniform(5, 120, count), np.full(count, 9)])
    nothing = np.empty((0, 4))
    scene = Scene(
        np.array([200.0, 200]),
        anchors,
        sizes,
        0 * anchors,
        random.random(count) < 0.5,
        anchors,
        nothing,
        nothing,
    )
    boxes = [Bbox(box.reshape(2, 2)) for box in place(scene).boxes if not np.isnan(box[0])]
    assert boxes
    assert not any(first.fully_overlaps(second) for first, second in combinations(boxes, 2))


def test_names_that_find_no_room_are_counted():
    ax = decathlon().plot.scores(ax=pyplot.figure(figsize=(2.2, 2)).add_subplot())
    assert_apart(ax)
    assert marked(ax, "shortfall")[0].get_text() == f"No room for {41 - len(labels(ax))} names"


def test_of_many_rows_the_farthest_are_named():
    result = eixo.pca(simulated(2000))
    far = (result.scores.iloc[:, :2] ** 2 / result.eigenvalues.iloc[:2]).sum(axis=1).nlargest(3)

    def named(**options):
        render(ax := result.plot.scores(**options), dpi=40)
        return [int(text.get_text()) for text in labels(ax)]

    assert named()[0] == far.index[0]
    assert len(named()) <= 10
    assert named(labels=3) == list(far.index)
    assert named(labels=[7, 11]) == [7, 11]
    assert named(labels=False) == []


def test_of_many_variables_the_best_represented_are_drawn():
    result = case("gasoline").fit()
    best = result.variables.cos2.iloc[:, :2].sum(axis=1).nlargest(5).index
    render(ax := result.plot.circle())
    assert best[0] in [text.get_text() for text in labels(ax)]
    assert f"Of 401 variables, {len(marked(ax, 'arrow'))} are drawn" in caption(ax)
    render(ax := result.plot.circle(variables=5))
    assert {text.get_text() for text in labels(ax)} == set(best)


@pytest.mark.parametrize("n_rows", [30, 3000, 30_000])
def test_one_far_row_does_not_squeeze_the_cloud(n_rows):
    table = simulated(n_rows)
    table.iloc[3] = 80
    result = eixo.pca(table, scale=False)
    others = result.scores.drop(3).iloc[:, :2]
    ax = result.plot.scores()
    assert np.ptp(ax.get_xlim()) < 2.5 * np.ptp(others, axis=0).max()
    assert len(dots(ax, "outside")) >= 1
    assert f"{len(dots(ax, 'outside'))} row" in caption(ax)
    assert len(dots(result.plot.scores(trim=False), "outside")) == 0


def test_all_27_states_stay_visible():
    ax = eixo.pca(shared("files", "dados_indicadores.rds")).plot.scores(color="uf")
    assert_apart(ax)
    assert len(marked(ax, "mean")) == len(marked(ax, "group")) == 27


def test_every_group_has_a_look_of_its_own_and_small_ones_lie_on_top():
    groups = np.repeat([f"g{group:02}" for group in range(27)], np.arange(1, 28))
    ax = eixo.pca(simulated(len(groups))).plot.scores(color=groups)
    looks = {(mark.get_color(), mark.get_marker()) for mark in ax.get_legend().legend_handles}
    assert len(looks) == 27
    assert [len(layer.get_offsets()) for layer in marked(ax, "rows")] == list(range(27, 0, -1))


def test_too_many_groups_and_missing_colours_are_grey():
    result = eixo.pca(simulated(200))
    for color, rest in [
        ([f"g{row % 100}" for row in range(200)], "Smaller groups (37)"),
        (["a", None] * 100, "No value"),
    ]:
        ax = result.plot.scores(color=color)
        assert ax.get_legend().get_texts()[-1].get_text() == rest
        assert len(dots(ax)) == 200


@pytest.mark.parametrize("n_rows", [15_000, 200_000])
def test_a_pdf_stays_small(n_rows):
    plot = eixo.pca(simulated(n_rows)).plot
    assert len(render(plot.biplot(), "pdf")) < 400_000
    assert len(render(plot.pairs(), "pdf")) < 400_000


def test_users_text_is_drawn_as_typed():
    names = ["Renda (R$) / PIB (R$)", "_x", r"$\oops$", "a^b <i>"]
    table = simulated(12, 4).set_axis(names, axis=1).set_axis(names * 3)
    table[r"$\key$"] = names * 3
    plot = eixo.pca(table, labels=names * 3).plot
    colour = {"color": r"$\key$"}
    figures = [
        plot.biplot(**colour),
        plot.scores_3d(**colour),
        plot.loadings(),
        plot.contributions(),
    ]
    with pyplot.rc_context({"svg.fonttype": "none"}):
        for drawn in [*figures, plot.correlations(), plot.pairs(), plot.scores(color=names[2])]:
            svg = render(drawn, "svg").decode()
            assert ">_x<" in svg
            assert r">$\oops$<" in svg
    assert set(names) == {text.get_text() for text in figures[0].get_legend().get_texts()}


def test_rows_with_gaps_are_hollow_or_left_out_and_counted():
    table = simulated(20).set_axis(["", "twin", "twin", *map(str, range(17))])
    table.iloc[4], table.iloc[5, 0] = np.nan, np.nan
    ax = quiet_pca(table).plot.biplot()
    assert_apart(ax)
    assert [len(layer.get_offsets()) for layer in marked(ax, "rows")] == [18, 1]
    assert "1 row has no scores" in caption(ax)
    assert "1 row with missing cells has estimated scores" in caption(ax)
    assert [text.get_text() for text in marked(ax, "row")].count("twin") == 2


def test_nothing_is_cut_off():
    plot = decathlon().plot
    titled = students().plot.biplot()
    titled.set_title("A title added afterwards")
    for drawn in (
        titled,
        plot.scree(),
        plot.scores(color="Points"),
        plot.scores_3d(color="Competition"),
        plot.biplots(color="Competition"),
        plot.biplots(color="Points"),
        plot.loadings(kind="heatmap"),
        plot.contributions(of="rows"),
        plot.outliers(),
        plot.pairs(["100m", "Discus"]),
    ):
        assert_nothing_cut_off(drawn)


def test_an_ordination_of_species_has_no_stubs_for_arrows():
    species, soil = case("varespec_hellinger").table, case("varechem").table
    result = eixo.pca(
        species.join(soil), supplementary=soil.columns, transform="hellinger", scale=False
    )
    lengths = np.hypot(*arrow_tips(result.plot.biplot(scaling=2)).T)
    assert lengths.min() > 0.1 * lengths.max()
