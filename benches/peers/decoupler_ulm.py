"""Times grn's activities beside decoupler's ULM, both from memory: decoupler_ulm.py COUNTS NETWORK

COUNTS has genes in rows, and NETWORK is `regulator target sign` without a header. grn's time includes its checks of
samples and its normalising; decoupler is handed normalised values.
"""

import sys
import time
from collections.abc import Callable

import anndata
import decoupler
import grn
import numpy as np
import pandas as pd
from scipy import sparse


def cpu_seconds(work: Callable[[], object]) -> float:
    """The least of three runs, so that compilation does not count."""
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def main(counts_file: str, network_file: str) -> None:
    counts = pd.read_csv(counts_file, sep="\t", index_col=0).T
    network = pd.read_csv(network_file, sep="\t", names=["source", "target", "sign"])
    network["weight"] = np.where(network.pop("sign") == "-", -1.0, 1.0)
    totals = counts.sum(axis=1)
    logged = np.log2(1 + counts.mul(totals.median() / totals, axis=0))
    raw, normalised = (
        anndata.AnnData(sparse.csr_matrix(table), pd.DataFrame(index=table.index), pd.DataFrame(index=table.columns))
        for table in (counts, logged)
    )
    print(f"grn: {cpu_seconds(lambda: grn.activity(raw, network, threads=1)):.2f} CPU s")
    print(f"decoupler: {cpu_seconds(lambda: decoupler.mt.ulm(normalised, network)):.2f} CPU s")

    theirs, _ = decoupler.mt.ulm(logged - logged.mean(), network)
    difference = grn.activity(raw, network).activities.T - (theirs - theirs.mean()) / theirs.std(ddof=0)
    print(f"largest difference, with each gene centred: {np.abs(difference.to_numpy()).max():.1e}")


if __name__ == "__main__":
    main(*sys.argv[1:])
