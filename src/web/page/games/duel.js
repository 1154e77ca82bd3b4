// A game against the strategy of a model. The strategy moves first, and the user replies.

import { call, Latest } from "../api.js";
import { button, causeOf, counted, h, prose, refill } from "../dom.js";
import { placeLink } from "../reasons.js";
import { verdict } from "../result.js";
import { snippet } from "../source.js";
import { board, LONGEST_SIDE, pause } from "./board.js";
import { playList, sidesOf } from "./verification.js";

/** Past this many moves, a box appears to narrow them down. */
const MANY_MOVES = 24;

/** @type {(one?: GamePosition, other?: GamePosition) => boolean} */
const same = (one, other) => `${one?.key}` === `${other?.key}`;

/**
 * The moves as grooves of a bar, if that is what they all are.
 * @param {Turn[]} turns
 * @param {((to: GamePosition) => void) | false} choose
 */
function barBoard(turns, choose) {
  const [turn, bars] = [turns.at(-1), turns.flatMap((it) => sidesOf(it) ?? [])];
  const [first, now] = [bars[0], bars.at(-1)];
  if (!turn || !first || !now || Object.keys(turn.position).length > 2) return;
  const fits = (/** @type {number} */ side, /** @type {number} */ room) => side >= 1 && side <= room;
  if (!bars.every((it) => fits(it.rows, Math.min(first.rows, LONGEST_SIDE)))) return;
  if (!bars.every((it) => fits(it.cols, Math.min(first.cols, LONGEST_SIDE)))) return;
  /** @type {(Position["moves"][number] & { to: GamePosition })[]} */
  const moves = [];
  for (const to of turn.moves) {
    const { rows, cols } = sidesOf(to) ?? now;
    if (cols === now.cols && fits(rows, now.rows - 1)) moves.push({ to, move: [rows, cols], eats: [rows + 1, 1] });
    else if (rows === now.rows && fits(cols, now.cols - 1)) moves.push({ to, move: [rows, cols], eats: [1, cols + 1] });
    else return;
  }
  const lengths = ({ rows, cols } = now) => Array(rows).fill(cols);
  const view = { start: lengths(first), before: lengths(bars.at(-2)), position: { rows: lengths(), moves } };
  const make = choose && ((/** @type {Pair} */ move) => choose(moves.find((it) => it.move === move)?.to ?? turn));
  return h("div", { class: "table" }, board({ game: "break", winning: [], choose: make, ...view }));
}

/**
 * @param {Turn} turn
 * @param {(to: GamePosition) => void} choose
 */
function moveButtons({ moves, is_partial }, choose) {
  const buttons = moves.map((to, at) => button(to.text, () => choose(to), { tabindex: at === 0 ? 0 : null }));
  const oninput = (/** @type {{ target: HTMLInputElement }} */ { target }) => {
    const bare = (/** @type {string} */ text) => text.replaceAll(" ", "").toLowerCase();
    for (const it of buttons) it.hidden = !bare(it.textContent).includes(bare(target.value));
  };
  return [
    moves.length > MANY_MOVES && h("input", { "aria-label": "Find a move", placeholder: "Find a move", oninput }),
    h("div", { class: "replies", role: "group", "aria-label": "Your moves" }, buttons),
    is_partial && h("small", {}, "There may be more moves than these."),
  ];
}

export class Duel {
  /** Every position so far. The strategy is to move at the even ones. @type {Turn[]} */
  #turns = [];
  #trouble = "";
  #work = new Latest();
  #status = h("div");
  #field = h("section");
  #record = h("section");

