// Every call to the server. Aborting one closes its connection, which stops the work.

export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {number} status 0 if the server did not answer.
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** Whether the error says that the server did not answer. @param {unknown} error */
export const isOutage = (error) => error instanceof Refusal && error.status === 0;

export const OUTAGE = "the server does not answer; is temper serve still running?";

/** Whether the server answered the last call. */
export const connection = { isUp: true, onchange() {} };

/** @param {boolean} isUp */
function note(isUp) {
  if (isUp === connection.isUp) return;
  connection.isUp = isUp;
  connection.onchange();
}

/** @typedef {{ status: number, value: any }} Answer */
/** @typedef {(route: string, body: unknown, signal?: AbortSignal) => Promise<Answer>} Send */

/** @type {Send} */
let send = async (route, body, signal) => {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(`/api/${route}`, { method: "POST", headers, body: JSON.stringify(body), signal });
  return { status: response.status, value: await response.json() };
};

/** For a site, which has no server. @param {Send} other */
export function sendBy(other) {
  send = other;
}

/**
 * @template {keyof Routes} R
 * @param {R} route
 * @param {Routes[R][0]} body
 * @param {AbortSignal} [signal]
 * @returns {Promise<Routes[R][1]>}
 */
export async function call(route, body, signal) {
  try {
    const { status, value } = await send(route, body, signal);
    note(true);
    if (status !== 200) throw new Refusal(value.error, status);
    return value;
  } catch (error) {
    if (error instanceof Refusal) throw error;
    if (signal?.aborted) throw new Error("cancelled");
    note(false);
    throw new Refusal(OUTAGE, 0);
  }
}

/** One piece of work at a time: starting the next stops the last. */
export class Latest {
  #controller = new AbortController();

  start() {
    this.stop();
    this.#controller = new AbortController();
    return this.#controller.signal;
  }

  stop() {
    this.#controller.abort();
  }
}
