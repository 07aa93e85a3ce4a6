import pytest

from eixo.tables.streams import binary, paths, text


@pytest.fixture
def small_chunks(monkeypatch):
    """Streams files of a few kilobytes, in many chunks."""
    monkeypatch.setattr(paths, "STREAMED_BYTES", 1)
    monkeypatch.setattr(paths, "FEWEST_STREAMED_BYTES", 4000)
    monkeypatch.setattr(text, "CHUNK_BYTES", 9000)
    monkeypatch.setattr(text, "HEAD_BYTES", 5000)
    monkeypatch.setattr(text, "TAIL_BYTES", 1000)
    monkeypatch.setattr(binary, "SPAN_CELLS", 1500)
