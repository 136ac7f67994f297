"""Times whole fits of single cells, and prints Markdown. The largest needs 12 GB of temporary files."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

import anndata
import grn

ATLAS = ["genes=20000", "regulators=1600", "types=20", "depth=2200"]
SEED = 2027


def timed(words: list[str]) -> list[str]:
    """The seconds, CPU seconds and peak megabytes of a command."""
    watched = ["/usr/bin/time", "--format=%e %U %S %M", os.environ.get("GRN", "grn"), "-q", *words]
    done = subprocess.run(watched, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    seconds, user, system, kilobytes = map(float, done.stderr.split())
    return [f"{seconds:.1f}", f"{user + system:.1f}", f"{kilobytes / 1024:.0f}"]


def fit(title: str, data: list[str], folder: Path) -> None:
    words = ["fit", *data, f"--regulators={folder}/regulators.txt", "--traits=cell_type", "--out=fit"]
    print("|", " | ".join([title, *timed(words)]), "|", flush=True)


def in_python(title: str, folder: Path) -> None:
    cells = anndata.read_h5ad(folder / "cells.h5ad", backed="r")
    start, cpu = time.perf_counter(), time.process_time()
    grn.fit(cells, regulators=folder / "regulators.txt", traits=["cell_type"])
    print(f"| {title} | {time.perf_counter() - start:.1f} | {time.process_time() - cpu:.1f} | |", flush=True)


def main(real: Path | None) -> None:
    print("| input | seconds | CPU s | MB |\n|---|---|---|---|")
    if real:
        fit("`pbmc3k`, as a table", [f"{real}/expression.tsv.gz", f"--samples={real}/samples.tsv"], real)
    for cells in (100_000, 500_000):
        settings = [f"--set={setting}" for setting in [f"cells={cells}", *ATLAS]]
        timed(["simulate", "single-cell", f"--seed={SEED}", *settings, "--out=atlas"])
        fit(f"{cells:,} cells, as an h5ad", ["atlas/cells.h5ad"], Path("atlas"))
        if cells == 100_000:
            in_python("the same from Python, backed, with nothing written", Path("atlas"))


if __name__ == "__main__":
    shared = os.environ.get("GRN_TEST_DATA")
    real = Path(shared, "data/real/pbmc3k").absolute() if shared else None
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main(real)
