"""Times each feature through the command and through Python, and prints Markdown: bench.py [ROW]...

Each job runs on freshly simulated data at three sizes. The largest has ten times the genes of the usual one.
"""

import logging
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import anndata
import grn
import pandas as pd
from scipy import io, sparse

SEED = 2027
Job = tuple[list[str], Callable[[], object] | None]


def command(words: list[str]) -> float:
    """Runs a command, and gives its peak megabytes."""
    watched = ["/usr/bin/time", "--format=%M", os.environ.get("GRN", "grn"), "-q", *words]
    return int(subprocess.run(watched, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE).stderr) / 1024


def measure(words: list[str]) -> tuple[float, float]:
    """The seconds and the peak megabytes of a command."""
    peaks: list[float] = []
    return seconds(lambda: peaks.append(command(words))), max(peaks)


def seconds(work: Callable[[], object]) -> float:
    """The best of up to five runs, as many as start within a second."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < 1:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


@cache
def simulated(model: str, genes: int) -> str:
    settings = [f"genes={genes}", "regulators=30"] + ([f"modules={genes // 60}"] if model != "hill" else ["series=8"])
    command(
        ["simulate", model, f"--seed={SEED}", f"--out={model}{genes}", *(f"--set={setting}" for setting in settings)]
    )
    return f"{model}{genes}"


def fit(kind: str, genes: int) -> Job:
    folder = simulated("module-network" if kind == "module-network" else "hill", genes)
    data, regulators = f"{folder}/expression.tsv", f"{folder}/regulators.txt"
    words = ["fit", data, f"--regulators={regulators}", f"--learner={kind}", f"--out={kind}{genes}"]
    return words, lambda: grn.fit(data, kind, regulators=regulators)


def with_priors(kind: str, genes: int) -> Job:
    data, gold = f"{simulated('hill', genes)}/expression.tsv", f"hill{genes}/gold.tsv"
    if kind == "activity":
        words = ["activity", data, f"--network={gold}", "--min-targets=2", "--out=activity"]
        return words, lambda: grn.activity(data, gold, min_targets=2)
    words = ["fit", data, f"--priors={gold}", f"--learner={kind}", "--out=priors"]
    return words, lambda: grn.fit(data, kind, priors=gold)


def with_alterations(genes: int) -> Job:
    """The top tenth of each regulator counts as mutated."""
    folder = simulated("module-network", genes)
    data, maf, sets = f"{folder}/expression.tsv", f"{genes}.maf", f"{folder}/pathways.gmt"
    regulators = Path(folder, "regulators.txt").read_text().split()
    ranks = pd.read_csv(data, sep="\t", index_col=0).loc[regulators].rank(axis=1, pct=True).stack()
    ranks[ranks > 0.9].rename_axis(["Hugo_Symbol", "Tumor_Sample_Barcode"]).to_csv(maf, sep="\t")
    words = ["fit", data, "--learner=module-network", f"--alterations={maf}", f"--pathways={sets}", "--out=tumours"]
    return words, lambda: grn.fit(data, "module-network", alterations=maf, pathways=sets)


@cache
def fitted(genes: int) -> grn.Result:
    command(fit("sparse", genes)[0])
    return grn.Result(Path(f"sparse{genes}"))


def predict(genes: int) -> Job:
    result, data = fitted(genes), f"hill{genes}/expression.tsv"
    return ["predict", str(result.folder), data, "--out=new"], lambda: result.predict(data)


def score(genes: int) -> Job:
    result, gold = fitted(genes), f"hill{genes}/gold.tsv"
    return ["score", str(result.folder), f"--gold={gold}"], lambda: grn.score(result, gold)


def redo(words: list[str], genes: int) -> Job:
    return [*words, str(fitted(genes).folder)], None


def read(name: str, genes: int) -> Job:
    """Ten times as many genes as a fit gets, since reading is quick."""
    table = pd.read_csv(f"{simulated('module-network', 10 * genes)}/expression.tsv", sep="\t", index_col=0).round(3)
    path, thin = f"{genes}.{name}", sparse.csr_matrix(table.where(table > 1, 0).T)
    if name == "h5ad":
        anndata.AnnData(thin, var=pd.DataFrame(index=table.index)).write_h5ad(path)
    elif name == "10x":
        os.mkdir(path)
        io.mmwrite(f"{path}/matrix.mtx", thin.T)
        Path(path, "genes.tsv").write_text("\n".join(table.index))
        Path(path, "barcodes.tsv").write_text("\n".join(table.columns))
    elif name == "long.csv":
        table.reset_index().melt("gene", var_name="sample").to_csv(path, index=False)
    elif name == "gct":
        body = table.assign(Description="").set_index("Description", append=True).to_csv(sep="\t")
        Path(path).write_text(f"#1.2\n{table.shape[0]}\t{table.shape[1]}\n{body}")
    else:
        table.to_csv(path, sep="\t")
    return ["inspect", path], None


LEARNERS = ["sparse", "beal", "ebdbn", "module-network", "correlation", "ridge", "forest", "consensus"]
ROWS: dict[str, Callable[[int], Job]] = {
    **{kind: partial(fit, kind) for kind in LEARNERS},
    **{kind: partial(with_priors, kind) for kind in ["regulon", "activity"]},
    "alterations": with_alterations,
    "predict": predict,
    "score": score,
    "report": partial(redo, ["report"]),
    **{
        f"export {name}": partial(redo, ["export", f"--format={name}", "--top=1000000"])
        for name in ["graphml", "cytoscape", "beeline"]
    },
    **{f"read {name}": partial(read, name) for name in ["tsv", "tsv.gz", "gct", "long.csv", "h5ad", "10x"]},
}


def main(names: list[str]) -> None:
    print("| job | 60 genes | 300 | 3,000 | MB at 300 | MB at 3,000 | gain from 2 threads at 300 | Python at 300 |")
    print("|---" * 8 + "|")
    for name in names or ROWS:
        small, (usual, in_python), large = (ROWS[name](genes) for genes in (60, 300, 3000))
        times, memory = zip(*(measure(words) for words in (small[0], usual, large[0])), strict=True)
        gain = measure([*usual, "--threads=1"])[0] / measure([*usual, "--threads=2"])[0]
        cells = [f"{value:.3f}" for value in times] + [f"{value:.0f}" for value in memory[1:]] + [f"{gain:.1f}"]
        print("|", " | ".join([name, *cells, f"{seconds(in_python):.3f}" if in_python else ""]), "|", flush=True)


if __name__ == "__main__":
    logging.getLogger("grn").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main(sys.argv[1:])
