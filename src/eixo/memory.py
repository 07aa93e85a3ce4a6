"""Refuse a job that cannot fit in memory before it allocates."""

from eixo.messages import InputError, Note, _

ALWAYS_FITS = 2**28


def require_memory(cells: int, way_on: str | Note) -> None:
    """Stop unless there is room for `cells` float64 values; `way_on` says what else to do."""
    needed = 8 * cells
    if needed <= ALWAYS_FITS:
        return
    import psutil

    free = psutil.virtual_memory().available
    if needed > free:
        raise InputError(
            _(
                "This needs about {needed:,.1f} GB of memory, and {free:,.1f} GB is free. {way_on}",
                needed=needed / 1e9,
                free=free / 1e9,
                way_on=way_on,
            )
        )
