// The figures that there are too many of to draw in advance, and the saving of any figure.

/** @typedef {{x: number, y: number, colour: string}} Dot */

const LONGEST_LABEL = 26;
const NEIGHBOURS = 25;

/** @param {number} x @param {number} y @param {string} anchor @param {string} text @returns {Element} */
function label(x, y, anchor, text) {
  const letters = [...text];
  return svg("text", { x, y, "text-anchor": anchor }, letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("")}…` : text);
}

/** @param {string} name @param {string} caption @param {number} width @param {number} height @returns {Element} */
function figure(name, caption, width, height, ...drawing) {
  const style = { "font-family": "Helvetica, Arial, sans-serif", "font-size": 11, fill: "#222" };
  const frame = { width, height, viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": caption, "data-name": name };
  const picture = svg("svg", { ...frame, ...style }, svg("rect", { width: "100%", height: "100%", fill: "#fff" }), drawing);
  return html("figure", { style: `width:${width}px` }, html("div", { class: "wide", tabindex: 0 }, picture), html("figcaption", {}, caption));
}

/** The saved file has the caption in it, and no links. @param {Element} shown */
function addSaveButton(shown) {
  const [LINE, LETTER] = [14, 6];
  const save = () => {
    const picture = shown.querySelector("svg").cloneNode(true);
    const { width, height } = picture.viewBox.baseVal;
    const lines = picture.getAttribute("aria-label").match(new RegExp(`\\S.{0,${Math.floor(width / LETTER) - 3}}(?=\\s|$)|\\S+`, "g")) ?? [];
    picture.append(...lines.map((line, row) => svg("text", { x: 8, y: height + LINE * (row + 1), fill: "#555" }, line)));
    const whole = height + LINE * lines.length + 8;
    picture.setAttribute("height", whole);
    picture.setAttribute("viewBox", `0 0 ${width} ${whole}`);
    for (const anchor of all("a", picture)) anchor.replaceWith(...anchor.childNodes);
    for (const hidden of all("[display=none]", picture)) hidden.remove();
    // One control character in a name would be fatal to XML.
    const text = new XMLSerializer().serializeToString(picture).replace(/[\p{Cc}\ufffe\uffff]/gu, " ");
    download(`${picture.dataset.name}.svg`, "image/svg+xml", text);
  };
  shown.querySelector("figcaption").append(html("button", { onclick: save }, "Save SVG"));
}

/** Colours the cells that `tree.rs` left empty. @param {Element} map @param {Result} result */
function fillHeatMap(map, result) {
  const { shades, range, missing } = result.heat;
  const columns = JSON.parse(map.dataset.columns);
  const paths = new Map();
  JSON.parse(map.dataset.rows).forEach((gene, row) => {
    const [values, [, , mean, sd]] = [result.valuesOf(gene), result.scales[gene]];
    columns.forEach((sample, column) => {
      const level = Math.max(-1, Math.min(1, (values[sample] - mean) / sd / range));
      const shade = shades[Math.round(((level + 1) / 2) * (shades.length - 1))] ?? missing;
      paths.set(shade, `${paths.get(shade) ?? ""}M${column} ${row}h1`);
    });
  });
  for (const [stroke, d] of paths) map.append(svg("path", { stroke, d }));
}

/** A gene between its regulators and its targets. @param {string} name @param {Table[]} sides @param {Result} result @returns {Element} */
function neighbourhood(name, [incoming, outgoing], result) {
  const [WIDTH, SIDE, ROW, TOP, HALF_BOX] = [760, 190, 16, 50, Math.min(name.length, LONGEST_LABEL) * 4 + 8];
  const rows = Math.min(NEIGHBOURS, Math.max(incoming.rows.length, outgoing.rows.length));
  const middle = TOP + (ROW * (rows - 1)) / 2;
  const arrow = (from, to, sign) => {
    const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
    const [length, colour] = [Math.hypot(dx, dy), result.signColours[sign] ?? result.signColours[""]];
    const d = sign === "-" ? `M0 0H${length}m0 -4v8` : `M0 0H${length - 7}m0 -3l6 3l-6 3z`;
    return svg("path", { d, transform: `translate(${from}) rotate(${(Math.atan2(dy, dx) * 180) / Math.PI})`, stroke: colour, fill: colour, "stroke-width": 1.2 });
  };
  // The box is as tall as its arrows need, so that their heads stay apart.
  const side = (edges, header, direction) => {
    const [names, signs] = [edges.values(header).slice(0, NEIGHBOURS), edges.values("sign")];
    return names.map((other, place) => {
      const offset = place - (names.length - 1) / 2;
      const [outer, inner] = [[WIDTH / 2 + direction * SIDE, middle + ROW * offset], [WIDTH / 2 + direction * (HALF_BOX + 3), middle + 9 * offset]];
      const text = label(outer[0] + direction * 5, outer[1] + 4, direction < 0 ? "end" : "start", other);
      return [direction < 0 ? arrow(outer, inner, signs[place]) : arrow(inner, outer, signs[place]), svg("a", { href: address({ gene: other }) }, text)];
    });
  };
  const key = [["+", "rises with it"], ["-", "falls with it"]].map(([sign, text], place) => [
    arrow([250 + 140 * place, 12], [280 + 140 * place, 12], sign), label(286 + 140 * place, 16, "start", text)]);
  const boxHeight = Math.max(20, 9 * rows);
  const isCut = Math.max(incoming.rows.length, outgoing.rows.length) > NEIGHBOURS;
  return figure(name, `The selected regulators (left) and targets (right) of ${name}${isCut ? `: the best ${NEIGHBOURS} of each` : ""}.`, WIDTH, TOP + ROW * rows + 4,
    key, side(incoming, "regulator", -1), side(outgoing, "target", 1),
    svg("rect", { x: WIDTH / 2 - HALF_BOX, y: middle - boxHeight / 2, width: 2 * HALF_BOX, height: boxHeight, rx: 4, fill: "#333" }),
    svg("g", { fill: "#fff" }, label(WIDTH / 2, middle + 4, "middle", name)));
}

/** From values to pixels, with a few round values. @param {number[]} values @param {number} from @param {number} to */
function axis(values, from, to) {
  const [lowest, highest] = values.length ? [Math.min(...values), Math.max(...values)] : [0, 1];
  const room = 0.04 * (highest - lowest) || 0.5;
  const [low, span] = [lowest - room, highest - lowest + 2 * room];
  const step = [1, 2, 5, 10].map((factor) => factor * 10 ** Math.floor(Math.log10(span / 5))).find((step) => span / step <= 5.5);
  const ticks = Array.from({ length: 6 }, (_, place) => (Math.ceil(low / step) + place) * step).filter((tick) => tick <= low + span);
  return { ticks: ticks.map((tick) => Number(tick.toPrecision(10))), at: (value) => Math.round(10 * (from + ((value - low) / span) * (to - from))) / 10 };
}

/**
 * @param {{caption: string, axes: string[], dots?: Dot[], lines?: Dot[][], key?: string[][]}} chart `key` has names with their colours.
 * @returns {Element}
 */
function scatter({ caption, axes, dots = [], lines = [], key = [] }) {
  const [LEFT, RIGHT, TOP, BOTTOM] = [62, 350, 10, 270];
  const known = (points) => points.filter((point) => Number.isFinite(point.x + point.y));
  const points = known([...dots, ...lines.flat()]);
  const [x, y] = [axis(points.map((point) => point.x), LEFT, RIGHT), axis(points.map((point) => point.y), BOTTOM, TOP)];
  const line = (own) => svg("polyline", { points: known(own).map((point) => [x.at(point.x), y.at(point.y)]).join(" "), fill: "none", stroke: own[0].colour, opacity: 0.6 });
  const keyWidth = Math.max(0, ...key.map(([name]) => 24 + 7 * Math.min(name.length, LONGEST_LABEL)));
  return figure(axes.join(" "), caption, RIGHT + 16 + keyWidth, BOTTOM + 40,
    y.ticks.map((tick) => [svg("path", { d: `M${LEFT} ${y.at(tick)}H${RIGHT}`, stroke: "#eee" }), label(LEFT - 5, y.at(tick) + 4, "end", String(tick))]),
    x.ticks.map((tick) => [svg("path", { d: `M${x.at(tick)} ${BOTTOM}v4`, stroke: "#444" }), label(x.at(tick), BOTTOM + 16, "middle", String(tick))]),
    svg("path", { d: `M${LEFT} ${TOP}V${BOTTOM}H${RIGHT}`, stroke: "#444", fill: "none" }),
    label((LEFT + RIGHT) / 2, BOTTOM + 33, "middle", axes[0]),
    svg("g", { transform: `translate(12 ${(TOP + BOTTOM) / 2}) rotate(-90)` }, label(0, 0, "middle", axes[1])),
    lines.map(line),
    known(dots).map((dot) => svg("circle", { cx: x.at(dot.x), cy: y.at(dot.y), r: 2.6, fill: dot.colour, opacity: 0.8 })),
    key.map(([name, fill], row) => [svg("rect", { x: RIGHT + 14, y: TOP + 15 * row, width: 10, height: 10, fill }), label(RIGHT + 28, TOP + 9 + 15 * row, "start", name)]));
}
