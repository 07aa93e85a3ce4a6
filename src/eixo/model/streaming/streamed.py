"""The way from a streamed fit back to its rows."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

from eixo.messages import InputError, _
from eixo.model.fit import Data, Fit
from eixo.model.streaming.recipe import Recipe
from eixo.solvers.moments import LARGEST_THREADED_SIDE
from eixo.solvers.threads import SINGLE_THREADED_BLAS
from eixo.tables.streams.chunk import Chunk
from eixo.tables.streams.stream import Stream

Answer = TypeVar("Answer")


@dataclass(frozen=True, eq=False)
class Streamed:
    stream: Stream
    recipe: Recipe
    n_read: int
    has_gaps: bool
    remembered: dict[Any, Any] = field(default_factory=dict)  # what cost a pass

    @cached_property
    def head(self) -> Data:
        """The first rows."""
        return self.recipe.read(self.stream.as_table(self.stream.head))[0]

    def whole(self, purpose: str) -> Data:
        """Every row in memory, for what cannot be done a chunk at a time."""
        if "whole" not in self.remembered:
            self.remembered["whole"] = self.recipe.read(self.stream.whole(purpose))[0]
        data: Data = self.remembered["whole"]
        return data


@dataclass(frozen=True)
class OnChunk:
    """A function of a fit, given the same fit with just one chunk's rows. It can go to a worker."""

    fit: Fit
    recipe: Recipe
    first_row: int
    n_read: int
    work: Callable[[Fit, Chunk], Any]

    @classmethod
    def of(cls, fit: Fit, work: Callable[[Fit, Chunk], Any]) -> "OnChunk":
        assert fit.streamed is not None
        return cls(
            without_rows(fit),
            fit.streamed.recipe,
            fit.streamed.stream.first_row,
            fit.streamed.n_read,
            work,
        )

    def __call__(self, chunk: Chunk) -> Any:
        data, _omissions = self.recipe.read(chunk.table(self.first_row + chunk.start))
        return self.work(replace(self.fit, data=replace(data, part_of=self.n_read)), chunk)


def beside_the_parser(n_columns: int) -> AbstractContextManager[object]:
    """Between small products BLAS's threads would spin, on cores that the next chunk needs."""
    return SINGLE_THREADED_BLAS.held() if n_columns <= LARGEST_THREADED_SIDE else nullcontext()


def without_rows(fit: Fit) -> Fit:
    """What can be sent to a worker."""
    return replace(fit, data=None, streamed=None, notes=())


def total(fit: Fit, work: Callable[[Fit], Answer], task: str) -> Answer:
    """What `work` gives for all the rows: at once, or added up over a stream's chunks."""
    if fit.streamed is None:
        return work(fit)
    on_chunk = OnChunk.of(fit, lambda piece, _chunk: work(piece))
    with beside_the_parser(len(fit.variables)):
        answer: Answer = fit.streamed.stream.total(on_chunk, task)
    return answer


def gathered(fit: Fit, work: Callable[[Fit], Answer]) -> Answer:
    """The labelled table that `work` gives, with a line for each row. From Dask it is lazy."""
    if fit.streamed is None:
        return work(fit)
    on_chunk = OnChunk.of(fit, lambda piece, _chunk: work(piece))
    with beside_the_parser(len(fit.variables)):
        answer: Answer = fit.streamed.stream.gather(on_chunk, _("Scoring the rows"))
    return answer


def in_memory_if_room(fit: Fit) -> Fit:
    """For an analysis that can do without the rows, but says more with them."""
    if fit.streamed is not None and not fit.streamed.stream.is_lazy:
        with suppress(InputError):
            return replace(fit, data=fit.streamed.whole(""), streamed=None)
    return fit
