from pathlib import Path

import anndata
import grn
import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats
from statsmodels.duration.hazard_regression import PHReg

SAMPLES = [f"s{number}" for number in range(90)]
GENES = [f"g{number}" for number in range(300)]
SETS = {f"R{first}": GENES[first : first + 10] for first in range(0, 200, 10)}


def expression(random: np.random.Generator) -> pd.DataFrame:
    """Each set has an activity with heavy tails."""
    activities = random.standard_t(2, (30, len(SAMPLES)))
    return pd.DataFrame(np.repeat(activities, 10, axis=0) + random.normal(size=(300, 90)), GENES, SAMPLES)


def sheet(random: np.random.Generator) -> pd.DataFrame:
    columns = {
        "group": random.permutation(["a"] * 50 + ["b"] * 35 + ["c"] * 5),
        "age": random.lognormal(size=90),
        "time": random.integers(1, 25, 90),
        "status": random.choice(["Dead", "Alive"], 90),
    }
    return pd.DataFrame(columns, SAMPLES)


def test_associations_agree_with_scipy_and_statsmodels() -> None:
    random = np.random.default_rng(1)
    data, traits = expression(random), sheet(random)
    traits["age"] += data.iloc[0].clip(0, 3)
    result = grn.activity(data, SETS, samples=traits, traits=["group", "age"], survival=["time", "status"])
    tests = result.associations
    assert len(tests) == 5 * len(SETS) and "steady states" in result.info["read"]
    for name, trait, level, effect, p, _ in tests.itertuples(index=False):
        values = result.activities.loc[name, SAMPLES].to_numpy(float)
        if trait == "group":
            inside, outside = values[traits["group"] == level], values[traits["group"] != level]
            both = [stats.ttest_ind(inside, outside, equal_var=equal).pvalue for equal in (True, False)]
            expected = (inside.mean() - outside.mean(), max(both))
        elif trait == "age":
            pearson = stats.pearsonr(values, traits["age"])
            expected = (pearson.statistic, max(pearson.pvalue, stats.spearmanr(values, traits["age"]).pvalue))
        else:
            model = PHReg(traits["time"].to_numpy(), values[:, None], traits["status"] == "Dead", ties="efron")
            best = model.fit().params
            expected = (best[0], stats.chi2.sf(2 * (model.loglike(best) - model.loglike(0 * best)), 1))
        assert (effect, p) == pytest.approx(expected, rel=1e-4, abs=1e-6)
    assert tests["q"].to_numpy() == pytest.approx(stats.false_discovery_control(tests["p"]))


def test_shuffled_traits_give_no_discovery() -> None:
    random = np.random.default_rng(2)
    data = expression(random)
    shuffled = (
        grn.activity(data, SETS, samples=sheet(random), traits=["group", "age"], survival=["time", "status"])
        for _ in range(60)
    )
    found = [result.associations["q"].min() for result in shuffled]
    assert np.mean(np.array(found) <= 0.05) <= 0.05


def test_activities_go_into_an_anndata_and_come_back_from_a_folder(tmp_path: Path) -> None:
    data = expression(np.random.default_rng(3)).clip(-4, 4)
    data["copy"] = data["s3"]
    cells = anndata.AnnData(sparse.csr_matrix(data.T), pd.DataFrame(index=data.columns), pd.DataFrame(index=GENES))
    result = grn.fit(cells, "regulon", priors=SETS, out=tmp_path)
    assert result.edges["in_prior"].sum() == 200 and result.activities.shape == (20, 90)
    pd.testing.assert_frame_equal(grn.load(tmp_path).activities, result.activities, check_exact=True)
    pd.testing.assert_frame_equal(grn.activity(cells, result).activities, result.activities)
    assert result.predict(data[["s7"]])["s7"].to_numpy() == pytest.approx(result.activities["s7"])

    result.to_obsm(cells)
    stored = cells.obsm["activities"]
    assert stored.loc["s9"].equals(result.activities["s9"].rename_axis(None))
    assert (stored.loc["s3"] == stored.loc["copy"]).all()
