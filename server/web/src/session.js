// The server's view of the draft: the last world that it accepted, which is what the map shows,
// and its reasons for refusing the draft as it stands. It follows the draft and never changes it.
//
// Events: "open" (`world` is another world or seed), "world" (`world` changed, by any cause) and
// "faults" (`faults` changed).
import { fetchCatalogue, fetchWorld, postWorld, Refusal } from './api.js';
import { digestsIn, fileKeys, withFilesRenamed } from './draft/file_names.js';
import { pathOf } from './draft/json_text.js';
import { withSeed } from './draft/seed.js';
import { Events } from './events.js';
import { Latest } from './latest.js';

/** @typedef {import('./api.js').World} World */
/** @typedef {import('./draft/draft.js').Draft} Draft */
/** @typedef {import('./draft/draft.js').Origin} Origin */
/** @typedef {import('./draft/json_text.js').JsonText} JsonText */

const typingPauseMs = 300;

/**
 * A world that differs from a served one only by its seed keeps that world's id. So it needs no
 * inline worlds, may be of any size, and shares its tiles with other users.
 * @param {Draft} draft
 * @param {AbortSignal} giveUp
 * @throws {Refusal}
 */
async function worldOf({ text, seed, origin, json }, giveUp) {
  const { world } = origin;
  if (world && text === origin.text) return world;
  if (world && !json.brokenLine && seed !== '' && text === withSeed(origin.text, seed)) {
    const reseeded = await fetchWorld(world.id, seed, { giveUp });
    // The server's file may have changed since it was opened.
    if (JSON.stringify(reseeded.definition) === JSON.stringify(world.definition)) return reseeded;
  }
  if (json.brokenLine || fileKeys(json).length === 0) return postWorld(text, { giveUp });
  // The digests are asked for each time, since a file may have changed on the server.
  const digests = digestsIn(await fetchCatalogue({ giveUp }));
  return postWorld(withFilesRenamed(json, digests), { giveUp });
}

/**
 * Whether a fault's cause has come through an edit untouched.
 * @param {import('./api.js').Fault} fault
 * @param {JsonText} before
 * @param {JsonText} after
 */
function remains({ pointer }, before, after) {
  if (!pointer.startsWith('/')) return before.brokenLine === after.brokenLine;
  return before.source(pathOf(pointer)) === after.source(pathOf(pointer));
}

/** @param {unknown} error a refusal becomes a result, and anything else is thrown on */
function refusal(error) {
  if (error instanceof Refusal) return error;
  throw error;
}

export class Session extends Events {
  /** @type {import('./api.js').Fault[]} why the draft is not what is on show */
  faults = [];
  /** The text that the faults were found in. Their lines count in this one. */
  judged;
  /** @type {WeakMap<Origin, World>} */
  #lastGood = new WeakMap();
  #requests = new Latest();
  #pause = 0;

  /**
   * @param {Draft} draft
   * @param {World} world what the draft is, to begin with
   */
  constructor(draft, world) {
    super();
    this.draft = draft;
    this.world = world;
    /** The origin of the draft that `world` was made from. */
    this.origin = draft.origin;
    this.judged = draft.json;
    this.#lastGood.set(draft.origin, world);
    draft.on('change', (change) => this.#follow(change));
  }

  get isBusy() {
    return this.#requests.isBusy || this.#pause !== 0;
  }

  /** Whether the map shows the draft as it stands. */
  get isCurrent() {
    return this.faults.length === 0 && this.judged.text === this.draft.text;
  }

  /** @param {import('./draft/draft.js').Change} change */
  #follow({ isTyping }) {
    const faults = this.faults.filter((fault) => remains(fault, this.judged, this.draft.json));
    if (faults.length < this.faults.length) this.#blame(faults);
    clearTimeout(this.#pause);
    const send = () => {
      this.#pause = 0;
      this.#requests.run((giveUp) => this.#send(giveUp));
    };
    if (isTyping) this.#pause = window.setTimeout(send, typingPauseMs);
    else send();
  }

  /** @param {AbortSignal} giveUp */
  async #send(giveUp) {
    const { json, origin, seed } = this.draft;
    let reply = await worldOf(this.draft, giveUp).catch(refusal);
    if (json === this.draft.json) {
      this.judged = json;
      this.#blame(reply instanceof Refusal ? reply.faults : []);
    }
    if (reply instanceof Refusal && !giveUp.aborted) {
      reply = (await this.#standIn(giveUp).catch(refusal)) ?? reply;
    }
    // A reply that a later edit has overtaken is still shown, so that the map moves during a drag.
    const isWanted = origin === this.draft.origin && seed === this.draft.seed;
    if (isWanted && !(reply instanceof Refusal)) this.#show(reply, origin);
  }

  /**
   * What to show for a faulty draft, if not the world on show: its own last good terrain, at the
   * seed that it has now. So the dice still roll, and Undo from another world comes back to it.
   * @param {AbortSignal} giveUp
   */
  async #standIn(giveUp) {
    const { json, origin, seed } = this.draft;
    const lastGood = this.#lastGood.get(origin);
    if (lastGood && seed !== lastGood.seed && json.node(['seed'])) {
      return fetchWorld(lastGood.id, seed, { giveUp });
    }
    return lastGood === this.world ? undefined : lastGood;
  }

  /** @param {import('./api.js').Fault[]} faults */
  #blame(faults) {
    this.faults = faults;
    this.emit('faults');
  }

  /**
   * @param {World} world
   * @param {Origin} origin
   */
  #show(world, origin) {
    const isElsewhere = origin !== this.origin || world.seed !== this.world.seed;
    this.world = world;
    this.origin = origin;
    this.#lastGood.set(origin, world);
    if (isElsewhere) this.emit('open');
    this.emit('world');
  }
}
