"""Models and pickles that a release wrote open whole, and give what they gave then."""

import json
import pickle
import pickletools

import pytest
from numpy.testing import assert_allclose
from sklearn import decomposition
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import eixo
from tests.data.models import write_fixtures as released
from tests.references import DATA

FOLDER = DATA / "models" / "version-1"
EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))
ROWS = released.table()[released.VARIABLES].assign(constant=1.0)

pytestmark = [
    pytest.mark.filterwarnings("ignore::eixo.EixoWarning"),
    pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning"),
]


def assert_as_then(result, name):
    found = released.seen_in(result)
    assert found.keys() == EXPECTED[name].keys()
    for key, values in found.items():
        assert_allclose(values, EXPECTED[name][key], rtol=1e-9, atol=1e-12, err_msg=key)


def unpickled(name, again):
    """`again` passes it through today's pickle too."""
    estimator = pickle.loads((FOLDER / f"{name}.pickle").read_bytes())
    return pickle.loads(pickle.dumps(estimator)) if again else estimator


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.eixo")), ids=lambda path: path.stem)
def test_a_model_opens_and_can_be_saved_again(path, tmp_path):
    model = eixo.load(path)
    assert_as_then(model, path.stem)
    assert_as_then(eixo.load(model.save(tmp_path / "again.eixo")), path.stem)


@pytest.mark.parametrize("again", [False, True])
def test_a_pickled_pipeline_predicts(again):
    pipeline = unpickled("pipeline", again)
    theirs = make_pipeline(StandardScaler(), decomposition.PCA(3, whiten=True), Ridge())
    assert_allclose(pipeline.predict(ROWS), theirs.fit(ROWS, ROWS["a"] * ROWS["b"]).predict(ROWS))
    assert_as_then(pipeline[0].result_, "pipeline")
    assert "'constant' is constant" in pipeline[0].result_.notes[0]


@pytest.mark.parametrize("again", [False, True])
def test_a_pickled_partial_fit_goes_on(again):
    estimator = unpickled("batches", again)
    assert_as_then(estimator.result_, "batches")
    expected = decomposition.PCA(2).fit(ROWS).explained_variance_
    assert_allclose(estimator.partial_fit(ROWS[30:]).explained_variance_, expected)


@pytest.mark.parametrize("method", ["fit", "partial_fit"])
def test_a_new_pickle_names_no_internal_class(method):
    pickled = pickle.dumps(getattr(eixo.PCA(2, scale=True), method)(ROWS))
    texts = {text for _code, text, _place in pickletools.genops(pickled) if isinstance(text, str)}
    assert {text for text in texts if text.startswith("eixo.")} == {"eixo.estimator.pca"}
