"""Refuse a job that cannot fit in memory before it allocates."""

from eixo.messages import InputError, Note, _

ALWAYS_FITS = 2**28


def require_memory(cells: int, way_on: str | Note) -> None:
    """Raise an error, with the advice `way_on`, unless `cells` float64 values fit in memory."""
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
