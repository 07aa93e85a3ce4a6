"""The standard streams of the command's own process."""

import errno
import faulthandler
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import click

from eixo.cli.language import show_error
from eixo.messages import _
from eixo.messages.wording import failure

_CANNOT_WRITE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EBADF)


def prepare_streams() -> None:
    """Open the streams that the shell closed, and keep standard error for Python's own text.

    A Rust library prints its panic there before it raises the error that eixo puts into words, and
    a worker prints a traceback on Ctrl-C. PYTHONDEVMODE=1 shows them.
    """
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), mode))
    if not sys.flags.dev_mode:
        shared = sys.stderr.fileno()
        sys.stderr = os.fdopen(os.dup(shared), "w", buffering=1, encoding=sys.stderr.encoding)
        _discard(shared)
        faulthandler.enable()  # a crash must still say something


@contextmanager
def reporting_failed_prints() -> Iterator[None]:
    """Turn a failed write to standard output or error into a message.

    Errors from named files have already been turned into messages before they get here.
    """
    try:
        yield
    except OSError as error:
        if error.errno not in _CANNOT_WRITE:
            raise
        message = _("Cannot print the output: {reason}. Send it elsewhere.", reason=failure(error))
        with suppress(OSError):
            show_error(click.ClickException(message))
        for stream in (sys.stdout, sys.stderr):
            try:
                stream.flush()
            except OSError:
                _discard(stream.fileno())  # or Python would try again as it ends
        sys.exit(1)


def _discard(descriptor: int) -> None:
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, descriptor)
    os.close(nowhere)