  /**
   * @param {object} setup
   * @param {Draft & { strategy: string }} setup.request
   * @param {GamePosition[]} setup.starts
   * @param {GamePosition[]} setup.refutation A play in which the strategy fails. It chooses as it did there.
   * @param {import("../result.js").Links} setup.host
   * @param {(place: Place | null) => void} setup.onblame Is told what leaves the strategy stuck, if anything does.
   * @param {() => void} [setup.leave]
   */
  constructor(setup) {
    this.setup = setup;
    this.element = h("article", { class: "result duel" }, this.#status, this.#field, this.#record);
  }

  /** By default from where the strategy fails, or from a start that is not the very smallest. @param {GamePosition} [start] */
  begin(start) {
    const { starts, refutation } = this.setup;
    const first = start ?? refutation[0] ?? starts[Math.min(starts.length, 2 * MANY_MOVES) - 1];
    if (!first) throw new Error("no position within this range is a start of the claim");
    if (!starts.some((it) => same(it, first))) starts.push(first);
    this.#advance([], first);
  }

  /**
   * Goes on from these turns to a position, and lets the strategy reply.
   * @param {Turn[]} turns
   * @param {GamePosition} to
   * @param {AbortSignal} signal
   */
  async #advance(turns, to, signal = this.#work.start()) {
    const { request, refutation } = this.setup;
    try {
      const turn = await call("turn", { ...request, key: to.key }, signal);
      [this.#turns, this.#trouble] = [[...turns, turn], ""];
      this.#render();
      const permitted = turns.length % 2 === 0 ? turn.moves.filter((it) => it.permitted) : [];
      const planned = refutation.find((_, at) => at % 2 === 1 && same(refutation[at - 1], turn));
      const reply = permitted.find((it) => same(it, planned)) ?? permitted[0];
      if (!reply) return;
      await pause();
      await this.#advance([...turns, turn], reply, signal);
    } catch (error) {
      if (signal.aborted) return;
      this.#trouble = causeOf(error);
      this.#render();
    }
  }

  /**
   * @param {Turn} turn
   * @param {boolean} isMine
   * @returns {[import("../dom.js").Icon, string, string]}
   */
  #standing(turn, isMine) {
    const { moves, is_partial, text } = turn;
    const [name, at] = [`\`${this.setup.request.strategy}\``, `At \`${text}\``];
    const permitted = moves.filter((it) => it.permitted).length;
    const earlier = this.#turns.slice(0, -1).filter((_, index) => index % 2 === Number(isMine));
    const again = earlier.some((it) => same(it, turn)) ? " This position has come up before." : "";
    if (isMine && moves.length > 0) return ["run", "Your move", `${at}.${again}`];
    if (permitted > 0) return ["busy", "The strategy moves…", `${at}, it permits ${counted(permitted, "move")}.`];
    if (is_partial) return ["doubtful", "No move was found", `${at}, not all moves could be listed.`];
    if (isMine) return ["good", "The strategy wins", `${at}, you have no legal move.`];
    if (moves.length === 0) return ["bad", "You win", `${at}, the strategy has no legal move.`];
    return [
      "bad",
      "The strategy is stuck",
      `${at}, it has ${counted(moves.length, "legal move")}, but ${name} permits none.`,
    ];
  }

  #render() {
    const [turns, { starts, host, onblame, leave }] = [this.#turns, this.setup];
    const [turn, isMine] = [turns.at(-1), turns.length % 2 === 0];
    if (this.#trouble || !turn) refill(this.#status, verdict("bad", prose(this.#trouble)));
    if (!turn) return;
    const [mood, title, detail] = this.#standing(turn, isMine);
    if (!this.#trouble) refill(this.#status, verdict(mood, title, h("p", {}, prose(detail))));

    const choose = isMine && ((/** @type {GamePosition} */ to) => this.#advance(turns, to));
    const blamed = isMine ? null : turn.ruled_out_by;
    onblame(blamed);
    const blame = blamed && h("li", { class: "suspect" }, placeLink(blamed, host), snippet(blamed));
    blame?.append(h("small", {}, `rules out ${turn.moves[0]?.text}`));
    refill(
      this.#field,
      blame && h("ol", { class: "members core" }, blame),
      barBoard(turns, choose) ?? (choose && moveButtons(turn, choose)),
    );

    const onchange = (/** @type {{ target: HTMLSelectElement }} */ { target }) =>
      this.begin(starts[target.selectedIndex]);
    const options = starts.map((it) => h("option", { selected: same(it, turns[0]) }, it.text));
    const lastChoice = turns.findLastIndex((_, index) => index % 2 === 1 && index < turns.length - 1);
    const undone = turns[lastChoice];
    refill(
      this.#record,
      h(
        "div",
        { class: "actions" },
        h("small", {}, "Start"),
        h("select", { "aria-label": "Start", "data-key": "start", onchange }, options),
        button("Undo", undone && (() => this.#advance(turns.slice(0, lastChoice), undone))),
        button("Start again", () => this.begin(turns[0])),
        leave && button("Back to the verdict", leave),
      ),
      playList(turns, (index) =>
        index ? `${index}. ${index % 2 ? "The strategy moves" : "You move"} to` : "Start at",
      ),
    );
  }
}
