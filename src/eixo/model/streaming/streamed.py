"""Give a streamed fit access to its rows, by reading them again."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from eixo.messages import InputError, _
from eixo.model.data import Data
from eixo.model.excluded_rows import ExcludedRows
from eixo.model.fit import Answer, Fit, Ranking, RowSource
from eixo.model.row_labels import RowLabels
from eixo.model.streaming.recipe import Recipe
from eixo.model.streaming.stream_sample import Picked, pick, sample_size
from eixo.solvers.moments import LARGEST_THREADED_SIDE
from eixo.solvers.threads import SINGLE_THREADED_BLAS
from eixo.tables.streams.chunk import Chunk
from eixo.tables.streams.stream import Stream
from eixo.tables.table import Table


@dataclass(frozen=True, eq=False, kw_only=True)
class StreamedRows(RowSource):
    """Rows that are read again, a chunk at a time, whenever an analysis needs them."""

    stream: Stream
    recipe: Recipe
    excluded: ExcludedRows

    @property
    def exist(self) -> bool:
        return True

    @property
    def n_read(self) -> int:
        return self.excluded.n_rows

    @property
    def first(self) -> Data:
        return self._read_once("first", lambda: self.stream.as_table(self.stream.head))

    @property
    def have_gaps(self) -> bool:
        return self.excluded.n_incomplete > 0

    @property
    def have_supplementary(self) -> bool:
        return len(self.recipe.settings.supplementary_rows) > 0

    def whole(self, purpose: str) -> Data:
        return self._read_once("whole", partial(self.stream.whole, purpose))

    def in_memory_if_room(self) -> RowSource:
        if not self.stream.is_lazy:
            with suppress(InputError):
                return RowSource(self.whole(""))
        return self

    def total(self, fit: Fit, work: Callable[[Fit], Answer], task: str) -> Answer:
        on_chunk = self._sent(fit, lambda piece, _chunk: work(piece))
        with beside_the_parser(len(fit.variables)):
            answer: Answer = self.stream.total(on_chunk, task)
        return answer

    def gather(self, fit: Fit, work: Callable[[Fit], Answer]) -> Answer:
        on_chunk = self._sent(fit, lambda piece, _chunk: work(piece))
        with beside_the_parser(len(fit.variables)):
            answer: Answer = self.stream.gather(on_chunk, _("Scoring the rows"))
        return answer

    def each(
        self, fit: Fit, work: Callable[[Fit], Answer], ranking: Ranking | None = None
    ) -> Iterator[tuple[Answer, int]]:
        share, picked = self._sampled_share(fit), None

        def on_chunk(piece: Fit, chunk: Chunk) -> tuple[Answer, Picked | None]:
            return work(piece), None if ranking is None else pick(piece, chunk, ranking, share)

        answers = self.stream.each_with_shift(self._sent(fit, on_chunk), _("Writing the scores"))
        with beside_the_parser(len(fit.variables)):
            for (answer, some), shift in answers:
                picked = some if picked is None else picked + some
                yield answer, shift
        if picked is not None:
            self.remembered["sample", ranking] = picked

    def sample(self, fit: Fit, ranking: Ranking | None) -> RowSource:
        if ("sample", ranking) not in self.remembered:
            work = self._sent(fit, partial(pick, ranking=ranking, share=self._sampled_share(fit)))
            with beside_the_parser(len(fit.variables)):
                picked = self.stream.total(work, _("Going through the rows"))
            self.remembered["sample", ranking] = picked
        picked = self.remembered["sample", ranking]
        data, _excluded = self.recipe.read(self.stream.as_table(picked.rows))
        if data.labels.are_numbers:
            numbers = picked.positions + self.stream.first_row
            data = replace(data, labels=RowLabels.listed(data.table, numbers))
        return replace(self, data=replace(data, part_of=picked.n_rows, n_extreme=picked.n_extreme))

    def _read_once(self, key: str, table: Callable[[], Table]) -> Data:
        if key not in self.remembered:
            self.remembered[key] = self.recipe.read(table())[0]
        data: Data = self.remembered[key]
        return data

    def _sampled_share(self, fit: Fit) -> float:
        return sample_size(len(fit.provenance.header)) / self.n_read

    def _sent(self, fit: Fit, work: Callable[[Fit, Chunk], Any]) -> Callable[[Chunk], Any]:
        """Wrap `work` to get the fit with one chunk's rows. The wrapper is small enough to send."""
        light = fit.with_data(None).with_provenance(notes=())
        recipe, first_row, n_read = self.recipe, self.stream.first_row, self.n_read

        def on_chunk(chunk: Chunk) -> Any:
            data, _excluded = recipe.read(chunk.table(first_row + chunk.start))
            return work(light.with_data(replace(data, part_of=n_read)), chunk)

        return on_chunk


def beside_the_parser(n_columns: int) -> AbstractContextManager[object]:
    """Limit BLAS to one thread for small products, to leave the cores to the file parser."""
    return SINGLE_THREADED_BLAS.held() if n_columns <= LARGEST_THREADED_SIDE else nullcontext()
