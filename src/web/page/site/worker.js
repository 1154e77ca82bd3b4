// Runs in a worker: hands each message to the checker, which is temper as WebAssembly, and posts its reply.
//
// The first message is the compiled module. ../../../wasm.rs is the other side.

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(count: number, list: number) => number} main
 * @property {(length: number) => number} room_for
 * @property {() => number} answer
 */

/**
 * @typedef {object} Answered
 * @property {number} status As in HTTP.
 * @property {string} body JSON.
 * @property {boolean} [isLast] The checker stopped in the middle of its work, and must not be asked again.
 */

const TOO_DEEP =
  "this model is nested more deeply than the browser allows, with its calls and macros written out; " +
  "temper on your own computer allows much more";
const TOO_LARGE = "this needs more memory than the browser allows; try a smaller scope";

/** @type {Promise<Exports> | undefined} */
let started;
let reply = "";
let panic = "";

/** @param {WebAssembly.Module} module */
async function start(module) {
  // The checker's numbers arrive with a sign.
  const textAt = (/** @type {number} */ address, /** @type {number} */ length) =>
    new TextDecoder().decode(new Uint8Array(checker.memory.buffer, address >>> 0, length >>> 0));
  /** @type {Record<string, (address: number, length: number) => unknown>} */
  const host = {
    milliseconds: () => performance.now(),
    reply(address, length) {
      reply = textAt(address, length);
    },
    panicked(address, length) {
      panic = textAt(address, length);
    },
  };
  const checker = /** @type {Exports} */ ((await WebAssembly.instantiate(module, { host })).exports);
  checker.main(0, 0);
  return checker;
}

/**
 * @param {Exports} checker
 * @param {string} message
 * @returns {Answered}
 */
function answer(checker, message) {
  const bytes = new TextEncoder().encode(message);
  const address = checker.room_for(bytes.length) >>> 0;
  new Uint8Array(checker.memory.buffer).set(bytes, address);
  const status = checker.answer();
  return { status, body: reply };
}

/** Why the checker stopped. Without a panic, it stops itself only when it gets no more memory. @param {unknown} error */
function causeOf(error) {
  if (panic) return `temper failed; this is a bug, please report it with the model (${panic})`;
  if (error instanceof WebAssembly.RuntimeError) return TOO_LARGE;
  // Firefox has an error of its own for a full stack.
  const isStackFull = error instanceof RangeError || (error instanceof Error && error.name === "InternalError");
  return isStackFull ? TOO_DEEP : `the checker stopped: ${error}`;
}

addEventListener("message", async ({ data }) => {
  if (!started) {
    started = start(data);
    return;
  }
  try {
    const checker = await started.catch((error) => Promise.reject(`it could not start (${error})`));
    postMessage(answer(checker, data));
  } catch (error) {
    postMessage({ status: 503, body: JSON.stringify({ error: causeOf(error) }), isLast: true });
  }
});
