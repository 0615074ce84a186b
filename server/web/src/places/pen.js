// What is being drawn or reshaped, and the edits that do it. It needs no map.
//
// A place of the world is reshaped in the draft itself. A new shape is a sketch, which is a small
// draft of its own until it is given a use, and only then becomes one step of the world's history.
//
// Emits "change" after any change to the subject or to the world's draft.
import { Draft } from '../draft/draft.js';
import { Events } from '../events.js';
import { lonLatOf } from '../ground.js';
import { surfaceNamed } from '../surfaces.js';
import { geometryOf, mentionsOf, withPlace } from './naming.js';
import {
  leastVertices,
  partsOf,
  withVertexAdded,
  withVertexMoved,
  withVertexRemoved,
} from './parts.js';

/** @typedef {import('../surfaces.js').LonLat} LonLat */
/** @typedef {{part: number, index: number}} Vertex */

/**
 * @typedef {object} Subject
 * @property {Draft} draft that holds it
 * @property {import('../draft/json_text.js').Path} path
 * @property {string} [name] a sketch has none
 */

/** A position is written to this share of the view's width, which is under a pixel. */
const grainOfView = 1 / 4000;

export class Pen extends Events {
  /** @type {Subject | undefined} */
  subject;
  /** @type {import('./parts.js').Part[]} the subject's */
  parts = [];
  /** @type {Vertex | undefined} the one last added or touched */
  vertex;
  /** @type {Draft} what Undo acts on first: the sketch or the world, whichever changed last */
  #history;
  /** @type {Subject | undefined} a sketch that was just put aside, which Undo brings back */
  #dropped;
  /**
   * The sketch that was under way when each world was left, for when Undo returns there.
   * @type {WeakMap<object, {subject?: Subject, surface: import('../surfaces.js').Surface}>}
   */
  #left = new WeakMap();

  /**
   * @param {Draft} draft
   * @param {() => import('../ground.js').Area} visibleArea
   */
  constructor(draft, visibleArea) {
    super();
    this.draft = this.#history = draft;
    this.visibleArea = visibleArea;
    /** That of the last text that could be read. */
    this.surface = surfaceNamed(draft.json.value(['surface']));
    let { origin } = draft;
    draft.on('change', () => {
      const { subject, isLocked } = this;
      const surface = isLocked ? this.surface : surfaceNamed(draft.json.value(['surface']));
      const isElsewhere = draft.origin !== origin || surface !== this.surface;
      const isGone = !isLocked && !subject?.draft.json.node(subject.path);
      if (isElsewhere && this.sketch?.vertices.length) {
        this.#left.set(origin, { subject, surface: this.surface });
      }
      [origin, this.surface] = [draft.origin, surface];
      if (isElsewhere || isGone) this.subject = undefined;
      const left = this.#left.get(origin);
      if (left?.surface === surface) {
        this.subject = left.subject;
        this.#left.delete(origin);
      }
      this.#refresh(draft);
    });
  }

  /** @returns {import('./parts.js').Part | undefined} */
  get sketch() {
    return this.subject?.name === undefined ? this.parts[0] : undefined;
  }

  /** The world cannot be changed while its text is broken, though a sketch can go on. */
  get isLocked() {
    return this.draft.json.brokenLine !== undefined;
  }

  /** Whether the subject is ready for a use, and has none yet. */
  get awaitsUse() {
    const [part] = this.parts;
    if (!part || part.vertices.length < leastVertices[part.kind] || this.isLocked) return false;
    const name = this.subject?.name;
    return name === undefined || mentionsOf(this.draft.json, name).length === 0;
  }

  get canRemoveVertex() {
    const part = this.vertex && this.parts[this.vertex.part];
    return !!part && (!!this.sketch || part.vertices.length > leastVertices[part.kind]);
  }

  get canUndo() {
    return this.#dropped !== undefined || this.#history.canUndo || this.draft.canUndo;
  }

  get canRedo() {
    return this.#history.canRedo;
  }

  /** The width of the ground in view, in true metres. */
  get viewMetres() {
    const { x, z, width } = this.visibleArea();
    return width * this.surface.scale(lonLatOf(x, z)[1]);
  }

  /** @param {LonLat} place */
  positionOf(place) {
    return this.surface.position(place, this.viewMetres * grainOfView);
  }

