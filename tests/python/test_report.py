import json
from collections.abc import Callable
from pathlib import Path

import grn
import networkx as nx
import numpy as np
import pandas as pd
from scipy import stats

Command = Callable[[str], str]
AWKWARD = "</script><img src=x onerror=alert(1)>\"'\\"


def fit_modules(command: Command) -> grn.Result:
    command("simulate module-network --set genes=120 --set regulators=30 --set modules=4 --set pathways=1 --out sim")
    regulators, hit = Path("sim/regulators.txt").read_text().split(), Path("sim/gold.tsv").read_text().split()[4]
    data = pd.read_csv("sim/expression.tsv", sep="\t", index_col=0).rename(index={hit: AWKWARD})
    sheet = pd.DataFrame({"kind": [AWKWARD, "plain"] * 60}, index=data.columns)
    pathways = {"<b>P</b>": Path("sim/pathways.gmt").read_text().split()[2:]}
    return grn.fit(data, "module-network", regulators=regulators, pathways=pathways, samples=sheet, out="fit")


def test_redrawing_restores_every_report(command: Command) -> None:
    command("init")
    command("run grn.toml --out run")
    sizes = {path: path.stat().st_size for path in Path("run").rglob("report.html")}
    for path in sizes:
        path.unlink()
    command("report run")
    assert all(abs(path.stat().st_size - size) < 0.01 * size for path, size in sizes.items())
    assert "5 jobs up to date" in command("run grn.toml --out run")


def test_enrichment_equals_scipy_s(command: Command) -> None:
    modules = fit_modules(command).modules
    sets = {f"every{step}": [f"G{number}" for number in range(32, 140, step)] for step in (2, 3, 4, 7)}
    Path("sets.gmt").write_text("".join("\t".join([name, "na", *genes]) + "\n" for name, genes in sets.items()))
    command("report fit --pathways sets.gmt")
    tests, fitted = {}, json.loads(Path("fit/model.json").read_text())["preparation"]["genes"]
    for module, members in modules.groupby("module")["gene"]:
        for name, genes in sets.items():
            measured = [gene for gene in genes if gene in fitted]
            tests[module, name] = stats.hypergeom.sf(members.isin(measured).sum() - 1, 120, len(measured), len(members))
    q = dict(zip(tests, stats.false_discovery_control(list(tests.values())), strict=True))
    found = grn.load("fit").enrichment
    pairs = list(zip(found["module"], found["set"], strict=True))
    assert set(pairs) >= {pair for pair, p in tests.items() if p < 0.999}
    np.testing.assert_allclose(found[["p", "q"]], [[tests[pair], q[pair]] for pair in pairs], rtol=1e-9)


def test_exports_load_elsewhere(command: Command) -> None:
    result = fit_modules(command)
    expected = result.to_networkx()
    from_xml = nx.parse_graphml(command("export fit --format graphml"))
    from_json = nx.cytoscape_graph(json.loads(command("export fit --format cytoscape")))
    for graph in (from_xml, from_json):
        assert graph.is_directed()
        assert AWKWARD in graph
        assert nx.get_edge_attributes(graph, "score") == nx.get_edge_attributes(expected, "score")
    assert len(command("export fit --format sif").splitlines()) == expected.number_of_edges()
    assert 'onerror=alert(1)>\\"\'\\\\"' in command("export fit --format dot")
    for name, header in [("pyscenic", "TF\ttarget\timportance"), ("beeline", "Gene1\tGene2\tEdgeWeight")]:
        assert command(f"export fit --format {name}").splitlines()[0] == header
    assert len(command("export fit --format dream").splitlines()) == len(result.edges)
