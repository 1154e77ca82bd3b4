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

/**
 * @template {keyof Routes} R
 * @param {R} route
 * @param {Routes[R][0]} body
 * @param {AbortSignal} [signal]
 * @returns {Promise<Routes[R][1]>}
 */
export async function call(route, body, signal) {
  const request = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
    signal,
  };
  try {
    const response = await fetch(`/api/${route}`, request);
    const value = await response.json();
    note(true);
    if (!response.ok) throw new Refusal(value.error, response.status);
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
