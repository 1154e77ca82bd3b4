// Typesets the prose of a Markdown file. It comes as a tree, so no text of it is ever read as markup.

import { button, h } from "../dom.js";
import { highlight } from "../highlight.js";
import { spans } from "../source.js";
import { transcript } from "./transcript.js";

/**
 * What the prose may ask of the page around it.
 * @typedef {object} Reader
 * @property {string} path Of the file, from which its links start.
 * @property {(path: string) => HTMLAnchorElement | undefined} linkTo An empty link, if the page can open that file.
 * @property {(line: number) => void} [reveal] Without an editor to show it, the model is set among the prose.
 * @property {(words: string[]) => (() => unknown) | undefined} [actionFor] What does here what a quoted command does.
 */

/** Only serves to resolve relative addresses. Nothing is fetched from it. */
const FOLDER = "file:///";
const WEB_PROTOCOLS = ["http:", "https:", "mailto:"];

const TAGS = /** @type {const} */ ({
  paragraph: "p",
  quote: "blockquote",
  item: "li",
  emphasis: "em",
  strong: "strong",
  struck: "s",
  code: "code",
  break: "br",
  rule: "hr",
  plain: "span",
});
/** The page's own name is the only `h1`. */
const HEADINGS = /** @type {const} */ (["h2", "h3", "h4", "h5", "h6"]);

/** @type {(node: ProseNode) => string} */
export const textOf = ({ element, children }) =>
  element.kind === "text" ? element.text : children.map(textOf).join("");

/** What a link calls a heading, as on GitHub. @param {string} heading */
const slugOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");

/**
 * @param {ProseNode[]} nodes
 * @param {Reader} reader
 */
export const typeset = (nodes, reader) => h("article", { class: "typeset" }, each(nodes, reader));

/** @type {(nodes: ProseNode[], reader: Reader) => (Node | string)[]} */
const each = (nodes, reader) => nodes.map((node) => one(node, reader));

/**
 * @param {ProseNode} node
 * @param {Reader} reader
 * @returns {Node | string}
 */
function one(node, reader) {
  const { element, children } = node;
  switch (element.kind) {
    case "text":
      return element.text;
    case "front_matter":
      return "";
    case "heading":
      return h(HEADINGS[element.level - 1] ?? "h6", { "data-slug": slugOf(textOf(node)) }, each(children, reader));
    case "list":
      return h(element.start === null ? "ul" : "ol", { start: element.start }, each(children, reader));
    case "table":
      return table(children, element.columns, reader);
    case "link":
      return link(element.address, each(children, reader), reader);
    case "picture":
      return h("span", { class: "omitted" }, `[Picture: ${textOf(node)}]`);
    case "model":
      return model(textOf(node), element.lines, reader);
    case "block":
      return /^console\b/.test(element.label) ? transcript(textOf(node), reader) : block(textOf(node));
    case "table_head":
    case "row":
    case "cell":
      return textOf(node);
    default:
      return h(TAGS[element.kind], {}, each(children, reader));
  }
}

/** It can be scrolled sideways, also by keyboard. @param {import("../dom.js").Child} content */
const block = (content) => h("pre", { tabindex: 0 }, content);

/**
 * @param {ProseNode[]} rows
 * @param {Align[]} columns
 * @param {Reader} reader
 */
function table(rows, columns, reader) {
  const row = (/** @type {ProseNode} */ { element, children }) => {
    const tag = element.kind === "table_head" ? "th" : "td";
    const cells = children.map((cell, at) => h(tag, { class: columns[at] }, each(cell.children, reader)));
    return h("tr", {}, cells);
  };
  return h("div", { class: "wide" }, h("table", {}, rows.map(row)));
}

/**
 * A link that leads neither to the web nor to something that the page can show is just its text.
 * @param {string} address
 * @param {(Node | string)[]} content
 * @param {Reader} reader
 */
function link(address, content, reader) {
  const anchor = anchorFor(address, reader) ?? h("span");
  anchor.append(h("span", {}, content));
  return anchor;
}

/**
 * @param {string} address
 * @param {Reader} reader
 */
function anchorFor(address, reader) {
  try {
    const url = new URL(address, FOLDER + reader.path.split("/").map(encodeURIComponent).join("/"));
    if (WEB_PROTOCOLS.includes(url.protocol)) {
      return h("a", { href: url.href, target: "_blank", rel: "noopener noreferrer" });
    }
    if (!url.href.startsWith(FOLDER)) return;
    const path = decodeURIComponent(url.pathname.slice(1));
    return path === reader.path && url.hash ? toSection(decodeURIComponent(url.hash.slice(1))) : reader.linkTo(path);
  } catch {
    // It is no address at all.
  }
}

/** The address bar is left alone, as its `#` part is the page's own. @param {string} slug */
function toSection(slug) {
  const onclick = (/** @type {MouseEvent} */ event) => {
    event.preventDefault();
    const heading = anchor.closest(".typeset")?.querySelector(`[data-slug="${CSS.escape(slug)}"]`);
    heading?.scrollIntoView();
  };
  const anchor = h("a", { href: location.search, onclick });
  return anchor;
}

/**
 * A block of the model. Beside an editor it is only pointed at, so that there is one place to read and edit it.
 * @param {string} code
 * @param {Lines} lines
 * @param {Reader} reader
 */
function model(code, { first, last }, { reveal }) {
  const lines = highlight(code.trim(), false, []).map(spans);
  if (!reveal) return block(h("code", { class: "snippet" }, ...lines.map((line) => [line, "\n"])));
  const where = first === last ? `Line ${first}` : `Lines ${first}–${last}`;
  const start = h("code", { class: "snippet" }, lines[0], lines.length > 1 && " …");
  const attributes = { class: "excerpt", title: "Show in the model", "data-key": where };
  return button([h("span", {}, where), start], () => reveal(first), attributes);
}
