/** Runs one task at a time. Of those that come meanwhile, only the last is run. */
export class Latest {
  /** @type {((isStale: () => boolean) => Promise<void>) | undefined} */
  #waiting;
  /** @type {Promise<void> | undefined} */
  #running;

  get isBusy() {
    return this.#running !== undefined;
  }

  /**
   * @param {(isStale: () => boolean) => Promise<void>} task can ask whether another is waiting
   * @returns {Promise<void>} settled once nothing is left to run
   */
  run(task) {
    this.#waiting = task;
    this.#running ??= this.#drain();
    return this.#running;
  }

  async #drain() {
    while (this.#waiting) {
      const task = this.#waiting;
      this.#waiting = undefined;
      await task(() => this.#waiting !== undefined).catch(reportError);
    }
    this.#running = undefined;
  }
}
