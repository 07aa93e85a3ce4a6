"""Outputs never harm an input, an older output or another run, and a failure is one message."""

import io
import os
import stat
import subprocess
import sys
import threading
from pathlib import Path

import pandas as pd
import polars as pl
import pytest

import eixo
from eixo import outputs, staging
from tests.oracles import correlated

on_posix = pytest.mark.skipif(
    os.name != "posix", reason="needs POSIX permissions, pipes or signals"
)


def table(seed=0):
    return pd.DataFrame(correlated(40, 3, seed), columns=list("abc"))


@pytest.fixture(autouse=True)
def _a_table_and_its_model(tmp_path, monkeypatch):
    folder = tmp_path / "study [1]"  # a name that must not be read as a pattern
    folder.mkdir()
    monkeypatch.chdir(folder)
    table().to_csv("t.csv", index=False)
    eixo.pca("t.csv", 2).save("m.eixo")


def start(command, first="", **streams):
    """The command as a process of its own, after the Python statements in `first`."""
    program = f"{first}\nfrom eixo.cli.main import run; run()"
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, **streams}
    return subprocess.Popen([sys.executable, "-c", program, *command.split()], text=True, **streams)


def one_message(process):
    try:
        [message] = process.communicate(timeout=120)[1].strip().splitlines()
    finally:
        process.kill()
    assert process.returncode == 1
    return message


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("t.csv", "analyze - --scores t.csv"),
        ("t.txt", "analyze - --report t.txt"),
        ("t.txt", "analyze - --save t.txt"),
        ("scores.csv", "analyze - --out . --figures none"),
        ("t.csv", "project m.eixo - --out t.csv"),
    ],
)
def test_standard_input_is_not_overwritten(name, command):
    path = Path("t.csv").replace(name)
    before = path.read_bytes()
    with path.open() as file:
        assert "is the input" in one_message(start(command, stdin=file))
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("name", "command"),
    [("t.csv", "analyze t.csv"), ("t.csv", "project m.eixo -"), ("m.eixo", "project m.eixo -")],
)
def test_nothing_is_printed_to_the_end_of_an_input(name, command):
    before = Path(name).read_bytes()
    with Path("t.csv").open() as read, Path(name).open("a") as appended:
        assert "added to the input" in one_message(start(command, stdin=read, stdout=appended))
    assert Path(name).read_bytes() == before


@on_posix
def test_a_replaced_output_keeps_its_permissions(eixo_command):
    command = "analyze t.csv --report r.html --scores s.csv --out out --figures none"
    eixo_command(*command.split())
    assert Path("s.csv").stat().st_mode == Path("t.csv").stat().st_mode
    modes = {"r.html": 0o600, "s.csv": 0o640, "out/scores.csv": 0o600, "out/report.html": 0o664}
    for name, mode in modes.items():
        Path(name).chmod(mode)
        os.utime(name, (0, 0))
    eixo_command(*command.split())
    assert {name: stat.S_IMODE(Path(name).stat().st_mode) for name in modes} == modes
    assert all(Path(name).stat().st_mtime > 0 for name in modes)


@on_posix
def test_the_scratch_folder_is_private_except_on_windows(monkeypatch):
    with staging.scratch_folder(Path()) as folder:
        assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    monkeypatch.setattr(sys, "platform", "win32")
    with staging.scratch_folder(Path()) as folder:
        assert folder.stat().st_mode == Path().stat().st_mode


@pytest.fixture
def _parts():
    Path("parts").mkdir()
    for seed in range(2):
        table(seed).to_csv(f"parts/{seed}.csv", index=False)


@pytest.mark.usefixtures("_parts")
@pytest.mark.parametrize(
    ("source", "output"),
    [
        ("parts", "parts/s.csv"),
        ("parts", "parts/deeper/s.parquet"),
        ("parts/*.csv", "parts/s.csv"),
        ("parts/**", "parts/deeper/s.parquet"),
    ],
)
@pytest.mark.parametrize("writer", ["analyze", "project", "python"])
def test_a_rerun_does_not_read_its_own_output(eixo_command, source, output, writer):
    write = {
        "analyze": lambda: eixo_command("analyze", source, "--scores", output),
        "project": lambda: eixo_command("project", "m.eixo", source, "--out", output),
        "python": lambda: eixo.pca(source).save_scores(output),
    }[writer]
    before = eixo.read(source)
    write()
    write()
    pd.testing.assert_frame_equal(eixo.read(source), before)
    assert len(eixo.read(output)) == 80


