"""`eixo.read`, and the reading options of the command line."""

import subprocess
import sys

import click
import numpy as np
import pandas as pd
import polars as pl
import pytest
from click.testing import CliRunner

import eixo
from eixo.cli.arguments import reading_options
from eixo.tables.options import ReadKeywords, ReadOptions

HARVESTS = "Harvests\nyear;crop;a;b\n2019;rice;1,5;4\n2020;NA;3;1\n2021;corn;2;2,5\n2022;rice;7;3\n"


def test_read_gives_a_labelled_frame(saved):
    frame = eixo.read(saved(HARVESTS))
    expected = {"crop": ["rice", "NA", "corn", "rice"], "a": [1.5, 3, 2, 7], "b": [4, 1, 2.5, 3]}
    index = pd.Index([2019, 2020, 2021, 2022], name="year")
    pd.testing.assert_frame_equal(frame, pd.DataFrame(expected, index=index))
    assert any("Harvests" in note for note in frame.attrs["notes"])


def test_the_frame_and_the_path_give_one_analysis(saved):
    path = saved(HARVESTS)
    from_frame = eixo.pca(eixo.read(path))
    r = abs(np.corrcoef([1.5, 3, 2, 7], [4, 1, 2.5, 3])[0, 1])
    np.testing.assert_allclose(from_frame.eigenvalues, [1 + r, 1 - r])
    pd.testing.assert_frame_equal(from_frame.scores, eixo.pca(path).scores)


def test_read_stops_at_a_stray_cell_and_each_way_on_works(saved):
    path = saved(HARVESTS.replace("2,5", "<0,1"))
    with pytest.raises(eixo.EixoError, match=r"'<0,1'.*na=.*exclude=.*text="):
        eixo.read(path)
    assert eixo.read(path, na="<0,1")["b"].isna().sum() == 1
    assert list(eixo.read(path, exclude="b")) == ["crop", "a"]
    assert eixo.read(path, text="b").loc[2021, "b"] == "<0,1"


def test_an_unknown_option(saved):
    with pytest.raises(eixo.EixoError, match="no option 'sep'"):
        eixo.read(saved(HARVESTS), sep=";")


def test_read_needs_no_pyarrow(tmp_path):
    table = {"s": ["a", None], "x": [1, None], "flag": [True, None], "day": [0, None]}
    frame = pl.DataFrame(table, schema_overrides={"day": pl.Date})
    frame.with_columns(kind=pl.col("s").cast(pl.Categorical)).write_parquet(tmp_path / "a.parquet")
    script = (
        "import sys; sys.modules['pyarrow'] = None; import eixo\n"
        "print(*(dtype.kind for dtype in eixo.read(sys.argv[1]).dtypes))"
    )
    command = [sys.executable, "-c", script, tmp_path / "a.parquet"]
    kinds = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert kinds == ["O", "f", "b", "M", "O"]


def test_the_flags_are_the_options():
    received = {}
    command = click.command()(reading_options(lambda **options: received.update(options)))
    CliRunner().invoke(command, [])
    assert received == {name: getattr(ReadOptions(), name) for name in ReadKeywords.__annotations__}
    CliRunner().invoke(command, ["--header", "3-5", "--na", "x", "--na", "-9", "--no-matrix"])
    options = ReadOptions(**received)
    assert (options.header_lines, options.texts("na"), options.matrix) == (
        range(3, 6),
        ["x", "-9"],
        False,
    )
