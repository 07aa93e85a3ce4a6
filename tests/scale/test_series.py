"""A streamed series drifts as slowly as the whole of it does, and not as its first rows."""

import numpy as np
import pandas as pd
import pytest

import eixo

DAYS = pd.Index(pd.date_range("2000-01-01", periods=3000), name="day")


@pytest.mark.parametrize("seed", range(4))
def test_unrelated_random_walks_show_no_structure(seed, small_chunks, tmp_path):
    walks = np.random.default_rng(seed).normal(size=(3000, 8)).cumsum(axis=0)
    pd.DataFrame(walks, DAYS).add_prefix("x").round(2).to_csv(tmp_path / "walks.csv")
    assert eixo.pca(tmp_path / "walks.csv").retention().recommended == 0


def test_a_shared_cycle_is_still_found(small_chunks, tmp_path):
    cycle = np.sin(np.arange(3000) / 10)[:, None]
    values = cycle + np.random.default_rng(0).normal(size=(3000, 8)) / 3
    pd.DataFrame(values, DAYS).add_prefix("x").round(2).to_csv(tmp_path / "cycle.csv")
    assert eixo.pca(tmp_path / "cycle.csv").retention().recommended == 1
