"use strict";
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

for (const figure of all("figure")) {
  const button = Object.assign(document.createElement("button"), { textContent: "Save SVG" });
  button.onclick = () => {
    const drawing = figure.querySelector("svg");
    const file = new Blob([new XMLSerializer().serializeToString(drawing)], { type: "image/svg+xml" });
    Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: `${drawing.dataset.name}.svg` }).click();
  };
  figure.querySelector("figcaption").append(button);
}

for (const header of all("th")) {
  header.onclick = () => {
    const body = header.closest("table").tBodies[0];
    const direction = header.ariaSort === "ascending" ? -1 : 1;
    const cell = (row) => row.cells[header.cellIndex].textContent;
    const compare = header.classList.contains("number") ? (a, b) => a - b : new Intl.Collator("en", { numeric: true }).compare;
    body.append(...[...body.rows].sort((a, b) => direction * compare(cell(a), cell(b))));
    all("th", header.parentNode).forEach((other) => (other.ariaSort = null));
    header.ariaSort = direction > 0 ? "ascending" : "descending";
  };
}

const slider = document.getElementById("threshold");
const search = document.getElementById("search");

function filterNetwork() {
  const wanted = search.value.trim().toLowerCase();
  const matches = (name) => name.toLowerCase().includes(wanted);
  const edges = all("g[data-rank]");
  const shown = edges.length - Number(slider.value);
  const [visible, near] = [new Set(), new Set()];
  for (const edge of edges) {
    const ends = [edge.dataset.from, edge.dataset.to];
    const [isShown, isMatch] = [edge.dataset.rank < shown, ends.some(matches)];
    edge.setAttribute("display", isShown ? "inline" : "none");
    edge.setAttribute("opacity", isMatch ? 1 : 0.08);
    if (isShown) ends.forEach((end) => visible.add(end));
    if (isShown && isMatch) ends.forEach((end) => near.add(end));
  }
  for (const node of all("g[data-gene]")) {
    node.setAttribute("display", visible.has(node.dataset.gene) ? "inline" : "none");
    node.setAttribute("opacity", near.has(node.dataset.gene) ? 1 : 0.15);
  }
  for (const row of all("table[data-name=edges] tbody tr")) {
    const [rank, regulator, target] = [...row.cells].map((cell) => cell.textContent);
    row.hidden = !(matches(regulator) || matches(target)) || (shown < edges.length && rank > shown);
  }
  const weakest = edges.find((edge) => edge.dataset.rank == shown - 1);
  document.getElementById("shown").textContent = `${weakest.dataset.score} (${shown} edges)`;
}

if (slider) {
  document.getElementById("controls").hidden = false;
  slider.oninput = search.oninput = filterNetwork;
  filterNetwork();
}
