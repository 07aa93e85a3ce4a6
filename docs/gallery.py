"""Make the pictures of figures.md by running its own code: `python docs/gallery.py`.

Each picture comes from the Python block before it. The blocks share their names.
"""

import io
import re
import warnings
from contextlib import chdir
from pathlib import Path

from matplotlib import pyplot
from PIL import Image

import eixo

DOCS = Path(__file__).resolve().parent
BLOCK = re.compile(r"```python\n(.*?)```\s*(?:!\[[^]]*\]\((.*?)\))?", re.DOTALL)
DPI = 120


def make_gallery(folder=DOCS):
    page = (DOCS / "figures.md").read_text(encoding="utf-8")
    names = {}
    with chdir(DOCS.parent), warnings.catch_warnings(action="ignore", category=eixo.EixoWarning):
        for code, picture in BLOCK.findall(page.partition("## Gallery")[2].partition("\n## ")[0]):
            exec(code, names)
            if picture:
                save_small(pyplot.gcf(), folder / picture)
            pyplot.close("all")


def save_small(figure, path):
    """A palette of 256 colours takes a third of the bytes."""
    figure.savefig(file := io.BytesIO(), dpi=DPI)
    path.parent.mkdir(exist_ok=True)
    picture = Image.open(file).convert("RGB")
    picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=2).save(path, optimize=True)


if __name__ == "__main__":
    make_gallery()
