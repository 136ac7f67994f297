"""Single cells that are many enough to be streamed and pooled."""

import json
import subprocess
from pathlib import Path

import anndata
import grn
import h5py
import numpy as np
import pandas as pd
import pytest
from grn._inputs import Setting
from scipy import io, sparse, stats

POOLS = 60


@pytest.fixture(scope="module")
def folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    path = tmp_path_factory.mktemp("cells")
    settings = ["--set=regulators=20", "--set=depth=600", "--set=donors=6", "--set=types=2"]
    subprocess.run(["grn", "simulate", "single-cell", *settings, f"--out={path}"], check=True)
    return path


@pytest.fixture
def cells(folder: Path) -> anndata.AnnData:
    return anndata.read_h5ad(folder / "cells.h5ad")


def fit(data: object, folder: Path, **options: Setting) -> grn.Result:
    return grn.fit(data, "ridge", regulators=folder / "regulators.txt", pools=POOLS, **options)


def test_every_form_gives_one_result(cells: anndata.AnnData, folder: Path, tmp_path: Path) -> None:
    expected = fit(folder / "cells.h5ad", folder, traits=["cell_type"])
    shuffled = cells[np.random.default_rng(1).permutation(cells.n_obs)].copy()[:, cells.var_names[::-1]].copy()
    shuffled.X = sparse.csc_matrix(shuffled.X)
    shuffled.write_h5ad(tmp_path / "csc.h5ad")
    halves = [tmp_path / "first.h5ad", tmp_path / "second.h5ad"]
    cells[:1000].write_h5ad(halves[0])
    cells[1000:].write_h5ad(halves[1])
    (tmp_path / "10x").mkdir()
    io.mmwrite(tmp_path / "10x/matrix.mtx", cells.X.T.astype(int))
    (tmp_path / "10x/genes.tsv").write_text("\n".join(cells.var_names))
    (tmp_path / "10x/barcodes.tsv").write_text("\n".join(cells.obs_names))
    with h5py.File(tmp_path / "cells.loom", "w") as loom:
        loom.create_dataset("matrix", data=cells.X.T.toarray(), chunks=(64, 64))
        loom["row_attrs/Gene"], loom["col_attrs/CellID"] = list(cells.var_names), list(cells.obs_names)

    logged = anndata.AnnData(
        sparse.csr_matrix(cells.X.multiply(1e4 / cells.X.sum(axis=1))).log1p(), cells.obs, cells.var
    )
    backed = anndata.read_h5ad(folder / "cells.h5ad", backed="r")
    with_obs = [(data, None) for data in (cells, backed, logged, tmp_path / "csc.h5ad", halves)]
    with_sheet = [(tmp_path / name, cells.obs) for name in ("10x", "cells.loom")]
    for data, sheet in [*with_obs, *with_sheet]:
        found = fit(data, folder, traits=["cell_type"], samples=sheet)
        pd.testing.assert_frame_equal(found.edges.head(200), expected.edges.head(200), rtol=1e-4)
        np.testing.assert_allclose(found.activities[cells.obs_names], expected.activities, atol=1e-4)


def test_tests_count_donors(cells: anndata.AnnData, folder: Path) -> None:
    cells.obs["disease"] = np.where(cells.obs["donor"].isin(["donor1", "donor2", "donor3"]), "ill", "well")
    result = grn.activity(cells, folder / "gold.tsv", traits=["disease"])
    by_donor = result.activities.T.groupby(cells.obs["donor"], observed=True).mean().sort_index()
    for test in result.associations.query("level == 'ill'").itertuples():
        ill, well = by_donor[test.name][:3], by_donor[test.name][3:]
        assert test.p == pytest.approx(stats.ttest_ind(ill, well, equal_var=False).pvalue, rel=1e-3)


def test_pools_keep_guides_and_batches_apart(cells: anndata.AnnData, folder: Path, tmp_path: Path) -> None:
    silenced = cells.var_names[np.argsort(-np.ravel(cells.X.sum(axis=0)))[:2]]
    guides = np.random.default_rng(2).choice([f"{silenced[0]}-1", f"sg{silenced[1]}", "non-targeting"], cells.n_obs)
    counts = cells.X.toarray()
    for gene, guide in zip(silenced, [f"{silenced[0]}-1", f"sg{silenced[1]}"], strict=True):
        counts[guides == guide, cells.var_names.get_loc(gene)] = 0
    obs = pd.DataFrame({"guide": guides}, index=cells.obs_names)
    fit(anndata.AnnData(sparse.csr_matrix(counts), obs, cells.var), folder, out=tmp_path / "fit")

    pools = json.loads((tmp_path / "fit/fit.json").read_text())["data"]
    levels = np.fromfile(tmp_path / "fit/prepared.f32", "<f4").reshape(-1, len(pools["samples"]))
    assert len(pools["interventions"]) == pytest.approx(2 / 3 * POOLS, abs=3)
    assert all(levels[hit["gene"], hit["sample"]] == 0 for hit in pools["interventions"])


def test_pseudotime_gives_a_series(cells: anndata.AnnData, folder: Path) -> None:
    cells.obs = pd.DataFrame({"dpt_pseudotime": np.linspace(0, 1, cells.n_obs)}, index=cells.obs_names)
    notices = " ".join(fit(cells, folder).info["notices"])
    assert "pools of similar cells" in notices and "averaged the samples of each time point" in notices


def test_many_activities_are_an_h5ad(cells: anndata.AnnData, tmp_path: Path) -> None:
    genes = list(cells.var_names)
    sets = {f"set{first}": genes[first : first + 20] for first in range(3500)}
    result = grn.activity(cells, sets, out=tmp_path / "out")
    written = anndata.read_h5ad(tmp_path / "out/activities.h5ad").to_df()
    np.testing.assert_array_equal(written.T, result.activities)
    assert list(written.index) == list(result.activities.columns) and not (tmp_path / "out/activities.tsv").exists()
