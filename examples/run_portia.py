"""PORTIA (Passemiers et al. 2022) as an external learner: run_portia.py EXPRESSION REGULATORS EDGES."""

import sys
from pathlib import Path

import pandas as pd
import portia


def main(expression_path: str, regulators_path: str, edges_path: str) -> None:
    expression = pd.read_csv(expression_path, sep="\t", index_col=0, keep_default_na=False, na_values=[""]).T
    expression = expression.fillna(expression.mean())
    genes = [str(gene) for gene in expression.columns]
    listed = set(Path(regulators_path).read_text().splitlines())
    regulators = [index for index, gene in enumerate(genes) if gene in listed]

    dataset = portia.GeneExpressionDataset()
    for number, values in enumerate(expression.to_numpy()):
        dataset.add(portia.Experiment(number, values))
    scores = portia.run(dataset, tf_idx=regulators, method="fast", verbose=False)

    edges = [(genes[i], target, scores[i, j]) for i in regulators for j, target in enumerate(genes) if i != j]
    pd.DataFrame(edges, columns=["regulator", "target", "score"]).to_csv(edges_path, sep="\t", index=False)


if __name__ == "__main__":
    main(*sys.argv[1:])