@pytest.mark.usefixtures("_parts")
def test_only_outputs_among_the_parts_are_marked_and_only_while_they_last(eixo_command):
    eixo_command("analyze", "parts/[01].csv", "--scores", "parts/s.csv")
    assert sorted(path.name for path in Path("parts").iterdir()) == ["0.csv", "1.csv", "s.csv"]
    Path("parts/s.csv").unlink()

    eixo_command("analyze", "parts", "--scores", "parts/s.csv")
    eixo_command("analyze", "parts", "--out", "parts", "--figures", "none")
    eixo_command("analyze", "t.csv", "--scores", "parts/s.csv")
    assert eixo.pca("parts").n_rows == 80
    table(2).to_csv("parts/s.csv", index=False)
    assert eixo.pca("parts").n_rows == 120


def test_a_killed_runs_folder_is_removed_and_a_living_ones_is_kept():
    program = (
        "from eixo.outputs import write_file\n"
        "write_file('slow.csv', lambda path: (path.write_text('half'), print(flush=True), input()))"
    )
    Path(".eixo-settings").mkdir()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program], **pipes) as other:
        other.stdout.readline()
        outputs.write_file("one.csv", Path.touch)
        assert len(list(Path().glob(".eixo-*/slow.csv"))) == 1
        other.kill()
    outputs.write_file("two.csv", Path.touch)
    assert list(Path().glob(".eixo-*")) == [Path(".eixo-settings")]


@on_posix
def test_a_named_pipe_is_written_to_and_not_replaced(eixo_command):
    os.mkfifo("pipe")
    received = []
    reader = threading.Thread(target=lambda: received.append(pd.read_csv("pipe")), daemon=True)
    reader.start()
    eixo_command("analyze", "t.csv", "--scores", "pipe")
    assert Path("pipe").is_fifo()
    reader.join()
    assert len(received[0]) == 40


def no_room(size):
    return f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({size}, {size}))"


@on_posix
@pytest.mark.parametrize(
    "output",
    ["--scores s.csv", "--scores s.parquet", "--report r.html", "--save n.eixo", "--out ."],
)
def test_a_file_that_does_not_fit_gets_one_message(output):
    before = set(Path().iterdir())
    assert "Cannot write" in one_message(start(f"analyze t.csv {output}", no_room(500)))
    assert set(Path().iterdir()) == before


@on_posix
def test_a_parquet_file_whose_chunks_fit_but_not_the_whole():
    rows = pd.DataFrame(correlated(20_000, 3), columns=list("abc"))
    Path("parts").mkdir()
    for place in range(8):
        rows[place::8].to_parquet(f"parts/{place}.parquet", index=False)
    first = f"from eixo.tables.streams import paths; paths.STREAMED_BYTES = 1; {no_room(200_000)}"
    message = one_message(start("analyze parts --scores s.parquet", first))
    assert message.endswith("Cannot write 's.parquet': File too large.")


@on_posix
@pytest.mark.parametrize(
    "command", ["analyze t.csv", "analyze t.csv --json", "project m.eixo t.csv", "--help"]
)
def test_output_that_cannot_be_printed(command, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    with Path("printed.txt").open("w") as full:
        assert "Cannot print" in one_message(start(command, no_room(0), stdout=full))

    reading_end, writing_end = os.pipe()
    os.close(reading_end)
    process = start(command, stdout=writing_end)
    os.close(writing_end)
    assert (process.communicate()[1], process.returncode) == ("", 1)


@on_posix
def test_streams_that_the_shell_closed():
    process = start("project m.eixo -", preexec_fn=lambda: (os.close(0), os.close(1)))
    assert "is empty" in one_message(process)


@on_posix
def test_ctrl_c_on_a_local_cluster():
    """A worker presses it, so that it comes while the cluster is at work."""
    first = (
        "import os, signal, threading; from eixo.tables.streams import cluster\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "cluster._of_part = lambda *_: (os.killpg(0, signal.SIGINT), threading.Event().wait(5))"
    )
    pd.concat([table()] * 5).to_parquet("t.parquet", index=False)
    process = start("analyze t.parquet --workers 2", first, start_new_session=True)
    assert one_message(process) == "Aborted!"


@pytest.mark.parametrize("kind", ["parquet", "ipc"])
def test_a_file_on_which_polars_panics_gets_one_message(kind):
    whole = io.BytesIO()
    getattr(pl.DataFrame(table()).with_columns(d=pl.lit("x")), f"write_{kind}")(whole)
    for place in range(8, min(len(whole.getvalue()), 700)):
        damaged = bytearray(whole.getvalue())
        damaged[place] ^= 0xFF
        try:
            getattr(pl, f"read_{kind}")(bytes(damaged))
        except pl.exceptions.PanicException:
            break
        except (OSError, pl.exceptions.PolarsError):
            continue
    else:
        pytest.skip("this polars does not panic on these files")
    Path("damaged").write_bytes(damaged)
    assert "it is damaged" in one_message(start("analyze damaged"))
