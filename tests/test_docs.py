"""The examples of the manual run, and its links lead somewhere."""

import doctest
import importlib
import re
from pathlib import Path

import pytest
from matplotlib import pyplot

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SOURCE = ROOT / "src"
WITH_EXAMPLES = [path for path in sorted(SOURCE.rglob("*.py")) if b">>> " in path.read_bytes()]
BLOCK = re.compile(r"```python\n(.*?)```", re.DOTALL)
# Their examples have tests of their own, or stand for the reader's own files.
NOT_RUN = {"tutorial.md", "tutorial-pt.md", "figures.md", "files.md", "report.md"}

pytestmark = pytest.mark.filterwarnings("ignore::eixo.EixoWarning")


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    pyplot.close("all")


def test_the_tutorial_prints_what_it_says():
    outcome = doctest.testfile(str(ROOT / "docs" / "tutorial.md"), False, encoding="utf-8")
    assert (outcome.failed, outcome.attempted > 10) == (0, True)


@pytest.mark.parametrize(
    "page",
    [p for p in PAGES if p.name not in NOT_RUN and BLOCK.search(p.read_text(encoding="utf-8"))],
    ids=lambda page: page.name,
)
def test_examples_run(page):
    names = {}
    for code in BLOCK.findall(page.read_text(encoding="utf-8")):
        exec(code, names)
    assert {"eixo", "PCA"} & set(names)


@pytest.mark.parametrize("path", WITH_EXAMPLES, ids=lambda path: str(path.relative_to(SOURCE)))
def test_the_examples_in_the_docstrings_run(path):
    name = ".".join(path.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__")
    outcome = doctest.testmod(importlib.import_module(name))
    assert (outcome.failed, outcome.attempted > 0) == (0, True)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for file, anchor in re.findall(
        r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")
    ):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), anchor
