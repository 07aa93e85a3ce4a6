"""Codes that look like numbers keep their spelling, and stay out of the analysis."""

import io

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import eixo
from eixo.cli.main import main
from eixo.tables.files import text
from eixo.tables.streams import paths
from tests.files.test_researchers_files import SHUFFLED, X, assert_is_of, lines
from tests.oracles import by_svd
from tests.references import quiet_pca

SUBPLOTS = [f"{plot}.{part}" for plot in (1, 2) for part in range(1, 16)]
CODES = {
    "padded": [f"{code:04d}" for code in SHUFFLED],
    "subplots": SUBPLOTS,
    "shuffled subplots": [SUBPLOTS[at] for at in SHUFFLED.argsort()],
    "few subplots each": [f"{plot}.{part}" for plot in range(1, 11) for part in (1, 2, 3)],
    "long": [str(10**18 + code) for code in SHUFFLED.tolist()],
    "wells": [f"{plate}E{well}" for plate in (1, 2, 3) for well in range(1, 11)],
}
every_kind = pytest.mark.parametrize("codes", CODES.values(), ids=CODES)


@pytest.fixture(params=["row by row", "in bulk", "streamed"], autouse=True)
def route(request, monkeypatch):
    if request.param == "in bulk":
        monkeypatch.setattr(text, "BULK_BYTES", 0)
    if request.param == "streamed":
        monkeypatch.setattr(paths, "STREAMED_BYTES", 0)


def with_last(name, cells):
    return f"a,b,c,d,{name}\n" + lines(np.column_stack([X.astype(str), cells]), None)


@every_kind
@pytest.mark.parametrize("name", ["id", "Plot", ""])
def test_codes_label_the_rows_as_written(saved, codes, name):
    result = quiet_pca(saved(f"{name},a,b,c,d\n" + lines(X, codes)))
    assert_is_of(result, X)
    assert result.scores.index.tolist() == codes


@every_kind
def test_any_column_chosen_as_labels_keeps_its_spelling(saved, codes, tmp_path):
    path = saved(with_last("Ring", codes))
    result = eixo.pca(path, labels="ring")
    assert result.scores.index.tolist() == result.project(path).index.tolist() == codes

    model, run = str(tmp_path / "model.eixo"), CliRunner().invoke
    run(main, ["analyze", str(path), "--labels", "Ring", "--save", model])
    printed = run(main, ["project", model, str(path)]).stdout
    assert pd.read_csv(io.StringIO(printed), dtype=str)["Ring"].tolist() == codes


def test_a_first_column_of_padded_tags_needs_no_known_name(saved):
    result = eixo.pca(saved("tag,a,b,c,d\n" + lines(X, CODES["padded"])))
    assert_is_of(result, X)
    assert result.scores.index.tolist() == CODES["padded"]


@pytest.mark.parametrize("name", ["ID", "Sample"])
def test_decimals_under_the_name_of_a_code_are_still_measurements(saved, name):
    sizes = SHUFFLED / 7
    result = eixo.pca(saved(with_last(name, [f"{size:.2f}" for size in sizes])))
    assert_is_of(result, np.column_stack([X, sizes.round(2)]))


def test_padded_months_can_be_analysed(saved):
    months = SHUFFLED % 12 + 1
    path = saved(with_last("month", [f"{month:02d}" for month in months]))
    assert_is_of(eixo.pca(path, columns=[*"abcd", "month"]), np.column_stack([X, months]))


def test_whole_numbers_label_the_rows_as_whole_numbers(saved):
    index = quiet_pca(saved("id,a,b,c,d\n" + lines(X, SHUFFLED))).scores.index
    assert (index.dtype.kind, index.tolist()) == ("i", SHUFFLED.tolist())


def test_codes_may_be_padded_in_one_part_only(saved, tmp_path):
    saved("id,a,b,c,d\n" + lines(X[:9], [f"{code:02d}" for code in range(1, 10)]), "1.csv")
    saved("id,a,b,c,d\n" + lines(X[9:], range(10, 31)), "2.csv")
    assert_is_of(quiet_pca(tmp_path), X)


@pytest.mark.parametrize("name", ["id", "month", "grams"])
def test_padded_digits_are_a_variable_to_whoever_names_them(saved, name):
    path = saved(f"{name},a,b,c,d\n" + lines(X, CODES["padded"]))
    result, numbers = eixo.pca(path, columns=[name, *"abcd"]), np.column_stack([SHUFFLED, X])
    assert_is_of(result, numbers)
    np.testing.assert_allclose(result.project(path), by_svd(numbers)[2], atol=1e-9)
