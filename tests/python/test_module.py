import _thread
import multiprocessing
import os
import signal
import subprocess
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path

import anndata
import grn
import numpy as np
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
        pd.testing.assert_frame_equal(result.edges, grn.load("fit").edges, check_exact=True)
    assert result.edges["score"].equals(read("fit/edges.tsv")["score"])
    assert len(grn.fit(values.to_numpy(), "correlation", genes_in="columns").edges) == 90
    assert grn.hankel(table, lag=2)["dim"] == grn.hankel("sim/expression.tsv", lag=2)["dim"] > 0


def test_a_result_has_tables_predicts_and_comes_back(command: Command) -> None:
    command("simulate module-network --set genes=80 --set regulators=30 --set modules=3 --set pathways=1 --out sim")
    data = read("sim/expression.tsv", index_col=0)
    regulators = Path("sim/regulators.txt").read_text().split()
    data = data.rename(index=dict(zip(data.index.drop(regulators), ["NA", "=1+1", "007"], strict=False)))
    members = Path("sim/pathways.gmt").read_text().split()[2:]
    result = grn.fit(data, "module-network", regulators=regulators, pathways={"P": members}, pathway_weights={"P": 2})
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


def test_matrices_of_every_layout_agree() -> None:
    counts = np.random.default_rng(1).poisson(1.0, (12, 40))
    expected = grn.fit(counts, "ridge").edges
    for values in [
        np.asfortranarray(counts, np.float32),
        np.repeat(counts, 2, axis=1)[:, ::2],
        counts.astype(object),
        sparse.csr_matrix(counts),
        sparse.csc_array(counts),
        sparse.coo_matrix(counts),
    ]:
        pd.testing.assert_frame_equal(grn.fit(values, "ridge").edges, expected)
    names = pd.DataFrame(index=[f"row{row + 1}" for row in range(12)])
    cells = anndata.AnnData(np.ones((40, 12)), var=names, layers={"counts": counts.T})
    pd.testing.assert_frame_equal(grn.fit(cells, "ridge", layer="counts").edges, expected)
    turned = grn.fit(sparse.csr_matrix(counts.T), "ridge", genes_in="columns").edges
    np.testing.assert_allclose(turned["score"], expected["score"], rtol=1e-5)
    with pytest.raises(grn.GrnError, match="counts"):
        grn.fit(cells, layer="count")


def test_a_long_frame_and_one_with_gaps_are_read_as_files_are(command: Command) -> None:
    values = np.random.default_rng(1).normal(size=(6, 9))
    wide = pd.DataFrame(values, [f"g{row}" for row in range(6)], [f"s{column}" for column in range(9)])
    wide = wide.rename_axis("gene").mask(wide.abs().to_numpy() < 0.1)
    wide.to_csv("wide.csv")
    expected = grn.fit("wide.csv", "correlation").edges
    with_total = pd.concat([wide, wide.sum().to_frame("Total").T]).assign(description="text")
    for frame in [wide, wide.astype("Float64"), with_total, wide.reset_index().melt("gene", var_name="sample")]:
        pd.testing.assert_frame_equal(grn.fit(frame, "correlation").edges, expected)


@pytest.mark.parametrize(
    ("learner", "settings"), [("sparse", {}), ("beal", {"hidden": "evidence"}), ("module-network", {"controls": 2})]
)
def test_nothing_is_written_until_a_result_is_saved(
    command: Command, monkeypatch: pytest.MonkeyPatch, learner: str, settings: dict[str, object]
) -> None:
    command("simulate state-space --set genes=10 --out sim")
    data, gold = read("sim/expression.tsv"), read("sim/gold.tsv")
    monkeypatch.setenv("TMPDIR", "/no/such/folder")
    monkeypatch.setattr(tempfile, "tempdir", "/no/such/folder")
    result = grn.fit(data, learner, pathways={"P": ["G1", "G2", "G3"]}, **settings)  # type: ignore[arg-type]
    tables = {name: getattr(result, name) for name in result.tables}
    scores = grn.score(result, gold)
    result.predict(data)
    assert os.listdir() == ["sim"]

    result.save("kept")
    loaded = grn.load("kept")
    assert (loaded.tables, grn.score(loaded, gold)) == (result.tables, scores)
    for name, table in tables.items():
        pd.testing.assert_frame_equal(getattr(loaded, name), table, check_exact=True, check_dtype=not table.empty)


@pytest.mark.skipif("GRN_TEST_DATA" not in os.environ, reason="needs GRN_TEST_DATA")
def test_the_bacterial_compendium_gives_the_command_s_edges(command: Command) -> None:
    folder = Path(os.environ["GRN_TEST_DATA"], "data/bsubtilis")
    data, sheet, names = (str(folder / name) for name in ["expression.tsv.gz", "meta_data.tsv", "tf_names.tsv"])
    subprocess.run(["grn", "fit", data, "--samples", sheet, "--regulators", names, "--out", "fit"], check=True)
    result = grn.fit(read(data, index_col=0), samples=read(sheet), regulators=read(names, header=None)[0])
    pd.testing.assert_frame_equal(result.edges, grn.load("fit").edges, check_exact=True)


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
    # A shell starts a background job with SIGINT ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    command("simulate hill --out sim")
    # The timer's thread needs the GIL to fire at all.
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        grn.fit("sim/expression.tsv", sweeps=10_000, chains=256, out="fit")
    assert not Path("fit").exists()


def fit_and_save_twice(name: str) -> None:
    result = grn.fit("sim/expression.tsv", "module-network", pathways="sim/pathways.gmt", out=name)
    assert len(result.edges) and result.tables
    result.save(name + "2")
    grn.load(name).save(name + "3")


def test_a_forked_child_can_do_what_its_parent_did(command: Command) -> None:
    command("simulate module-network --set genes=60 --set regulators=30 --set modules=2 --set pathways=1 --out sim")
    fit_and_save_twice("parent")
    child = multiprocessing.get_context("fork").Process(target=fit_and_save_twice, args=("child",), daemon=True)
    child.start()
    child.join(120)
    assert child.exitcode == 0
