"""Run every benchmark, or those named: `python -m benchmarks fit.tall inference`."""

import compileall
import os
import sys
from importlib import import_module
from pathlib import Path

MODULES = [
    "fit",
    "reading",
    "studies",
    "scale",
    "solvers",
    "figures",
    "inference",
    "report",
    "clusters",
    "groups",
]

# These pin OpenBLAS to an older kernel, and it reads them when NumPy is first imported.
for setting in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(setting, None)


def describe_machine():
    from importlib.metadata import version

    import_module("numpy")
    [blas] = import_module("threadpoolctl").threadpool_info()[:1] or [{}]
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scipy", "scikit-learn"))
    kernel = f"{blas.get('internal_api')} kernel {blas.get('architecture')}"
    print(f"{os.cpu_count()} cores, {kernel}, {libraries}")


describe_machine()
compileall.compile_dir(Path(import_module("eixo").__file__).parent, quiet=1)  # as an install does
for name in sys.argv[1:] or MODULES:
    module, _, only = name.partition(".")
    for workload in import_module(f"benchmarks.{module}").WORKLOADS:
        if only in ("", workload.__name__):
            workload()
