"""The page in a real browser. `visit` fails a test on any console message or request."""

import csv
import io

import numpy as np
import pytest
from numpy.testing import assert_allclose

import eixo
from tests.report.tables import AWKWARD, awkward, by_numpy, numbers, towns

TOWNS = towns()
EIGENVALUES, AXES, SCORES = by_numpy(TOWNS)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return eixo.pca(TOWNS).report(tmp_path_factory.mktemp("report") / "towns.html", "en")


@pytest.fixture
def page(visit, report):
    return visit(report)


def plot(page, expression):
    return page.evaluate(
        f"() => {{ const plot = document.querySelector('canvas').biplot; return {expression}; }}"
    )


def pixels(page):
    return np.array(plot(page, "[...plot.x.keys()].map((row) => plot.pixelOf(row))"))


def pixels_per_unit(drawn, points):
    """Asserts that `drawn` shows `points` at one scale on both axes, and gives that scale."""
    drawn, points = (drawn - drawn.mean(axis=0)) * [1, -1], points - points.mean(axis=0)
    scale = np.ptp(drawn[:, 0]) / np.ptp(points[:, 0])
    assert_allclose(drawn, scale * points, atol=0.11)
    return scale


def colours_at(page, places):
    """Of the canvas, as RGB."""
    picked = "plot.pen.getImageData(x, y, 1, 1).data.slice(0, 3)"
    return np.array(plot(page, f"{np.floor(places).tolist()}.map(([x, y]) => [...{picked}])"))


def on_screen(page, pixel):
    page.locator("canvas").scroll_into_view_if_needed()
    frame = page.locator("canvas").bounding_box()
    return frame["x"] + pixel[0], frame["y"] + pixel[1]


def table_of(page, title):
    return page.locator(".table", has=page.get_by_role("table", name=title, exact=True))


def downloaded(page, title, separator=","):
    with page.expect_download() as download:
        table_of(page, title).locator(".download").press("Enter")
    text = download.value.path().read_text(encoding="utf-8-sig")
    return list(csv.reader(io.StringIO(text), delimiter=separator))


@pytest.mark.parametrize(
    ("across", "up", "scaling"), [(0, 1, "distance"), (2, 0, "distance"), (1, 3, "correlation")]
)
def test_the_components_and_the_scaling_move_rows_and_arrows(page, across, up, scaling):
    page.get_by_label("Up").first.select_option(str(up))
    page.get_by_label("Across").select_option(str(across))
    page.locator("[name=scaling]").select_option(scaling)
    chosen = [across, up]
    carried = np.sqrt(EIGENVALUES[chosen]) if scaling == "correlation" else 1
    pixels_per_unit(pixels(page), SCORES[:, chosen] / carried)
    tips = np.array(plot(page, "plot.plane.arrows.map(([, tip]) => tip)"))
    stretch = tips[0, 0] / (AXES[:, chosen] * carried)[0, 0]
    assert_allclose(tips, stretch * AXES[:, chosen] * carried, atol=1e-9)
    assert f"drawn at {stretch:g} ×" in page.locator("#explorer .caption").inner_text()


def test_choosing_the_other_axis_swaps_the_two(page):
    page.get_by_label("Across").select_option("1")
    pixels_per_unit(pixels(page), SCORES[:, [1, 0]])


@pytest.mark.parametrize("scaling", ["distance", "correlation"])
def test_the_static_biplots_are_true_on_the_screen(page, scaling):
    figure = page.get_by_role("img", name=f"{scaling.title()} biplot")
    drawn = figure.locator("polyline.rows").evaluate(
        "(dots) => [...dots.points].map((p) => p.matrixTransform(dots.getScreenCTM()))"
        ".map((p) => [p.x, p.y])"
    )
    carried = np.sqrt(EIGENVALUES[:2]) if scaling == "correlation" else 1
    pixels_per_unit(np.array(drawn[:-1]), SCORES[:, :2] / carried)


