// Calls to the server. Aborting one closes its connection, which stops the work.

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
    if (!response.ok) throw new Refusal(value.error, response.status);
    return value;
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal(signal?.aborted ? "cancelled" : "the server does not answer; is temper serve still running?", 0);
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
