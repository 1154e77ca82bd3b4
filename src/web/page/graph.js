// A frame as a graph. Atoms are boxes; numbers, strings and the atoms of enums are written inside them.

import { classes, counted, h, svg } from "./dom.js";
import { values } from "./instance/tables.js";
import { layout } from "./layout.js";

/** @import { Frame, Scene } from "./instance/frame.js" */
/** @import { Route, Size, Spot } from "./layout.js" */

const MOST_NODES = 150;
const MOST_EDGES = 400;
const MOST_CHARACTERS = 36;
const HUES = 8;
/** The width of a character and the height of a line, at the size of type that `results.css` sets. */
const CHARACTER = 7.3;
const LINE = 16;
const PADDING = 7;
const LOOP = 24;
const MARGIN = 8;

/** @typedef {{ tags: string[], attributes: Map<string, Tuple[]> }} Box */
/** @typedef {{ from: Atom, to: Atom, label: string, hue: number, dashed: boolean, middles: Tuple[] }} Edge */
/** @typedef {{ boxes: Map<Atom, Box>, edges: Map<string, Edge>, notes: [string, string][] }} Graph */

/**
 * @param {Scene} scene
 * @param {Frame} frame
 * @param {Set<string>} hidden The labels of the relations to leave out.
 * @returns {Graph}
 */
function graphOf(scene, frame, hidden) {
  /** @type {Graph} */
  const { boxes, edges, notes } = { boxes: new Map(), edges: new Map(), notes: [] };
  const box = (/** @type {Atom} */ atom) => {
    /** @type {Box} */
    const found = boxes.get(atom) ?? { tags: [], attributes: new Map() };
    boxes.set(atom, found);
    return found;
  };
  const atoms = [...frame.families.values()].flat();
  (atoms.every(scene.isValue) ? atoms : atoms.filter((atom) => !scene.isValue(atom))).forEach(box);
  for (const [hue, { label, kind, tuples }] of frame.relations.entries()) {
    const loose = [];
    for (const tuple of hidden.has(label) ? [] : tuples) {
      const [from, to] = [tuple[0], tuple.at(-1)];
      if (from === undefined || to === undefined || (tuple.length === 1 && !boxes.has(from))) loose.push(tuple);
      else if (tuple.length === 1) box(from).tags.push(label);
      else if (scene.isValue(to) && kind !== "order") {
        const { attributes } = box(from);
        attributes.set(label, [...(attributes.get(label) ?? []), tuple.slice(1)]);
      } else {
        const key = JSON.stringify([hue, from, to]);
        const edge = edges.get(key) ?? { from, to, label, hue: hue % HUES, dashed: kind !== "field", middles: [] };
        if (tuple.length > 2) edge.middles.push(tuple.slice(1, -1));
        [from, to].forEach(box);
        edges.set(key, edge);
      }
    }
    if (loose.length > 0) notes.push([label, scene.spell(loose)]);
  }
  return { boxes, edges, notes };
}