def test_zoom_keeps_the_axes_equal(page):
    def scale():
        return pixels_per_unit(pixels(page), SCORES[:, :2])

    start = scale()
    page.get_by_role("button", name="Zoom in").click()
    assert scale() == pytest.approx(1.5 * start)
    page.get_by_role("button", name="Zoom out").click()
    assert scale() == pytest.approx(start)
    under = pixels(page)[7]
    page.mouse.move(*on_screen(page, under))
    page.keyboard.down("Control")
    page.mouse.wheel(0, -100)
    page.wait_for_function("() => document.querySelector('canvas').biplot.zoom > 1")
    assert scale() == pytest.approx(1.5 * start)
    assert_allclose(pixels(page)[7], under, atol=1)
    page.get_by_role("button", name="Reset").click()
    assert scale() == pytest.approx(start)


def test_dragging_moves_the_view(page):
    start, (x, y) = pixels(page), on_screen(page, (300, 200))
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 40, y + 25)
    page.mouse.up()
    assert_allclose(pixels(page) - start, np.tile([40, 25], (len(start), 1)), atol=1)


def test_the_keyboard_moves_zooms_and_reads_rows(page):
    start = pixels(page)
    page.get_by_label("Find a row").press("Tab")
    page.keyboard.press("ArrowRight")
    assert_allclose(pixels(page), start - [50, 0])
    page.keyboard.press("+")
    assert np.ptp(pixels(page), axis=0) == pytest.approx(1.5 * np.ptp(start, axis=0))
    for key in "0nnnp":
        page.keyboard.press(key)
    assert_allclose(pixels(page), start)
    assert page.locator(".details h4").inner_text() == TOWNS.index[1]


def test_pointing_gives_a_rows_name_and_values(page):
    row = int(SCORES[:, 0].argmin())
    page.mouse.move(*on_screen(page, pixels(page)[row]))
    assert page.locator(".details h4").inner_text() == TOWNS.index[row]
    names, values = (page.locator(f".details {tag}").all_inner_texts() for tag in ("dt", "dd"))
    shown = dict(zip(names, values, strict=True))
    assert shown["region"] == TOWNS["region"].iloc[row]
    assert [float(shown[name]) for name in "abcde"] == list(TOWNS.iloc[row, :5])


@pytest.mark.parametrize("typed", ["Vitória", "VITORIA"])
def test_a_search_marks_the_rows_found(page, typed):
    ring, vermilion = pixels(page)[1] + [6.5, 0], [0xD5, 0x5E, 0]
    assert np.abs(colours_at(page, [ring]) - vermilion).max() > 40
    page.get_by_label("Find a row").fill(typed)
    assert np.abs(colours_at(page, [ring]) - vermilion).max() < 40
    assert page.locator(".matches button").all_inner_texts() == list(TOWNS.index[:2])
    assert page.locator(".details h4").inner_text() == "Vitória"
    page.keyboard.press("Enter")
    assert page.locator(".details h4").inner_text() == "Vitória da Conquista"
    page.get_by_label("Find a row").fill("Atlantis")
    assert page.get_by_role("status").inner_text() == "No row has that name."


def test_colour_follows_the_category(page):
    page.get_by_label("Arrows").uncheck()
    page.get_by_label("Colour by").select_option(label="region")
    assert page.locator("#explorer .key span").all_inner_texts() == ["north", "south", "west"]
    found = colours_at(page, pixels(page))
    for start, colour in enumerate(["0072b2", "e69f00", "009e73"]):
        assert_allclose(np.median(found[start::3], axis=0), list(bytes.fromhex(colour)), atol=3)


def test_the_arrows_can_be_hidden(page):
    before = plot(page, "plot.canvas.toDataURL()")
    page.get_by_label("Arrows").press("Space")
    assert plot(page, "plot.canvas.toDataURL()") != before


def test_a_table_sorts_by_number_and_downloads(page):
    table, order = table_of(page, "Loadings (eigenvectors)"), AXES[:, 1].argsort()
    for expected in (order, order[::-1]):
        table.get_by_role("button", name="PC2").press("Enter")
        assert table.locator("tbody th").all_inner_texts() == list(TOWNS.columns[expected])
    header, *lines = downloaded(page, "Loadings (eigenvectors)")
    assert header[:4] == ["", "PC1", "PC1 Interval", "PC2"]
    assert_allclose([float(line[3]) for line in lines], AXES[expected, 1], atol=5e-4)


