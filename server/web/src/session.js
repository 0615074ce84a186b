// The world on show, the draft being edited, and the way back.
//
// Events: "open" (another world or seed), "world" (`world` changed, by any cause), "draft" (the
// draft was replaced, so forms must be rebuilt), "state" (faults or history changed) and
// "redraft" (the draft is changing other than through its text).
import { fetchWorld, postWorld, Refusal } from './api.js';
import { Latest } from './latest.js';

/** @typedef {import('./api.js').World} World */

const longestHistory = 200;

export class Session extends EventTarget {
  /** @type {import('./api.js').Fault[]} why the draft is not what is on show */
  faults = [];
  /** @type {World[]} */
  #past = [];
  /** @type {World[]} */
  #future = [];
  #requests = new Latest();
  /** Counts undos, so that a reply to an edit from before one is dropped. */
  #epoch = 0;
  /** @type {object | undefined} */
  #gesture;

  /** @param {World} world the last good one, from here on */
  constructor(world) {
    super();
    this.world = world;
    this.draft = structuredClone(world.definition);
  }

  get canUndo() {
    return this.#past.length > 0 || this.faults.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  get isBusy() {
    return this.#requests.isBusy;
  }

  /**
   * @param {string} type
   * @param {() => void} listener
   */
  on(type, listener) {
    this.addEventListener(type, listener);
  }

  /** @param {World} world */
  open(world) {
    this.#remember({});
    this.#replace(world, 'open');
  }

  /**
   * @param {string} seed
   * @throws {Refusal}
   */
  async reseed(seed) {
    await this.#requests.run(async () => {});
    const epoch = ++this.#epoch;
    const world = await fetchWorld(this.world.id, seed);
    if (epoch === this.#epoch) this.open(world);
  }

  /**
   * Sends the draft as it now stands.
   * @param {object} [gesture] edits that share one, as in a drag, are undone together
   */
  submitDraft(gesture = {}) {
    this.#emit('redraft');
    this.#submit(() => postWorld(JSON.stringify(this.draft), this.world.seed), gesture, false);
  }

  /**
   * Sends a world file's text, which becomes the draft if it is good.
   * @param {string} text
   * @param {object} gesture
   */
  submitText(text, gesture) {
    this.#submit(() => postWorld(text), gesture, true);
  }

  /** With faults, the first step back is to the last good world. */
  undo() {
    if (this.faults.length > 0) this.#replace(this.world);
    else this.#step(this.#past, this.#future);
  }

  redo() {
    this.#step(this.#future, this.#past);
  }

  /**
   * @param {() => Promise<World>} send
   * @param {object} gesture
   * @param {boolean} replacesDraft
   */
  #submit(send, gesture, replacesDraft) {
    const epoch = this.#epoch;
    this.#requests.run(async (isStale) => {
      if (epoch !== this.#epoch) return;
      const reply = await send().catch((error) => {
        if (error instanceof Refusal) return error;
        throw error;
      });
      if (epoch !== this.#epoch) return;
      if (reply instanceof Refusal) {
        if (!isStale()) this.faults = reply.faults;
        return this.#emit('state');
      }
      if (reply.id !== this.world.id || reply.seed !== this.world.seed) this.#remember(gesture);
      this.world = reply;
      this.faults = [];
      if (replacesDraft) {
        this.draft = structuredClone(reply.definition);
        this.#emit('draft');
      }
      this.#emit('world', 'state');
    });
  }

  /** @param {object} gesture */
  #remember(gesture) {
    if (gesture !== this.#gesture) this.#past = [...this.#past.slice(-longestHistory), this.world];
    this.#gesture = gesture;
    this.#future = [];
  }

  /**
   * @param {World[]} from
   * @param {World[]} to
   */
  #step(from, to) {
    const world = from.pop();
    if (!world) return;
    const isElsewhere = world.seed !== this.world.seed || world.title !== this.world.title;
    to.push(this.world);
    this.#replace(world, ...(isElsewhere ? ['open'] : []));
  }

  /**
   * @param {World} world
   * @param {string[]} first events to send before the usual ones
   */
  #replace(world, ...first) {
    ++this.#epoch;
    this.#gesture = undefined;
    this.world = world;
    this.draft = structuredClone(world.definition);
    this.faults = [];
    this.#emit(...first, 'redraft', 'draft', 'world', 'state');
  }

  /** @param {string[]} types */
  #emit(...types) {
    for (const type of types) this.dispatchEvent(new Event(type));
  }
}
