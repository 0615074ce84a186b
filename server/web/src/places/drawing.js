// The pen on the map: its tools, its clicks and keys, and the outlines and handles that show it.
import { byId } from '../dom.js';
import { iconButton } from '../icons.js';
import { makeRoomForMap, tabEvents } from '../panels/tabs.js';
import { mapLine } from '../surfaces.js';
import { Handles } from './handles.js';
import { outlineAt, showOutlines } from './outlines.js';
import { partsOfPlace } from './parts.js';
import { PenBar } from './pen_bar.js';

/** @typedef {import('./parts.js').Kind} Kind */

/** @type {[Kind, string][]} */
export const tools = [
  ['point', 'Draw a point'],
  ['line', 'Draw a line'],
  ['area', 'Draw an area'],
];

/** In a view that is tilted further, a shape would come out far longer than it looks. */
const steepestPitch = 45;
const tiltMs = 400;
/** The handles of a shape that is smaller on the screen lie on one another. */
const leastPixels = 100;

export class Drawing {
  /** @type {number | undefined} the tilt to go back to when the pen is put down */
  #pitch;
  #handles;
  #bar;
  #tools;

  /**
   * @param {import('./pen.js').Pen} pen
   * @param {import('../stage.js').Stage} stage
   * @param {import('../map/terrain_map.js').TerrainMap} terrain
   */
  constructor(pen, stage, terrain) {
    this.pen = pen;
    this.stage = stage;
    this.terrain = terrain;
    this.#handles = new Handles(pen, terrain.map, (parts) => this.#outline(parts));
    this.#bar = new PenBar(pen, () => this.#handles.focus());
    this.#tools = tools.map(([kind, label]) => {
      const onclick = () => (pen.sketch?.kind === kind ? this.#handles.focus() : this.start(kind));
      return iconButton(kind, label, { onclick });
    });
    byId('tools').append(...this.#tools);
    byId('stage').addEventListener('keydown', ({ key }) => {
      if (key === 'Escape') pen.stop();
      if (key === 'Delete' || key === 'Backspace') pen.removeVertex();
    });
    pen.on('change', () => {
      this.#outline();
      this.#showControls();
      if (!pen.subject) this.#tiltBack();
    });
    stage.session.on('open', () => (this.#pitch = undefined));
    stage.on('view', () => this.#showControls());
    tabEvents.on('change', () => this.#outline());
    this.#showControls();
  }

  /** @param {Kind} kind */
  start(kind) {
    this.#uncoverMap();
    this.pen.draw(kind);
    const { map } = this.terrain;
    map.getCanvas().focus();
    if (map.getPitch() <= steepestPitch) return;
    this.#pitch ??= map.getPitch();
    map.easeTo({ pitch: 0, duration: tiltMs });
  }

  /**
   * Takes up a place, and brings it into view if it is out of sight or too small to work on.
   * @param {string} name
   */
  reshape(name) {
    const { pen, terrain } = this;
    this.#uncoverMap();
    pen.select(name);
    const places = pen.parts.flatMap(({ vertices }) => mapLine(pen.surface, vertices));
    const [first, ...rest] = places.map((place) => terrain.map.project(place));
    const isTiny = rest.length > 0 && rest.every((point) => point.dist(first) < leastPixels);
    if (first && (isTiny || !this.#handles.isInView)) terrain.frame(places);
    this.#handles.focus();
  }

  /**
   * @param {import('../map/picks.js').Pick} pick
   * @returns {boolean} whether the pen had a use for it
   */
  take({ place, point }) {
    const { pen } = this;
    if (pen.sketch) {
      pen.add(place);
      return true;
    }
    const wasBusy = pen.subject !== undefined;
    const name = outlineAt(this.terrain.map, point);
    if (name !== undefined) pen.select(name);
    else if (wasBusy) pen.stop();
    return wasBusy || name !== undefined;
  }

  #tiltBack() {
    const { map } = this.terrain;
    const pitch = this.#pitch;
    this.#pitch = undefined;
    if (pitch && map.getPitch() === 0) map.easeTo({ pitch, duration: tiltMs });
  }

  #uncoverMap() {
    if (this.stage.isCloseUp) this.stage.goTo({ show: 'relief' });
    makeRoomForMap();
    this.terrain.map.resize();
  }

  /**
   * All places are outlined while one is drawn or their tab is open.
   * @param {import('./parts.js').Part[]} [parts] in place of the subject's own
   */
  #outline(parts = this.pen.parts) {
    const { subject, surface, draft } = this.pen;
    const names = subject || !byId('places').hidden ? draft.json.keys(['places']) : [];
    const others = names
      .filter((name) => name !== subject?.name)
      .map((name) => ({ name, parts: partsOfPlace(draft.json, name), isChosen: false }));
    showOutlines(this.terrain, surface, [
      ...others,
      { name: subject?.name, parts, isChosen: true },
    ]);
  }

  #showControls() {
    const { sketch } = this.pen;
    const { map } = this.terrain;
    byId('tools').hidden = this.stage.isCloseUp;
    byId('stage').classList.toggle('sketching', sketch !== undefined);
    tools.forEach(([kind], i) => (this.#tools[i].ariaPressed = String(kind === sketch?.kind)));
    if (sketch) map.doubleClickZoom.disable();
    else map.doubleClickZoom.enable();
    this.#handles.refresh();
    this.#bar.refresh(this.#handles.isCrowded);
  }
}
