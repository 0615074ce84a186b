// Trying again while the server is out of reach. Every request of the page shares this one state.
import { Events } from './events.js';

const firstPauseMs = 400;
const longestPauseMs = 4000;
/** An outage outlasts its last request by this much, since a newer one may be about to fail. */
const lingerMs = 400;

/** A failure that may pass by itself. */
export class Unavailable extends Error {
  /** @param {number} [retryAfterMs] the least pause that the server asks for */
  constructor(retryAfterMs = 0) {
    super('The server is not answering.');
    this.retryAfterMs = retryAfterMs;
  }
}

/**
 * Ends early when the browser finds a network again, or when the signal is aborted.
 * @param {number} ms
 * @param {AbortSignal} signal
 */
async function pause(ms, signal) {
  signal.throwIfAborted();
  const listening = new AbortController();
  await new Promise((resolve) => {
    setTimeout(resolve, ms);
    addEventListener('online', resolve, { signal: listening.signal });
    signal.addEventListener('abort', resolve, { signal: listening.signal });
  });
  listening.abort();
  signal.throwIfAborted();
}

/** Emits "change" when `isOn` does. */
class Outage extends Events {
  isOn = false;
  #failing = 0;
  #timer = 0;

  /**
   * Repeats an attempt for as long as it throws Unavailable.
   * @template T
   * @param {() => Promise<T>} attempt
   * @param {AbortSignal} giveUp its reason is thrown in place of the next attempt
   */
  async outlast(attempt, giveUp) {
    let failures = 0;
    try {
      for (;;) {
        try {
          return await attempt();
        } catch (error) {
          if (!(error instanceof Unavailable)) throw error;
          if (failures === 0) this.#count(1);
          const backoff = Math.min(firstPauseMs * 2 ** failures++, longestPauseMs);
          // The random part spreads out the tiles that failed together.
          await pause(Math.max(error.retryAfterMs, backoff * (1 - Math.random() / 2)), giveUp);
        }
      }
    } finally {
      if (failures > 0) this.#count(-1);
    }
  }

  /** @param {number} change in the number of requests that are failing */
  #count(change) {
    this.#failing += change;
    clearTimeout(this.#timer);
    if (this.#failing > 0) this.#set(true);
    else this.#timer = window.setTimeout(() => this.#set(false), lingerMs);
  }

  /** @param {boolean} isOn */
  #set(isOn) {
    if (isOn === this.isOn) return;
    this.isOn = isOn;
    this.emit('change');
  }
}

export const outage = new Outage();