/** @param {string} text */
const clipped = (text) => (text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS - 1)}…` : text);

/** @param {string[]} lines */
const widthOf = (lines) => CHARACTER * Math.max(0, ...lines.map((line) => clipped(line).length));

/**
 * @param {string} content
 * @param {number} x
 * @param {number} y
 * @param {string} [style]
 */
const text = (content, x, y, style) =>
  svg("text", { x, y, class: style }, clipped(content), clipped(content) !== content && svg("title", {}, content));

/** An arrowhead whose tip is at the point. @type {(x: number, y: number, direction: number) => SVGElement} */
const arrowhead = (x, y, direction) => svg("path", { class: "head", d: `M${x} ${y}l-3.5 ${-7 * direction}h7z` });

/** Draws the graphs of some frames on one layout, so that atoms stay in place while one steps through them. */
export class Drawing {
  /**
   * @param {Scene} scene
   * @param {Frame[]} frames
   * @param {Set<string>} hidden
   */
  constructor(scene, frames, hidden) {
    this.scene = scene;
    this.hidden = hidden;
    /** The boxes without their loops. @type {Map<Atom, Size & { loops: number }>} */
    this.sizes = new Map();
    /** @type {Map<string, Size & { from: Atom, to: Atom }>} */
    const links = new Map();
    for (const { boxes, edges } of frames.map((frame) => graphOf(scene, frame, hidden))) {
      for (const [atom, box] of boxes) {
        const [lines, loops, old] = [this.#lines(atom, box), this.#loops(atom, edges), this.sizes.get(atom)];
        this.sizes.set(atom, {
          width: Math.max(old?.width ?? 0, widthOf(lines) + 3 * PADDING),
          height: Math.max(old?.height ?? 0, Math.max(lines.length, loops.length) * LINE + 2 * PADDING),
          loops: Math.max(old?.loops ?? 0, loops.length && LOOP + widthOf(loops.map(this.#label)) + PADDING),
        });
      }
      for (const [key, edge] of [...edges].filter(([, { from, to }]) => from !== to)) {
        const width = Math.max(links.get(key)?.width ?? 0, widthOf([this.#label(edge)]));
        links.set(key, { from: edge.from, to: edge.to, width, height: LINE });
      }
    }
    const nodes = new Map([...this.sizes].map(([atom, it]) => [atom, { ...it, width: it.width + it.loops }]));
    this.extent = `${counted(nodes.size, "atom")} and ${counted(links.size, "edge")}`;
    this.places = nodes.size <= MOST_NODES && links.size <= MOST_EDGES ? layout(nodes, links) : null;
  }

  /** @type {(atom: Atom, box: Box) => string[]} */
  #lines = (atom, { tags, attributes }) => [
    this.scene.name(atom),
    ...tags,
    ...[...attributes].map(([label, tuples]) => `${label}: ${this.scene.spell(tuples)}`),
  ];

  /** @type {(atom: Atom, edges: Map<string, Edge>) => Edge[]} */
  #loops = (atom, edges) => [...edges.values()].filter(({ from, to }) => from === atom && to === atom);

  /** @param {Edge} edge */
  #label = ({ label, middles }) => (middles.length > 0 ? `${label} [${this.scene.spell(middles)}]` : label);

  /**
   * @param {Frame} frame One of those given at the start.
   * @param {Set<Atom | undefined>} current The atoms that the trace stands at.
   * @param {boolean} fitted Whether it shrinks to the room that there is.
   */
  draw(frame, current, fitted) {
    const { scene, places } = this;
    if (!places) {
      const advice = "Hide some relations, project over a signature, or read the tables.";
      return h("p", { class: "empty" }, `${this.extent} are too many to draw. ${advice}`);
    }
    const { boxes, edges, notes } = graphOf(scene, frame, this.hidden);
    const families = [...scene.families.keys()];
    const drawn = [...edges].flatMap(([key, edge]) => {
      const route = places.routes.get(key);
      return route ? this.#edge(edge, route) : [];
    });
    for (const [atom, box] of boxes) {
      const [spot, size] = [places.boxes.get(atom), this.sizes.get(atom)];
      if (!spot || !size) continue;
      const [lines, { width, height }] = [this.#lines(atom, box), size];
      const style = (/** @type {number} */ at) => (at === 0 ? "name" : at <= box.tags.length ? "tag" : undefined);
      const hue = (families.indexOf(scene.familyOf(atom) ?? "") + HUES) % HUES;
      const transform = `translate(${spot.x - spot.width / 2} ${spot.y - height / 2})`;
      const node = svg(
        "g",
        { class: classes("node", `hue-${hue}`, current.has(atom) && "current"), transform },
        svg("rect", { width, height, rx: 7 }),
        lines.map((line, at) => text(line, width / 2, height / 2 + (at - (lines.length - 1) / 2) * LINE, style(at))),
      );
      node.append(...this.#loops(atom, edges).map((edge, at) => this.#loop(edge, width, PADDING + (at + 0.5) * LINE)));
      drawn.push(node);
    }
    const [width, height] = [places.width + 2 * MARGIN, places.height + 2 * MARGIN];
    const viewBox = `${-MARGIN} ${-MARGIN} ${width} ${height}`;
    const label = `A graph of ${counted(boxes.size, "atom")}. The tables give the same values.`;
    const picture = svg(
      "svg",
      { viewBox, role: "img", "aria-label": label, "--width": width, "--height": height },
      drawn,
    );
    const content = this.sizes.size > 0 ? picture : h("p", { class: "empty" }, "There are no atoms to draw.");
    return h("div", {}, values(notes), h("div", { class: classes("graph", fitted && "fitted") }, content));
  }

  /**
   * @param {Edge} edge
   * @param {Route} route
   */
  #edge(edge, { points, label }) {
    const direction = Math.sign((points[1]?.y ?? 0) - (points[0]?.y ?? 0));
    /** Where the edge meets a box: towards the waypoint, but clear of the corners and of the loops. */
    const port = (/** @type {Atom} */ atom, /** @type {Spot} */ box, /** @type {Spot | undefined} */ towards) => {
      const loops = this.sizes.get(atom)?.loops ?? 0;
      const [middle, reach] = [box.x - loops / 2, (box.width - loops) / 2 - PADDING];
      return middle + reach * Math.tanh(((towards?.x ?? middle) - middle) / (2 * reach));
    };
    let [d, x, y] = ["", 0, 0];
    for (const [at, point] of points.entries()) {
      const [near, far] = [point.y - (direction * point.height) / 2, point.y + (direction * point.height) / 2];
      const isLast = at === points.length - 1;
      const next =
        at === 0 ? port(edge.from, point, points[1]) : isLast ? port(edge.to, point, points.at(-2)) : point.x;
      const end = isLast ? near - 6 * direction : near;
      d += at === 0 ? `M${next} ${far}` : `C${x} ${(y + end) / 2} ${next} ${(y + end) / 2} ${next} ${end}`;
      d += at === 0 || isLast ? "" : `V${far}`;
      [x, y] = [next, isLast ? near : far];
    }
    const parts = [svg("path", { d }), arrowhead(x, y, direction), text(this.#label(edge), label.x, label.y)];
    return svg("g", { class: classes("edge", `hue-${edge.hue}`, edge.dashed && "dashed") }, parts);
  }

  /**
   * @param {Edge} edge
   * @param {number} x
   * @param {number} y
   */
  #loop(edge, x, y) {
    return svg(
      "g",
      { class: classes("edge loop", `hue-${edge.hue}`, edge.dashed && "dashed") },
      svg("path", { d: `M${x} ${y - 5}h${LOOP - 10}a5 5 0 0 1 0 10h${16 - LOOP}` }),
      svg("path", { class: "head", d: `M${x} ${y + 5}l7 -3.5v7z` }),
      text(this.#label(edge), x + LOOP, y),
    );
  }
}
