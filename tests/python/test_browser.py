"""The report, as a user meets it in Chromium."""

import io
import os
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from xml.etree import ElementTree

import grn
import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright
from test_report import AWKWARD, fit_modules

Command = Callable[[str], str]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
#: Pairs of labels in one figure that overprint.
OVERPRINTED = """() => [...document.querySelectorAll("svg")].flatMap((figure) => {
    const labels = [...figure.querySelectorAll("text")].map((text) => [text.textContent, text.getBoundingClientRect()]);
    const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
    return labels.flatMap((a, i) => labels.slice(0, i).filter((b) => meet(a[1], b[1])).map((b) => [a[0], b[0]]));
})"""


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)


@pytest.fixture
def page(browser: Browser) -> Iterator[Page]:
    """Fails the test if a script does, or if anything but a report is fetched."""
    problems: list[str] = []
    page = browser.new_page(permissions=["clipboard-read", "clipboard-write"])
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("request", lambda request: None if request.url.endswith("report.html") else problems.append(request.url))
    yield page
    assert problems == []


def visit(page: Page, folder: str, place: str = "") -> None:
    page.goto("about:blank")
    page.goto(Path(folder, "report.html").absolute().as_uri() + place)
    page.wait_for_selector("body[data-ready]")


def find(page: Page, name: str, title: str | None = None) -> Locator:
    page.fill("#search", name)
    page.press("#search", "Enter")
    expect(page.locator("#view h2")).to_have_text(title or name)
    return page.locator("#view")


def saved(page: Page, button: Locator) -> str:
    with page.expect_download() as download:
        button.click()
    return Path(download.value.path()).read_text()


def table_under(page: Page, title: str) -> pd.DataFrame:
    button = page.locator(f"#view h3:text-is('{title}') + .table").get_by_text("Download table")
    return pd.read_csv(io.StringIO(saved(page, button)), sep="\t")


def check_lookups(page: Page, folder: str) -> None:
    """Against edges.tsv and modules.tsv, with the largest hub and the weakest selected edge."""
    result = grn.load(folder)
    selected = result.edges.query("selected")
    hub, weakest = selected["regulator"].mode()[0], selected["target"].iloc[-1]
    visit(page, folder)
    expect(page.locator("#part0")).to_contain_text(f"{hub} ({(selected['regulator'] == hub).sum():,})")
    find(page, hub.lower(), hub)
    found, expected = table_under(page, "Targets"), selected[selected["regulator"] == hub]
    assert list(found["target"]) == list(expected["target"])
    np.testing.assert_allclose(found["score"], expected["score"], rtol=1e-4)
    view = find(page, weakest)
    assert list(table_under(page, "Regulators")["regulator"]) == list(selected.query("target == @weakest")["regulator"])

    home = result.modules.set_index("gene")["module"][weakest]
    view.locator("p", has_text="Its module").get_by_role("link").click()
    expect(page.locator("#view h2")).to_have_text(f"Module {home}")
    genes = set(result.modules.query("module == @home")["gene"])
    view.get_by_role("button", name="Copy").click()
    assert set(page.evaluate("navigator.clipboard.readText()").split("\n")) == genes
    assert genes <= set(view.locator("svg text").all_text_contents()) | {AWKWARD}
    assert view.locator("g[data-rows] path").count() > 5
    rules = Path(folder, "rules.txt").read_text()
    assert all(line in rules for line in view.locator("pre").inner_text().splitlines())
    assert page.evaluate(OVERPRINTED) == []


def test_views_agree_with_the_files_and_names_stay_text(command: Command, page: Page) -> None:
    fit_modules(command)
    check_lookups(page, "fit")
    view = find(page, AWKWARD)
    assert AWKWARD[:20] in "".join(ElementTree.fromstring(saved(page, view.get_by_text("Save SVG"))).itertext())
    view.get_by_role("link", name="data").first.click()
    expect(view.locator("circle")).to_have_count(120)
    shared = "#" + page.url.partition("#")[2]
    visit(page, "fit", shared)
    expect(page.locator("#view h2")).to_contain_text(f"→ {AWKWARD}")
    expect(find(page, "<b>P</b>", "Pathway <b>P</b>")).to_contain_text("members in the fit")
    assert page.locator("img, b").count() == 0 and page.locator("script").count() == 1


