"""The options that put the fit on a Dask cluster."""

import logging
import sys
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from typing import Any

import click

from eixo.cli.options import topic
from eixo.messages import EixoError, Option, _

PATIENCE = 5  # seconds for a scheduler to answer


cluster_options = topic(
    "On a cluster",
    click.option("--scheduler", metavar="ADDRESS", help="Fit on the Dask cluster at this address."),
    click.option(
        "--workers",
        type=click.IntRange(min=1, max=1024),
        metavar="N",
        help="Fit on a local Dask cluster of N processes.",
    ),
)


@contextmanager
def connected(options: dict[str, Any]) -> Iterator[bool]:
    """Connect to the cluster that `options` asks for, and yield whether there is one.

    The cluster's options are removed from `options`.
    """
    scheduler, workers = options.pop("scheduler"), options.pop("workers")
    if scheduler is None and workers is None:
        yield False
        return
    if scheduler is not None and workers is not None:
        raise click.UsageError(
            _("Give {one} or {other}, not both.", one=Option("scheduler"), other=Option("workers"))
        )
    try:
        from distributed import KilledWorker
        from distributed.comm import CommClosedError
    except ImportError:
        raise EixoError(_("A cluster needs Dask. Install eixo with its extra 'dask'.")) from None
    with ExitStack() as stack:
        # On Ctrl-C, a worker can stop before this process does, and asyncio would log a traceback.
        logging.getLogger("asyncio").disabled = True
        try:
            stack.enter_context(_local(workers) if scheduler is None else _remote(scheduler))
            yield True
        except KeyboardInterrupt:
            # The command is ending. Dask would print a traceback for each task that is cut short.
            logging.disable()
            sys.unraisablehook = lambda _error: None
            raise
        except (KilledWorker, CancelledError, CommClosedError) as error:
            raise EixoError(_("The cluster stopped: {reason}", reason=error)) from error


@contextmanager
def _local(workers: int) -> Iterator[None]:
    from distributed import Client
    from distributed.gc import disable_gc_diagnosis

    with local_cluster(workers) as cluster, Client(cluster):
        disable_gc_diagnosis()  # Python would ignore a Ctrl-C that came during its callback
        yield


def local_cluster(workers: int) -> Any:
    """Start a Dask cluster that logs almost nothing and listens only on this machine."""
    from distributed import LocalCluster

    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        silence_logs=logging.CRITICAL,
    )


@contextmanager
def _remote(address: str) -> Iterator[None]:
    from distributed import Client

    try:
        client = Client(address, timeout=PATIENCE)
    except (OSError, ValueError) as error:
        raise EixoError(
            _(
                "No Dask scheduler answers at {address!q}. Check the address, and that it is "
                "running.",
                address=address,
            )
        ) from error
    with client:
        if not client.nthreads():
            click.echo(_("Waiting for a worker to join {address!q}.", address=address), err=True)
        yield