def test_portuguese_tables_sort_and_download_with_decimal_commas(visit, tmp_path):
    table = TOWNS.iloc[:, :5] + [-2000, 30, 1500, 0, 999]
    page = visit(eixo.pca(table).report(tmp_path / "r.html", "pt-BR"))
    assert page.locator("html").get_attribute("lang") == "pt-BR"
    variables = page.locator("#data table")
    variables.locator("thead button").nth(1).click()
    _header, *lines = downloaded(page, variables.get_attribute("aria-label"), ";")
    means = table.mean().sort_values()
    assert [line[0] for line in lines] == list(means.index)
    assert_allclose([float(line[1].replace(",", ".")) for line in lines], means, atol=0.005)


def test_labels_stay_text(visit, tmp_path):
    page = visit(eixo.pca(awkward(), supplementary="<i>kind").report(tmp_path / "r.html"))
    assert page.locator("#data tbody th").all_inner_texts() == AWKWARD
    assert set(AWKWARD) <= set(page.locator("#biplots text").all_text_contents())
    for label in AWKWARD:
        page.get_by_label("Find a row").fill(label)
        assert page.locator(".details h4").inner_text() == label
    assert page.locator("#explorer .key span").all_inner_texts() == sorted(AWKWARD[:2])
    assert page.locator("i, r").count() == 0
    assert not any(text.startswith("x") for text in page.locator("b").all_text_contents())
    lines = downloaded(page, "Variables")[1:]
    assert [line[0] for line in lines] == [name.replace("=1", "'=1") for name in AWKWARD]
    assert_allclose([float(line[1]) for line in lines], awkward()[AWKWARD].mean(), atol=0.005)


def test_text_tables_and_figures_need_no_script(visit, report):
    page = visit(report, java_script_enabled=False)
    shown = table_of(page, "Variance explained").locator("td:nth-child(2)").all_inner_texts()
    assert_allclose(list(map(float, shown)), EIGENVALUES, atol=1e-6)
    assert page.get_by_role("img", name="Distance biplot").is_visible()
    assert "needs JavaScript" in page.locator("#explore").inner_text()
    assert page.locator("button:visible, select:visible").count() == 0


def test_it_fits_a_phone_and_a_tap_picks_a_row(visit, report):
    page = visit(report, viewport={"width": 360, "height": 740}, has_touch=True)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    pixels_per_unit(pixels(page), SCORES[:, :2])
    row = int(SCORES[:, 0].argmax())
    page.touchscreen.tap(*on_screen(page, pixels(page)[row]))
    assert page.locator(".details h4").inner_text() == TOWNS.index[row]


def test_it_prints_without_controls_and_with_nothing_cut_off(visit, report):
    page = visit(report, viewport={"width": 672, "height": 1000})  # A4, within its margins
    page.emulate_media(media="print")
    assert page.locator("nav:visible, canvas:visible, .download:visible").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 672
    assert page.pdf().startswith(b"%PDF")


def test_a_long_table_shows_a_sample_and_every_flagged_row(visit, tmp_path):
    table = numbers(60_000, 3)
    table[[11, 59_998]] += [40, -40, 40]
    result = eixo.pca(table)
    page = visit(result.report(tmp_path / "r.html"))
    assert "a random sample of 20,000 of the 60,000 rows" in page.locator("#explore").inner_text()
    names = plot(page, "plot.data.names")
    flagged = result.outliers().rows.query("flagged").index
    assert {11, 59_998, *flagged} <= set(map(int, names))
    assert len(names) <= 20_000 + len(flagged)
    page.get_by_label("Find a row").fill("59998")
    shown = page.locator(".details dl:last-of-type dd").all_inner_texts()
    assert_allclose(list(map(float, shown)), table[59_998], rtol=1e-6)
    assert plot(page, f"plot.visible.includes({names.index('59998')})")
