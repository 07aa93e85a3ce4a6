import pytest

from eixo.tables.files import text
from tests.files.helpers import read


@pytest.fixture
def saved(tmp_path):
    def save(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture(params=["row by row", "in bulk"])
def read_text(request, saved, monkeypatch):
    """Read text by the route for small files, and again by the route for large ones."""
    if request.param == "in bulk":
        monkeypatch.setattr(text, "BULK_BYTES", 0)
    return lambda content, **options: read(saved(content), **options)
