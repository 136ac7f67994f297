"""Times GRNBoost2 on a sample of targets, and scales that up: grnboost2.py TABLE REGULATORS, with counts of cells."""

import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from arboreto.core import SGBM_KWARGS, infer_partial_network

TARGETS = 40
#: As grn filters them.
SEEN_SHARE = 0.01


def main(table: str, regulator_list: str) -> None:
    counts = pd.read_csv(table, sep="\t", index_col=0)
    depths = counts.sum()
    values = np.log2(1 + counts[(counts > 0).mean(axis=1) >= SEEN_SHARE] * (depths.median() / depths))
    regulators = list(values.index.intersection(Path(regulator_list).read_text().split()))
    matrix, start = values.loc[regulators].T.to_numpy(), time.process_time()
    for target, levels in values.sample(TARGETS, random_state=1).iterrows():
        infer_partial_network("GBM", SGBM_KWARGS, matrix, regulators, target, levels.to_numpy())
    each = (time.process_time() - start) / TARGETS
    print(f"{len(values)} genes, {len(regulators)} regulators: {each * len(values):.0f} CPU s")


if __name__ == "__main__":
    main(*sys.argv[1:])
