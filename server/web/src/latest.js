/**
 * @callback Task
 * @param {AbortSignal} superseded aborted once a later task is waiting
 * @returns {Promise<void>}
 */

/** Runs one task at a time. Of those that come meanwhile, only the last is run. */
export class Latest {
  /** @type {Task | undefined} */
  #waiting;
  /** @type {AbortController | undefined} */
  #running;

  get isBusy() {
    return this.#running !== undefined;
  }

  /** @param {Task} task */
  run(task) {
    this.#waiting = task;
    if (this.#running) this.#running.abort();
    else this.#drain();
  }

  async #drain() {
    while (this.#waiting) {
      const task = this.#waiting;
      this.#waiting = undefined;
      const { signal } = (this.#running = new AbortController());
      await task(signal).catch((error) => error === signal.reason || reportError(error));
    }
    this.#running = undefined;
  }
}