def test_search_slider_and_back(command: Command, page: Page) -> None:
    command("simulate hill --out sim")
    command("fit sim/expression.tsv --out fit")
    visit(page, "fit")
    drawn = page.locator("g[data-rank][display=inline]")
    before = drawn.count()
    page.press("#threshold", "ArrowLeft")
    expect(drawn).to_have_count(before - 1)
    assert page.evaluate(OVERPRINTED) == []

    view = find(page, "G1")
    rows = view.locator("[data-name=edges] tbody tr").all_inner_texts()
    assert rows and all("G1" in row.split() for row in rows)
    expect(find(page, "G", "Nothing is called G")).to_contain_text("Similar names")
    page.go_back()
    expect(page.locator("#search")).to_have_value("G1")
    page.go_back()
    expect(page.locator("#search")).to_have_value("")
    expect(drawn.first).to_be_attached()

    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.locator("g[data-gene] rect").first.evaluate("box => box.getBoundingClientRect().height") > 15


def test_counts_with_dropped_genes_and_traits(command: Command, page: Page, browser: Browser) -> None:
    random = np.random.default_rng(1)
    levels = np.repeat(random.normal(size=(4, 60)), 15, axis=0)
    counts = pd.DataFrame(random.poisson(50 * np.exp(levels)), [f"g{row}" for row in range(60)]).add_prefix("s")
    counts.loc["silent"] = 0
    sheet = {"group": np.where(levels[0] > 0, "high", "low"), "age": levels[20], "days": np.exp(levels[40])}
    traits = pd.DataFrame(sheet, counts.columns).assign(dead=random.integers(0, 2, 60))
    grn.fit(counts, "module-network", samples=traits, traits=["group", "age"], survival=["days", "dead"], out="fit")
    for _ in ["as written", "redrawn"]:
        visit(page, "fit")
        expect(page.locator("#part0")).to_contain_text("counts are normalised")
        expect(find(page, "silent")).to_contain_text("constant genes")
        view = find(page, "M1", "Module M1")
        assert view.locator("figure").count() == 4 and "Kaplan-Meier" in view.inner_text()
        command("report fit")

    plain = browser.new_page(java_script_enabled=False)
    plain.goto(Path("fit/report.html").absolute().as_uri())
    assert plain.locator("svg:visible").count() >= 6 and plain.locator("tbody tr").count() > 25
    assert not plain.locator("#search").is_visible()


def test_a_comparison_with_a_failed_learner(command: Command, page: Page) -> None:
    datasets = "".join(f'[[dataset]]\nname = "{name}"\nsimulate = {{ model = "hill", genes = 12 }}\n' for name in "ab")
    learners = "".join(f'[[learner]]\nkind = "{kind}"\n' for kind in ["ridge", "correlation", "forest", "external"])
    Path("grn.toml").write_text(f'[evaluate]\nfolds = 3\n{datasets}{learners}command = ["false", "{{output}}"]\n')
    with pytest.raises(Exception, match="exit status"):
        command("run grn.toml --out run")
    visit(page, "run")
    expect(page.locator("#part1")).to_contain_text("failed")

    table = page.locator("[data-name=leaderboard]").first
    header = table.get_by_role("button", name="forecast r2")
    for _ in ["ascending", "descending"]:
        header.press("Enter")
        assert set(table.locator("tbody td:nth-child(2)").all_text_contents()[2:]) == {"correlation", "external"}
    page.get_by_role("link", name="ridge").first.click()
    page.get_by_role("link", name="Back to the comparison").click()
    expect(page.locator("h1")).to_have_text("run")


@pytest.mark.skipif("GRN_TEST_DATA" not in os.environ, reason="needs GRN_TEST_DATA")
def test_the_glioblastoma_report_holds_everything(command: Command, page: Page) -> None:
    data = Path(os.environ["GRN_TEST_DATA"], "data/gbm")
    files = f"{data}/gbm-8000x119.tsv.gz --regulators {data}/gbm-regulators-800.txt --pathways {data}/gbm-15-sets.gmt"
    command(f"fit {files} --learner module-network --samples {data}/gbm-samples.tsv --out fit")
    command("report fit")
    assert Path("fit/report.html").stat().st_size < 8e6
    check_lookups(page, "fit")
    expect(find(page, "CHI3L1")).to_contain_text("Its module")
    assert "from 5 random sets" in (page.locator("#part0").text_content() or "")
