import json
import shutil
from collections.abc import Callable
from pathlib import Path
from xml.etree import ElementTree

import grn
import networkx as nx
import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright
from scipy import stats

Command = Callable[[str], str]
AWKWARD = "</script><img src=x onerror=alert(1)>\"'\\"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def fit_modules(command: Command) -> grn.Result:
    command("simulate module-network --set genes=120 --set regulators=30 --set modules=4 --set pathways=1 --out sim")
    regulators, hit = Path("sim/regulators.txt").read_text().split(), Path("sim/gold.tsv").read_text().split()[4]
    data = pd.read_csv("sim/expression.tsv", sep="\t", index_col=0).rename(index={hit: AWKWARD})
    sheet = pd.DataFrame({"kind": [AWKWARD, "plain"] * 60}, index=data.columns)
    pathways = {"<b>P</b>": Path("sim/pathways.gmt").read_text().split()[2:]}
    return grn.fit(data, "module-network", regulators=regulators, pathways=pathways, samples=sheet, out="fit")


def test_pages_work_offline_and_names_stay_text(command: Command) -> None:
    fit_modules(command)
    command("init")
    command("run grn.toml --out run")
    problems: list[str] = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET).new_page()
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on(
            "request", lambda request: None if request.url.endswith("report.html") else problems.append(request.url)
        )
        for folder in ["run", "run/simulated/beal", "run/simulated/sparse", "fit"]:
            page.goto(Path(folder, "report.html").absolute().as_uri())
            assert page.locator("svg").count() >= 3
        assert page.locator("img, b").count() == 0
        assert page.locator("script").count() == 1

        edges, rows = (
            page.locator("g[data-rank][display=inline]"),
            page.locator("table[data-name=edges] tbody tr:visible"),
        )
        page.fill("#search", "</script>")
        assert set(rows.locator("td:nth-child(3)").all_text_contents()) == {AWKWARD}
        page.fill("#search", "")
        drawn = edges.count()
        page.fill("#threshold", "10")
        assert edges.count() == rows.count() == drawn - 10
        for _ in range(2):
            page.click("table[data-name=edges] th:first-child")
        assert rows.first.locator("td").first.text_content() == str(drawn - 10)

        with page.expect_download() as saved:
            page.locator("figcaption button").first.click()
        assert AWKWARD in "".join(ElementTree.parse(saved.value.path()).getroot().itertext())
    assert problems == []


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
