"""The `eixo` command."""

import gc
import io
import sys
from collections.abc import Sequence
from typing import Any

import click

from eixo import __version__
from eixo.cli.analyze import analyze
from eixo.cli.console import prepare_streams, reporting_failed_prints
from eixo.cli.inspect import inspect
from eixo.cli.language import asked_language, reworded, show_error
from eixo.cli.project import project
from eixo.messages import EixoError, _, command_line, language, printable


class _Commands(click.Group):
    def main(self, args: Sequence[str] | None = None, *others: Any, **settings: Any) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")
        asked = asked_language(sys.argv[1:] if args is None else args)
        with language(asked), reporting_failed_prints():
            if not settings.get("standalone_mode", True):
                return click.Command.main(reworded(self), args, *others, **settings)
            # Outside its standalone mode, click leaves it to us to print errors and to exit.
            settings["standalone_mode"] = False
            try:
                status = click.Command.main(reworded(self), args, *others, **settings)
            except click.ClickException as error:
                show_error(error)
                status = error.exit_code
            except click.Abort:
                click.echo(_("Aborted!"), err=True)
                status = 1
            sys.exit(status or 0)

    def invoke(self, ctx: click.Context) -> None:
        """Run a subcommand, and turn a user's mistake into one message with no traceback."""
        with command_line():
            try:
                super().invoke(ctx)
                sys.stdout.flush()  # a failure to print must come while it can still be reported
            except EixoError as error:
                raise click.ClickException(printable(error)) from error
            except MemoryError as error:
                raise click.ClickException(_("There is not enough memory for this.")) from error


@click.group(
    cls=_Commands,
    commands=[analyze, inspect, project],
    help="Principal component analysis that you can check, understand and publish.",
    epilog="Try: eixo analyze --example students",
)
@click.version_option(__version__, prog_name="eixo")
def main() -> None:
    pass


def run() -> None:
    """Run the command as its own process, with little garbage collection because it is short."""
    prepare_streams()
    gc.freeze()
    gc.set_threshold(100_000)
    try:
        main(prog_name="eixo")
    finally:
        gc.freeze()  # skips the garbage collection that Python makes at exit
