// Lays a directed graph out in layers, from the top down, after Sugiyama, Tagawa and Toda.
//
// Boxes lie on the even layers. An edge gets a waypoint on each layer that it crosses, and the middle one
// is as large as its label, so labels never overlap boxes or each other.

const GAP = 22;
const LAYER_GAP = 17;
const SWEEPS = 8;
/** The width at which boxes with no edges start a new row, unless the rest is wider. */
const ROW_WIDTH = 560;

/** @typedef {{ width: number, height: number }} Size */
/** @typedef {Size & { x: number, y: number, layer: number, up: Spot[], down: Spot[] }} Spot `x` and `y` are its middle. */
/** @typedef {{ points: Spot[], label: Spot }} Route */

/** @type {(size: Size, layer?: number) => Spot} */
const spot = ({ width, height }, layer = 0) => ({ width, height, layer, x: 0, y: 0, up: [], down: [] });

/**
 * Puts each box below those that point at it, but for the edges that close a cycle.
 * @param {Spot[]} boxes
 * @param {[Spot, Spot][]} links
 */
function assignLayers(boxes, links) {
  /** @type {Spot[]} */
  const order = [];
  const seen = new Set();
  const visit = (/** @type {Spot} */ box) => {
    if (seen.has(box)) return;
    seen.add(box);
    for (const [from, to] of links) if (from === box) visit(to);
    order.unshift(box);
  };
  const sources = boxes.filter((box) => !links.some(([, to]) => to === box));
  [...sources, ...boxes].forEach(visit);
  const rank = new Map(order.map((box, at) => [box, at]));
  const neighbours = (/** @type {Spot} */ box, /** @type {number} */ side) =>
    links
      .flatMap(([from, to]) => (from === box ? to : to === box ? from : []))
      .filter((other) => Math.sign((rank.get(other) ?? 0) - (rank.get(box) ?? 0)) === side);
  for (const box of order) box.layer = Math.max(0, ...neighbours(box, -1).map((above) => above.layer + 2));
  // A box with more edges below than above sinks as far as it can, which shortens them.
  for (const box of order.reverse()) {
    const below = neighbours(box, 1);
    if (below.length > neighbours(box, -1).length) box.layer = Math.min(...below.map((it) => it.layer - 2));
  }
}

/**
 * Moves each spot of a layer as near to where it wants to be as its neighbours allow, by pooling those that collide.
 * @param {Spot[]} layer
 * @param {(spot: Spot) => number} wanted
 */
function settle(layer, wanted) {
  /** @type {{ sum: number, spots: Spot[] }[]} */
  const pools = [];
  let packed = 0;
  for (const it of layer) {
    const [wish, offset] = [wanted(it), packed + it.width / 2];
    it.x = offset;
    packed += it.width + GAP;
    const pool = { sum: wish - offset, spots: [it] };
    for (
      let last = pools.at(-1);
      last && last.sum / last.spots.length > pool.sum / pool.spots.length;
      last = pools.at(-1)
    ) {
      pools.pop();
      pool.sum += last.sum;
      pool.spots = [...last.spots, ...pool.spots];
    }
    pools.push(pool);
  }
  for (const { sum, spots } of pools) for (const it of spots) it.x += sum / spots.length;
}

/** Orders each layer by the middles of its spots' neighbours, and then straightens the edges. @param {Spot[][]} layers */
function arrange(layers) {
  const middle = (/** @type {Spot} */ it, /** @type {Spot[]} */ near) =>
    near.length > 0 ? near.reduce((sum, other) => sum + other.x, 0) / near.length : it.x;
  for (const layer of layers) settle(layer, () => 0);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    const wanted = (/** @type {Spot} */ it) => middle(it, sweep % 2 ? it.down : it.up);
    for (const layer of sweep % 2 ? layers.toReversed() : layers) {
      settle(
        layer.sort((a, b) => wanted(a) - wanted(b)),
        wanted,
      );
    }
  }
  for (let sweep = 0; sweep < 4 * SWEEPS; sweep++) {
    for (const layer of sweep % 2 ? layers.toReversed() : layers)
      settle(layer, (it) => middle(it, [...it.up, ...it.down]));
  }
}

/**
 * @template N, E
 * @param {Map<N, Size>} nodes
 * @param {Map<E, Size & { from: N, to: N }>} edges With the sizes of their labels. None is a loop.
 */
export function layout(nodes, edges) {
  const boxes = new Map([...nodes].map(([node, size]) => [node, spot(size)]));
  const ends = (/** @type {{ from: N, to: N }} */ { from, to }) =>
    /** @type {[Spot, Spot]} */ ([boxes.get(from), boxes.get(to)]);
  const links = [...edges.values()].map(ends);
  const linked = new Set(links.flat());
  assignLayers(
    [...boxes.values()].filter((box) => linked.has(box)),
    links,
  );

  /** @type {Map<E, Route>} */
  const routes = new Map();
  for (const [key, edge] of edges) {
    const [from, to] = ends(edge);
    const [top, bottom] = from.layer < to.layer ? [from, to] : [to, from];
    const label = spot(edge, top.layer + 1 + 2 * Math.floor((bottom.layer - top.layer) / 4));
    const points = [top];
    for (let last = top, layer = top.layer + 1; last !== bottom; layer++) {
      const next = [label, bottom].find((it) => it.layer === layer) ?? spot({ width: 0, height: 0 }, layer);
      last.down.push(next);
      next.up.push(last);
      points.push(next);
      last = next;
    }
    routes.set(key, { label, points: top === from ? points : points.reverse() });
  }

  const spots = [...new Set([...routes.values()].flatMap((route) => route.points))];
  /** @type {Spot[][]} */
  const layers = Array.from({ length: spots.reduce((most, it) => Math.max(most, it.layer + 1), 0) }, () => []);
  for (const it of spots) layers[it.layer]?.push(it);
  arrange(layers);
  const left = spots.reduce((least, it) => Math.min(least, it.x - it.width / 2), Number.POSITIVE_INFINITY);
  for (const it of spots) it.x -= left;
  let width = spots.reduce((most, it) => Math.max(most, it.x + it.width / 2), 0);

  const room = Math.max(width, ROW_WIDTH);
  let used = room;
  for (const box of [...boxes.values()].filter((it) => !linked.has(it))) {
    if (used + box.width > room) {
      layers.push([]);
      used = 0;
    }
    layers.at(-1)?.push(box);
    box.x = used + box.width / 2;
    width = Math.max(width, used + box.width);
    used += box.width + GAP;
  }
  let top = 0;
  for (const layer of layers) {
    const height = layer.reduce((most, it) => Math.max(most, it.height), 0);
    for (const it of layer) {
      it.y = top + height / 2;
      // An edge runs straight past the boxes of a layer.
      it.height ||= height;
    }
    top += height + LAYER_GAP;
  }
  return { boxes, routes, width, height: Math.max(0, top - LAYER_GAP) };
}
