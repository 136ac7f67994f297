// Building blocks. Text is only ever set as text, so that no name can become markup.

const all = (selector, within = document) => [...within.querySelectorAll(selector)];

/** @param {string} namespace @returns {(tag: string, attributes?: object, ...children: any[]) => Element} */
const builder = (namespace) => (tag, attributes = {}, ...children) => {
  const element = document.createElementNS(namespace, tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (value != null) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child != null && child !== false) element.append(child);
  return element;
};
const html = builder("http://www.w3.org/1999/xhtml");
const svg = builder("http://www.w3.org/2000/svg");

/** @param {Record<string, string>} place @returns {string} */
const address = (place) => `#${new URLSearchParams(place)}`;

/** @param {string} kind @param {string} name @returns {Element} */
const link = (kind, name) => html("a", { href: address({ [kind]: name }) }, name);

/** @param {number} number @param {string} noun @returns {string} */
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** What `pack.rs` put into an element. @param {HTMLElement} element @returns {Response} */
function unpack(element) {
  const text = atob(element.dataset.packed);
  const bytes = new Uint8Array(text.length);
  for (let place = 0; place < text.length; place++) bytes[place] = text.charCodeAt(place);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

/** @param {string} name @param {string} type @param {string} content */
function download(name, type, content) {
  html("a", { href: URL.createObjectURL(new Blob([content], { type })), download: name }).click();
}

/** A spreadsheet would run a name such as `=A1`. @param {string} text @returns {string} */
const guarded = (text) => (/^([=@\t\r]|[-+].)/.test(text) && Number.isNaN(Number(text)) ? `'${text}` : text);

/** @param {string} title @param {string[]} names @returns {Element} */
function copyButton(title, names) {
  const button = html("button", {}, title);
  button.onclick = async () => {
    const text = names.map(guarded).join("\n");
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = `Copied ${count(names.length, "name")}`;
    } catch {
      // A page that is served without TLS may not write to the clipboard.
      const box = html("textarea", { readonly: "", rows: 6 }, text);
      button.replaceWith(box);
      box.select();
    }
  };
  return button;
}

/** Links to views, with a button that copies their names. @param {string} kind @param {string[]} names @returns {Element[]} */
const nameList = (kind, names) => [
  html("p", { class: "names" }, names.map((name) => [link(kind, name), " "])),
  copyButton(`Copy ${count(names.length, "name")}`, names),
];
