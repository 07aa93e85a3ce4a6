import os

import pytest
from hypothesis import HealthCheck, settings

os.environ["LANGUAGE"] = "en"  # whatever the machine's, and before any module or fixture is built

pytest.register_assert_rewrite("tests.references")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _plain_terminal(monkeypatch):
    """The same width on every machine."""
    monkeypatch.setenv("COLUMNS", "80")


@pytest.fixture
def eixo_command():
    """Runs the command, and fails the test on a traceback."""
    from click.testing import CliRunner

    from eixo.cli.main import main

    def run(*arguments, status=0, **how):
        words = list(map(str, arguments))
        outcome = CliRunner().invoke(main, words, catch_exceptions=False, prog_name="eixo", **how)
        assert outcome.exit_code == status, outcome.output
        return outcome

    return run
