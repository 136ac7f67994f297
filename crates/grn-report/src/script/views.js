// The view of one gene, edge, module or pathway. Each function gives its title and its content.

/** @typedef {[string, ...any[]]} View */

const MISSING_BYTE = 255;
const SUGGESTIONS = 12;

/** All that `index.rs` packed, with the tables of the page. */
class Result {
  /** @param {any[]} packed @param {Uint8Array} values @param {Map<string, Table>} tables */
  constructor([index, scales, activities], values, tables) {
    Object.assign(this, index, { scales, activities, values, tables });
    const byName = (items) => new Map(items.map((item) => [item.name, item]));
    this.rows = new Map(index.names.map((name, row) => [name, row]));
    this.leftOut = new Map(Object.entries(index.leftOut).flatMap(([noun, names]) => names.map((name) => [name, noun])));
    this.regulons = new Map(index.regulons);
    this.modules = byName(index.modules);
    this.pathways = byName(index.pathways);
    const entries = (kind, names) => [...names].map((name) => ({ kind, name, key: name.toLowerCase() }));
    this.entries = [entries("gene", this.rows.keys()), entries("module", this.modules.keys()), entries("pathway", this.pathways.keys()), entries("gene", this.leftOut.keys())].flat();
  }

  /** Those called exactly this, and then those that differ in letter case. @param {string} text */
  find(text) {
    const found = this.entries.filter((entry) => entry.key === text.toLowerCase());
    return found.toSorted((a, b) => (b.name === text) - (a.name === text));
  }

  /** @param {string} text */
  suggest(text) {
    const key = text.toLowerCase();
    const found = this.entries.filter((entry) => entry.key.includes(key));
    return found.toSorted((a, b) => b.key.startsWith(key) - a.key.startsWith(key) || a.key.length - b.key.length).slice(0, SUGGESTIONS);
  }

  /** The kind of view that a cell of a table leads to. @param {string} header @param {string} text @returns {?string} */
  kindOf = (header, text) => {
    if (["module", "name"].includes(header) && this.modules.has(text)) return "module";
    if (["pathway", "set", "most enriched in"].includes(header) && this.pathways.has(text)) return "pathway";
    return ["regulator", "target", "gene", "name"].includes(header) && this.rows.has(text) ? "gene" : null;
  };

  /** @param {string} name @returns {Table} */
  table(name) {
    return this.tables.get(name) ?? new Table(name, []);
  }

  /** A table under a heading, unless it is empty. @param {?string} title @param {Table} table */
  show(title, table) {
    return table.rows.length > 0 && [title && html("h3", {}, title), showTable(table, this.kindOf)];
  }

  /** @param {number} row @returns {number[]} */
  valuesOf(row) {
    const [[low, step], length] = [this.scales[row], this.samples.length];
    return Array.from(this.values.subarray(row * length, (row + 1) * length), (byte) => (byte === MISSING_BYTE ? NaN : low + step * byte));
  }
}

/** What `pack::part` drew in advance. @param {string} kind @param {string} name @returns {Promise<?DocumentFragment>} */
async function part(kind, name) {
  const packed = all(`template[data-part=${kind}]`).find((template) => template.dataset.name === name);
  return packed && Object.assign(html("template"), { innerHTML: await unpack(packed).text() }).content;
}

/** @param {string} title @param {string} kind @param {Iterable<string>} names */
function related(title, kind, names) {
  const distinct = [...new Set(names)];
  return distinct.length > 0 && html("p", { class: "names" }, `${title}: `, distinct.map((name) => [link(kind, name), " "]));
}

/** @param {string} name @param {Result} result */
async function activity(name, result) {
  const [names, samples, values] = result.activities ?? [[]];
  if (!names.includes(name)) return null;
  const columns = [{ header: "sample", text: samples }, { header: "activity", meaning: "in standard deviations across the samples", numbers: values[names.indexOf(name)] }];
  return [html("h3", {}, "Activity"), await part("activity", name), result.show(null, result.table("associations").where("name", name)),
    samples.length > 0 && html("details", {}, html("summary", {}, "In each sample"), result.show(null, new Table("activity", columns)))];
}

