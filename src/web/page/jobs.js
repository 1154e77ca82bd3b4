// The solves that the page has asked for, of all its models. A few run at once, and the others wait their turn.

/** The server runs one more, which is left for the evaluator and for moves in a game. */
const MAX_RUNNING = 2;

export class Job {
  /** When it began to run, on the clock of `performance.now`. @type {number | undefined} */
  since;
  #controller = new AbortController();
  signal = this.#controller.signal;
  begin = () => {};
  /** Is fulfilled when it may run, or is cancelled. @type {Promise<unknown>} */
  turn = new Promise((resume) => {
    this.signal.addEventListener("abort", resume);
    this.begin = () => {
      this.since ??= performance.now();
      resume(undefined);
    };
  });

  /**
   * @param {string} title
   * @param {string} path The model that it is about.
   */
  constructor(title, path) {
    this.title = title;
    this.path = path;
  }

  get isRunning() {
    return this.since !== undefined;
  }

  cancel() {
    this.#controller.abort();
  }
}

export class Jobs {
  /** The oldest first. @type {Job[]} */
  all = [];
  /** Counts the calls of `cancelAll`, by which work that is not a job yet knows that it is not wanted. */
  round = 0;
  #onchange;

  /** @param {() => void} onchange */
  constructor(onchange) {
    this.#onchange = onchange;
  }

  /**
   * @template T
   * @param {Job} job
   * @param {(signal: AbortSignal) => Promise<T>} work It fails at once if the signal is aborted.
   */
  async run(job, work) {
    this.#become([...this.all, job]);
    try {
      await job.turn;
      return await work(job.signal);
    } finally {
      this.#become(this.all.filter((it) => it !== job));
    }
  }

  cancelAll() {
    this.round++;
    for (const job of this.all) job.cancel();
  }

  /** @param {Job[]} jobs */
  #become(jobs) {
    this.all = jobs;
    for (const job of jobs.slice(0, MAX_RUNNING)) job.begin();
    this.#onchange();
  }
}
