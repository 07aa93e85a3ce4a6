"""The Portuguese tutorial runs as written, and prints what it shows."""

import re
import shlex
from pathlib import Path

import pytest
from matplotlib import pyplot

import eixo

TUTORIAL = (Path(__file__).parents[2] / "docs" / "tutorial-pt.md").read_text(encoding="utf-8")
BLOCK = re.compile(r"```python\n(.*?)```(?:\s*```text\n(.*?)```)?", re.DOTALL)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    eixo.set_language(None)
    pyplot.close("all")


def report():
    return Path("relatorio.html").read_text(encoding="utf-8")


def test_each_block_prints_what_follows_it(capsys):
    names = {}
    for code, shown in BLOCK.findall(TUTORIAL):
        exec(code, names)
        assert capsys.readouterr().out.split() == shown.split()
    assert Path("biplots.png").read_bytes().startswith(b"\x89PNG")
    assert "Biplot de distância" in report()


def test_the_command_writes_a_report_in_portuguese(eixo_command):
    [command] = re.findall(r"```sh\neixo (.*--example.*)\n```", TUTORIAL)
    eixo_command(*shlex.split(command))
    assert 'lang="pt-BR"' in report()
    assert "componente, que explica 93,8% da variância" in report()