/** @param {string} name @param {Result} result @returns {Promise<View>} */
async function geneView(name, result) {
  if (!result.rows.has(name)) return [name, html("p", {}, `It was read, and left out of the fit as one of the ${result.leftOut.get(name)}s.`)];
  const [row, edges, modules] = [result.rows.get(name), result.table("edges"), [...result.modules.values()]];
  const [incoming, outgoing] = [edges.where("target", name), edges.where("regulator", name)];
  const selected = [incoming, outgoing].map((side) => side.where("selected", "yes"));
  const others = new Table("edges", edges.columns, [incoming, outgoing].flatMap((side) => side.where("selected", "no").rows));
  const side = (title, header, own) => own.rows.length > 0 && [result.show(title, own), copyButton(`Copy ${count(own.rows.length, header)}`, own.values(header))];
  const home = modules.filter((module) => module.genes.includes(row)).map((module) => module.name);
  const nature = result.alterations.includes(row) ? "An alteration" : row >= result.scales.length ? "A regulator of the prior that was not measured" : row >= result.genes ? "An extra regulator" : "A gene";
  const regulon = result.regulons.get(name)?.map((gene) => result.names[gene]);
  return [name,
    html("p", {}, `${nature}, with ${count(selected[0].rows.length, "selected regulator")} and ${count(selected[1].rows.length, "selected target")}.`,
      modules.length > 0 && row < result.genes && home.length === 0 && " It fits no module."),
    related("Its module", "module", home),
    related("Modules whose rules test it", "module", modules.filter((module) => module.tested.includes(row)).map((module) => module.name)),
    related("Its pathways", "pathway", [...result.pathways.values()].filter((set) => set.members.includes(row)).map((set) => set.name)),
    selected.some((own) => own.rows.length) && neighbourhood(name, selected, result),
    side("Regulators", "regulator", selected[0]),
    side("Targets", "target", selected[1]),
    regulon && [html("h3", {}, "Regulon"), html("p", { class: "note" }, "The genes that its activity is measured by."), nameList("gene", regulon), await activity(name, result)],
    result.show("Support in the data", result.table("support").where("regulator", name)),
    result.show("Its best edges that are not selected", others)];
}

/** @param {string} regulator @param {string} target @param {Result} result @returns {View} */
function edgeView(regulator, target, result) {
  const rows = [regulator, target].map((name) => result.rows.get(name));
  const edge = result.table("edges").where("regulator", regulator).where("target", target);
  return [`${regulator} → ${target}`,
    html("p", {}, "The edge from ", link("gene", regulator), " to ", link("gene", target), edge.values("selected")[0] === "yes" ? " is selected." : " is not selected."),
    rows.every((row) => row < result.scales.length) ? html("div", { class: "row" }, dataBehind(rows, result)) : html("p", {}, "The regulator was not measured, so there is nothing to draw."),
    result.show(null, edge)];
}

