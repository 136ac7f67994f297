// Starts the page. The address alone decides what is shown, so that it can be shared and Back works.

const byId = (id) => document.getElementById(id);

/** @param {Result} result */
async function route(result) {
  const hash = location.hash;
  const place = new URLSearchParams(hash.slice(1));
  const view = await viewAt(place, result);
  if (hash !== location.hash) return;
  [byId("view").hidden, byId("overview").hidden] = [!view, Boolean(view)];
  byId("search").value = place.get("gene") ?? place.get("module") ?? place.get("pathway") ?? "";
  if (!view) {
    byId("view").replaceChildren();
    return byId(hash.slice(1))?.scrollIntoView();
  }
  const [title, ...content] = view;
  byId("view").replaceChildren(html("section", {}, html("h2", {}, title), content));
  for (const map of all("g[data-rows]", byId("view"))) fillHeatMap(map, result);
  all("figure", byId("view")).forEach(addSaveButton);
  scrollTo(0, 0);
}

/** @param {Result} result */
function startSearch(result) {
  const box = byId("search");
  const go = () => {
    const text = box.value.trim();
    const { kind, name } = result.find(text)[0] ?? { kind: "gene", name: text };
    location.hash = text ? address({ [kind]: name }) : "";
  };
  box.oninput = (event) => {
    // Picking a suggestion is no typing.
    if (event.inputType === "insertReplacementText" || (!event.inputType && box.value)) return go();
    const suggestions = box.value.trim() ? result.suggest(box.value.trim()) : [];
    byId("suggestions").replaceChildren(...suggestions.map(({ kind, name }) => html("option", { value: name }, kind)));
  };
  byId("finder").onsubmit = (event) => {
    event.preventDefault();
    go();
  };
  byId("finder").hidden = false;
}

function startSlider() {
  const [slider, edges] = [byId("threshold"), all("g[data-rank]")];
  slider.oninput = () => {
    const shown = edges.filter((edge) => Number(edge.dataset.rank) < slider.value);
    const ends = new Set(shown.flatMap((edge) => [edge.dataset.from, edge.dataset.to]));
    for (const edge of edges) edge.setAttribute("display", shown.includes(edge) ? "inline" : "none");
    for (const node of all("g[data-gene]")) node.setAttribute("display", ends.has(node.dataset.gene) ? "inline" : "none");
    byId("shown").textContent = `${count(shown.length, "edge")}, down to a score of ${shown[0].dataset.score}`;
  };
  slider.oninput();
  byId("controls").hidden = false;
}

async function start() {
  all("figure").forEach(addSaveButton);
  if (byId("threshold")) startSlider();
  const places = all(".table");
  const tables = await Promise.all(places.map(async (place) => new Table(place.dataset.name, await unpack(place).json())));
  // A comparison has tables, and no views.
  const [index, values] = byId("index") ? await Promise.all([unpack(byId("index")).json(), unpack(byId("values")).arrayBuffer()]) : [];
  const result = index && new Result(index, new Uint8Array(values), new Map(tables.map((table) => [table.name, table])));
  places.forEach((place, number) => place.replaceWith(showTable(tables[number], result?.kindOf ?? (() => null))));
  if (result) {
    startSearch(result);
    onhashchange = () => route(result);
    await route(result);
  }
  document.body.dataset.ready = "true";
}

start();