  /**
   * Starts a sketch. One that is under way keeps its vertices, unless it is to be a point.
   * @param {import('./parts.js').Kind} kind
   */
  draw(kind) {
    const vertices = kind === 'point' ? [] : (this.sketch?.vertices ?? []);
    const draft = new Draft({ text: JSON.stringify(geometryOf({ kind, vertices: [] })) });
    draft.on('change', () => this.#refresh(draft));
    this.#take({ draft, path: [] });
    for (const position of vertices) this.#insert({ part: 0, index: Infinity }, position);
  }

  /** @param {string} name */
  select(name) {
    this.#take({ draft: this.draft, path: ['places', name], name });
  }

  stop() {
    this.#take(undefined);
  }

  undo() {
    const dropped = this.#dropped;
    if (!dropped) return (this.#history.canUndo ? this.#history : this.draft).undo();
    this.subject = dropped;
    this.#refresh(dropped.draft);
  }

  redo() {
    this.#history.redo();
  }

  /** @param {Vertex} vertex */
  touch(vertex) {
    this.vertex = vertex;
    this.emit('change');
  }

  /**
   * @param {LonLat} place
   * @param {Vertex} [vertex] that it is to be; by default, the last of a sketch
   */
  add(place, vertex = { part: 0, index: Infinity }) {
    this.#insert(vertex, this.positionOf(place));
  }

  /**
   * @param {Vertex} vertex
   * @param {LonLat} place
   * @param {import('../draft/draft.js').Change} [change]
   */
  move(vertex, place, change) {
    const position = this.positionOf(place);
    this.#edit(vertex, (text, part) => withVertexMoved(text, part, vertex.index, position), change);
  }

  removeVertex() {
    const { vertex } = this;
    if (!vertex || !this.canRemoveVertex) return;
    const next = { ...vertex, index: Math.max(vertex.index - 1, 0) };
    this.#edit(next, (text, part) => withVertexRemoved(text, part, vertex.index));
  }

  /**
   * Gives the subject a use, in one step of the world's history.
   * @param {import('./uses.js').Use} [use] with none, a sketch becomes a bare place
   * @returns {string} the place's name
   */
  make(use) {
    const { draft, surface, viewMetres } = this;
    const [shape] = this.parts;
    const known = this.subject?.name;
    const { text, name: place } =
      known === undefined
        ? withPlace(draft.text, use?.stem ?? shape.kind, geometryOf(shape))
        : { text: draft.text, name: known };
    const seaLevel = Number(draft.json.value(['sea_level'])) || 0;
    this.subject = { draft, path: ['places', place], name: place };
    draft.edit(use?.apply(text, { place, shape, surface, seaLevel, viewMetres }) ?? text);
    return place;
  }

  /**
   * @param {Vertex} vertex
   * @param {import('../surfaces.js').Position} position
   */
  #insert({ part, index: wanted }, position) {
    const { kind, vertices } = this.parts[part];
    const index = kind === 'point' ? 0 : Math.min(wanted, vertices.length);
    if (String(position) === String(vertices[index - 1])) return;
    this.#edit({ part, index }, (text, one) => withVertexAdded(text, one, index, position));
  }

  /**
   * @param {Vertex} vertex that has the attention afterwards
   * @param {(text: string, part: import('./parts.js').Part) => string} changed
   * @param {import('../draft/draft.js').Change} [change]
   */
  #edit(vertex, changed, change) {
    const part = this.parts[vertex.part];
    if (!this.subject || !part) return;
    const { draft } = this.subject;
    this.vertex = vertex;
    draft.edit(changed(draft.text, part), change);
  }

  /** @param {Subject | undefined} subject */
  #take(subject) {
    const dropped = this.sketch?.vertices.length ? this.subject : this.#dropped;
    this.subject = subject;
    this.vertex = undefined;
    this.#refresh(this.draft, dropped);
  }

  /**
   * @param {Draft} history
   * @param {Subject} [dropped]
   */
  #refresh(history, dropped) {
    const { subject, vertex } = this;
    const isReadable = subject && !subject.draft.json.brokenLine;
    [this.#history, this.#dropped] = [history, dropped];
    this.parts = isReadable ? partsOf(subject.draft.json.value(subject.path), subject.path) : [];
    const count = (vertex && this.parts[vertex.part]?.vertices.length) ?? 0;
    this.vertex =
      vertex && count > 0 ? { ...vertex, index: Math.min(vertex.index, count - 1) } : undefined;
    this.emit('change');
  }
}
