"""Run the passes over a table on the processor with NumPy, or on a GPU through the array API.

Only blocks and their products are on a device, and the small matrices return to the host. Products
on a device are in float64, which reduced-precision settings (TF32, autocast) do not affect.
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any

import numpy as np

from eixo.arrays import ALL, AnyArray, Blocks, Selection, Stored, Subset, subset
from eixo.messages import InputError, Option, _

ARRAY_TYPES = {"torch": "Tensor", "cupy": "ndarray", "array_api_strict._array_object": "Array"}
# A block of 256 MB in float64 is large enough to keep a GPU busy.
DEVICE_BLOCK_CELLS = 2**25


class Host:
    """The processor, which computes with NumPy and needs no transfer of arrays."""

    xp: Any = np
    most_threads: int | None = None

    def put(self, array: Any, dtype: Any = np.float64) -> Any:
        return np.asarray(array, dtype=dtype)

    def fetch(self, array: Any) -> AnyArray:
        return np.asarray(array)

    def read(self, values: Blocks, rows: Selection = ALL, columns: Selection = ALL) -> Any:
        return values.read(rows, columns)

    def multiply(self, left: Any, right: Any, out: Any) -> Any:
        """Return left @ right. It may be written into `out`, to save an allocation."""
        return np.matmul(left, right, out=out)


HOST = Host()


@dataclass(frozen=True)
class Device(Host):
    """A device of an array API library. `put` moves an array to it, and `fetch` brings one back."""

    library: str  # the name of its array API namespace, since a module cannot be pickled
    where: Any
    most_threads = 1

    @classmethod
    def of(cls, array: Any) -> "Device":
        from array_api_compat import array_namespace, device

        return cls(array_namespace(array).__name__, device(array))

    @property
    def xp(self) -> Any:
        return import_module(self.library)

    @property
    def has_float64(self) -> bool:
        return "float64" in self.xp.__array_namespace_info__().dtypes(device=self.where)

    def put(self, array: Any, dtype: Any = np.float64) -> Any:
        if isinstance(array, np.ndarray):  # PyTorch takes no reversed or read-only array
            narrowest = np.float32 if array.dtype == np.float32 else dtype
            array = self.xp.asarray(np.array(array, narrowest), device=self.where)
        return self.xp.astype(array, getattr(self.xp, np.dtype(dtype).name), copy=False)

    def fetch(self, array: Any) -> AnyArray:
        if isinstance(array, np.ndarray):
            return array
        if hasattr(array, "get"):  # CuPy, whose older releases export only to their own device
            return np.asarray(array.get())
        return np.from_dlpack(self.plain(array), device="cpu")

    def plain(self, array: Any) -> Any:
        """Detach any gradient, and convert bfloat16, which NumPy lacks, exactly to float32."""
        array = array.detach() if hasattr(array, "detach") else array
        return self.put(array, np.float32) if "bfloat16" in str(array.dtype) else array

    def read(self, values: Blocks, rows: Selection = ALL, columns: Selection = ALL) -> Any:
        source = values.source if isinstance(values, OnDevice) else values
        return self.put(source.read(rows, columns))

    def multiply(self, left: Any, right: Any, out: Any) -> Any:
        return left @ right


@dataclass(frozen=True)
class DeviceArray:
    """An array of another library, read in blocks that are also arrays of that library."""

    array: Any

    @property
    def shape(self) -> tuple[int, int]:
        return self.array.shape[0], self.array.shape[1]

    def read(self, rows: Selection = ALL, columns: Selection = ALL) -> Any:
        device, block = Device.of(self.array), self.array
        for axis, selection in enumerate((rows, columns)):
            if isinstance(selection, slice):
                span = range(self.shape[axis])[selection]
                within = slice(span.start, span.stop, span.step)
                block = block[:, within] if axis else block[within, :]
            else:
                chosen = device.xp.asarray(selection.copy(), device=device.where)
                block = device.xp.take(block, chosen, axis=axis)
        return block


@dataclass(frozen=True)
class OnDevice(Stored):
    """Blocks that are multiplied on a device, and moved there unless they are `resident`.

    `read` returns NumPy arrays.
    """

    source: Blocks
    device: Device
    resident: bool = False

    @property
    def shape(self) -> tuple[int, int]:
        return self.source.shape

    def read(self, rows: Selection = ALL, columns: Selection = ALL) -> AnyArray:
        return self.device.fetch(self.source.read(rows, columns))

    def select(self, rows: Selection, columns: Selection) -> "OnDevice":
        return replace(self, source=subset(self.source, rows, columns))

    def fingerprint(self) -> list[AnyArray]:
        """Return a random weighted sum of each row, which almost any change of a cell alters."""
        xp, sums = self.device.xp, []
        dtype = np.float64 if self.device.has_float64 else np.float32
        mix = self.device.put(np.random.default_rng(0).uniform(1, 2, self.shape[1]), dtype)
        for stored in self._blocks():
            block = self.device.put(stored, dtype)
            with np.errstate(all="ignore"):
                known = xp.where(xp.isnan(block), xp.pi, block)
                sums.append(self.device.fetch(xp.sum(known * mix, axis=1)))
        return sums

    def is_finite(self) -> bool:
        xp = self.device.xp
        return self.resident and all(bool(xp.all(xp.isfinite(block))) for block in self._blocks())

    def _blocks(self) -> Iterator[Any]:
        step = max(DEVICE_BLOCK_CELLS // self.shape[1], 1)
        for start in range(0, self.shape[0], step):
            yield self.source.read(slice(start, start + step))


def device_of(values: Blocks) -> Host:
    """Return where to multiply these blocks. A device without float64 is too inaccurate to use."""
    return values.device if isinstance(values, OnDevice) and values.device.has_float64 else HOST


def placed(values: Blocks, original: Blocks, asked: Any) -> Blocks:
    """Assign `values` to the device asked for, or else to that of the `original` they came from."""
    own = original.device if isinstance(original, OnDevice) else None
    device = own if asked is None else find_device(asked)
    if isinstance(values, OnDevice):
        if device == own:
            return values
        values = Subset(values, ALL, ALL)  # read through the host
    return values if device is None else OnDevice(values, device)


def is_device_array(data: object) -> bool:
    return any(
        isinstance(data, getattr(sys.modules.get(module), name, ()))
        for module, name in ARRAY_TYPES.items()
    )


def find_device(given: Any) -> Device | None:
    """Find a device from a name such as "cuda:1" or a library's device object. None is the host."""
    if given is None or (isinstance(given, str) and given == "cpu"):
        return None
    named = isinstance(given, str)
    reason = _("It needs PyTorch or CuPy, and neither is installed.")
    for library in ("torch", "cupy") if named else (type(given).__module__.partition(".")[0],):
        try:
            return Device.of(_test_array(import_module(library), given))
        except ImportError:
            continue
        except Exception as error:  # each library has its own ways to refuse a device
            reason = str(error).strip().partition("\n")[0].rstrip(".") + "."
    raise InputError(
        _(
            "{option} cannot be used. {reason} Without the option, the analysis runs on the "
            "processor.",
            option=Option("device", str(given)),
            reason=reason,
        )
    )


def _test_array(library: Any, given: Any) -> Any:
    if library.__name__ != "cupy":
        return library.zeros(1, device=given)
    number = given.removeprefix("cuda").lstrip(":") or 0 if isinstance(given, str) else given.id
    with library.cuda.Device(int(number)):
        return library.zeros(1)
