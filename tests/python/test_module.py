import _thread
import subprocess
import threading
from collections.abc import Callable
from pathlib import Path

import anndata
import grn
import pandas as pd
import pytest
from scipy import sparse

Command = Callable[[str], str]


def read(path: str, **options: object) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", float_precision="round_trip", **options)


def test_every_kind_of_input_gives_the_command_s_result(command: Command) -> None:
    command("simulate hill --set genes=10 --set series=4 --out sim")
    command("fit sim/expression.tsv --set fdr=0.2 --seed 3 --out fit")
    table = read("sim/expression.tsv")
    sheet, values = table[["replicate", "time"]].rename(index=lambda row: f"s{row}"), table.iloc[:, 2:]
    cells = anndata.AnnData(sparse.csr_matrix(values), obs=sheet, var=pd.DataFrame(index=values.columns))
    by_gene = values.set_index(sheet.index).T
    for data, samples in [("sim/expression.tsv", None), (table, None), (cells, None), (by_gene, sheet)]:
        result = grn.fit(data, samples=samples, fdr=0.2, seed=3)
        assert (result.folder / "edges.tsv").read_text() == Path("fit/edges.tsv").read_text()
    assert len(grn.fit(values.to_numpy(), "correlation", genes_in="columns").edges) == 90
    assert grn.hankel(table, lag=2)["dim"] == grn.hankel("sim/expression.tsv", lag=2)["dim"] > 0


def test_a_result_has_tables_predicts_and_comes_back(command: Command) -> None:
    command("simulate module-network --set genes=80 --set regulators=30 --set modules=3 --set pathways=1 --out sim")
    data = read("sim/expression.tsv", index_col=0).rename(index={"G31": "NA", "G32": "=1+1", "G33": "007"})
    members = Path("sim/pathways.gmt").read_text().split()[2:]
    result = grn.fit(
        data, "module-network", regulators=data.index[:30], pathways={"P": members}, pathway_weights={"P": 2}
    )
    assert {"NA", "=1+1", "007"} <= set(result.modules["gene"])
    assert "P" in set(result.splits["pathway"])
    assert result.to_networkx().number_of_edges() == result.edges["selected"].sum() > 0
    assert "<table" in result._repr_html_()
    assert grn.score(result, read("sim/gold.tsv")) == grn.score(result.edges, "sim/gold.tsv")

    result.save("kept")
    loaded = grn.load("kept")
    assert isinstance(loaded, grn.Result)
    assert loaded.predict(data).shape == data.shape
    assert loaded.predict(data).equals(result.predict(data))


def test_run_gives_the_summary_and_each_job(command: Command) -> None:
    command("init")
    study = grn.run("grn.toml", set={"evaluate.folds": 0})
    assert study.leaderboard["learner"][0] == "sparse"
    assert study["simulated/ridge"].info["kind"] == "ridge"


def test_errors_have_the_command_s_message(command: Command) -> None:
    Path("bad.tsv").write_text("gene\ta\tb\nx\t1\t2\ny\thigh\t3\n")
    printed = subprocess.run(["grn", "fit", "bad.tsv", "--out", "fit"], capture_output=True, text=True)
    with pytest.raises(grn.GrnError) as caught:
        grn.fit("bad.tsv")
    assert (printed.returncode, printed.stderr) == (1, f"error: {caught.value}\n")
    with pytest.raises(grn.GrnError, match="Did you mean `fdr`"):
        grn.fit("bad.tsv", frd=0.1)


def test_other_threads_run_and_ctrl_c_stops_a_fit(command: Command) -> None:
    command("simulate hill --out sim")
    # The timer's thread needs the GIL to fire at all.
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        grn.fit("sim/expression.tsv", sweeps=10_000, chains=256, out="fit")
    assert not Path("fit").exists()
