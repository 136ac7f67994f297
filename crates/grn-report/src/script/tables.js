// Tables that sort, grow on demand, lead to views, and can be downloaded.

/** @typedef {{header: string, meaning: ?string, text?: string[], numbers?: (?number)[]}} Column */

const ROWS_AT_ONCE = 100;
const collator = new Intl.Collator("en", { numeric: true });

class Table {
  /** @param {string} name @param {Column[]} columns @param {number[]} [rows] */
  constructor(name, columns, rows) {
    this.name = name;
    this.columns = columns;
    this.rows = rows ?? [...(columns[0]?.text ?? columns[0]?.numbers ?? []).keys()];
  }

  /** @param {string} header @returns {(string | number | null)[]} */
  cells(header) {
    const column = this.columns.find((column) => column.header === header);
    return column?.text ?? column?.numbers ?? [];
  }

  /** @param {string} header @returns {(string | number | null)[]} */
  values(header) {
    const cells = this.cells(header);
    return this.rows.map((row) => cells[row]);
  }

  /** The rows with this value. @param {string} header @param {string} value @returns {Table} */
  where(header, value) {
    const cells = this.cells(header);
    return new Table(this.name, this.columns, this.rows.filter((row) => cells[row] === value));
  }

  /** Blanks come last in both directions. @param {Column} column @param {1 | -1} direction */
  sort(column, direction) {
    const cells = this.cells(column.header);
    const isBlank = (row) => cells[row] === null || cells[row] === "";
    const compare = column.numbers ? (a, b) => a - b : collator.compare;
    this.rows = this.rows.toSorted((a, b) => isBlank(a) - isBlank(b) || direction * compare(cells[a], cells[b]));
  }

  /** @returns {string} */
  text() {
    const quoted = (text) => (/["\t\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
    const cell = (column, row) => (column.text ? quoted(guarded(column.text[row])) : (column.numbers[row] ?? ""));
    const rows = this.rows.map((row) => this.columns.map((column) => cell(column, row)));
    return [this.columns.map((column) => column.header), ...rows].map((cells) => `${cells.join("\t")}\n`).join("");
  }
}

/** @param {?number} value @returns {string} */
function shortNumber(value) {
  if (value === null || (Number.isInteger(value) && Math.abs(value) < 1e9)) return String(value ?? "");
  return Math.abs(value) < 1e-4 ? value.toExponential(2) : String(Number(value.toPrecision(3)));
}

/**
 * @param {Table} whole
 * @param {(header: string, text: string) => ?string} kindOf The kind of view that a cell leads to.
 * @returns {Element}
 */
function showTable(whole, kindOf) {
  const table = new Table(whole.name, whole.columns, whole.rows);
  const [regulators, targets] = [table.cells("regulator"), table.cells("target")];
  const isOfEdges = table.name === "edges";
  const [body, status] = [html("tbody"), html("span")];
  const more = html("button", { onclick: () => extend() }, "Show more");

  const cell = (column, row) => {
    if (column.numbers) return html("td", { class: "number" }, shortNumber(column.numbers[row]));
    const kind = kindOf(column.header, column.text[row]);
    return html("td", {}, kind ? link(kind, column.text[row]) : column.text[row]);
  };
  const behind = (row) => html("td", {}, html("a", { href: address({ regulator: regulators[row], target: targets[row] }) }, "data"));
  function extend() {
    const next = table.rows.slice(body.rows.length, body.rows.length + ROWS_AT_ONCE);
    body.append(...next.map((row) => html("tr", {}, table.columns.map((column) => cell(column, row)), isOfEdges && behind(row))));
    more.hidden = body.rows.length === table.rows.length;
    status.textContent = `${more.hidden ? "" : `${body.rows.length.toLocaleString("en")} of `}${count(table.rows.length, "row")} `;
  }
  const title = (column) => column.header.replaceAll("_", " ");
  const headers = table.columns.map((column) => {
    const header = html("th", { class: column.numbers && "number", title: column.meaning, scope: "col" });
    const sort = () => {
      const direction = header.ariaSort === "ascending" ? -1 : 1;
      for (const other of headers) other.ariaSort = null;
      header.ariaSort = direction > 0 ? "ascending" : "descending";
      table.sort(column, direction);
      body.replaceChildren();
      extend();
    };
    header.append(html("button", { onclick: sort }, title(column)));
    return header;
  });
  extend();

  const save = () => download(`${table.name}.tsv`, "text/tab-separated-values", table.text());
  const meanings = table.columns.filter((column) => column.meaning).map((column) => [html("dfn", {}, title(column)), `: ${column.meaning}. `]);
  return html("div", { class: "table", "data-name": table.name },
    html("div", { class: "scroll" }, html("table", {}, html("thead", {}, html("tr", {}, headers, isOfEdges && html("th", {}, "behind it"))), body)),
    html("p", { class: "note" }, status, more, " ", html("button", { onclick: save }, "Download table")),
    html("p", { class: "note" }, meanings));
}