/** The two against each other and, if there are series, through time. @param {number[]} rows @param {Result} result */
function dataBehind(rows, result) {
  const [names, [xs, ys]] = [rows.map((row) => result.names[row]), rows.map((row) => result.valuesOf(row))];
  const [colours, isAlteration] = [new Map(result.groups?.colours), result.alterations.includes(rows[0])];
  // An alteration is 0 or 1, so its dots are spread sideways.
  const jitter = (sample) => (isAlteration ? 0.4 * (((sample * 0.618) % 1) - 0.5) : 0);
  const dots = xs.map((x, sample) => ({ x: x + jitter(sample), y: ys[sample], colour: colours.get(result.groups?.labels[sample]) ?? "#555" }));
  const shown = result.samples.length < result.allSamples ? `${result.samples.length} of ${count(result.allSamples, "sample")}` : count(result.allSamples, "sample");
  const caption = `${shown}, as they were fitted: ${result.transform}.${result.groups ? ` Colours are ${result.groups.name}.` : ""}`;
  const series = [...Map.groupBy([...xs.keys()].filter((sample) => result.times[sample]), (sample) => result.times[sample][0]).values()];
  const key = [[names[0], result.signColours["-"]], [names[1], result.signColours["+"]]];
  const course = (samples, end) => {
    const [values, [, , mean, sd]] = [[xs, ys][end], result.scales[rows[end]]];
    return samples.map((sample) => ({ x: result.times[sample][1], y: (values[sample] - mean) / sd, colour: key[end][1] })).toSorted((a, b) => a.x - b.x);
  };
  const lines = series.slice(0, NEIGHBOURS).flatMap((samples) => [course(samples, 0), course(samples, 1)]);
  return [scatter({ caption, axes: names, dots, key: [...colours] }),
    lines.length > 0 && scatter({ caption: `Both genes through time, in ${lines.length / 2} of ${series.length} series.`, axes: ["time", "standard deviations"], lines, key })];
}

/** @param {string} name @param {Result} result @returns {Promise<View>} */
async function moduleView(name, result) {
  const { genes, tested, pathways } = result.modules.get(name);
  const named = (rows) => rows.map((row) => result.names[row]);
  return [`Module ${name}`,
    result.show(null, result.table("modules").where("module", name)),
    html("h3", {}, "Genes"), nameList("gene", named(genes)),
    related("Its rules test", "gene", named(tested)), related("They use the pathways", "pathway", pathways),
    result.show("Enrichment", result.table("enrichment").where("module", name)),
    await activity(name, result), await part("module", name)];
}

/** @param {string} name @param {Result} result @returns {View} */
function pathwayView(name, result) {
  const { description, members } = result.pathways.get(name);
  const modules = [...result.modules.values()].filter((module) => module.pathways.includes(name));
  const [edges, names] = [result.table("edges").where("selected", "yes"), new Set(members.map((row) => result.names[row]))];
  const [regulators, targets] = [edges.cells("regulator"), edges.cells("target")];
  return [`Pathway ${name}`,
    html("p", {}, `${count(members.length, "member")} in the fit. `, description && `Its file says: ${description}`),
    nameList("gene", [...names]),
    related("Modules with a disjunction within it", "module", modules.map((module) => module.name)),
    result.show("Its use in the trees", result.table("pathways").where("pathway", name)),
    result.show("Modules that are enriched in it", result.table("enrichment").where("set", name)),
    result.show("Selected edges among its members", new Table("edges", edges.columns, edges.rows.filter((row) => names.has(regulators[row]) && names.has(targets[row]))))];
}

/** @param {string} text @param {Result} result @returns {View} */
function notFound(text, result) {
  const similar = result.suggest(text);
  return [`Nothing is called ${text}`, html("p", {}, "No gene, regulator, module or pathway of this result has that name."),
    similar.length > 0 && html("p", { class: "names" }, "Similar names: ", similar.map(({ kind, name }) => [link(kind, name), " "]))];
}

/** The view that an address names, if any. @param {URLSearchParams} place @param {Result} result @returns {Promise<?View>} */
async function viewAt(place, result) {
  if (place.has("regulator") && place.has("target")) {
    const ends = [place.get("regulator"), place.get("target")];
    const unknown = ends.find((name) => !result.rows.has(name));
    return unknown === undefined ? edgeView(...ends, result) : notFound(unknown, result);
  }
  const views = { gene: geneView, module: moduleView, pathway: pathwayView };
  const kind = Object.keys(views).find((kind) => place.has(kind));
  if (!kind) return null;
  const found = result.find(place.get(kind));
  const entry = found.find((entry) => entry.kind === kind);
  if (!entry) return notFound(place.get(kind), result);
  const [title, ...content] = await views[kind](entry.name, result);
  const namesakes = found.filter((other) => other !== entry).map((other) => html("p", {}, `There is also the ${other.kind} `, link(other.kind, other.name), "."));
  return [title, namesakes, content];
}
