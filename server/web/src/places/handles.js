// The handles by which the pen's subject is reshaped: one on each vertex, and one in the middle of
// each edge that adds a vertex there. They are buttons, so they take the focus and the keys.
import { Marker, Point } from 'maplibre-gl';
import { el } from '../dom.js';
import { placeUnder } from '../map/pointing.js';
import { outlineOf } from './parts.js';

/** @typedef {import('../surfaces.js').LonLat} LonLat */
/** @typedef {import('./pen.js').Vertex & {isMiddle: boolean, place: LonLat}} Spot */

/** More vertices than this in view could not be told apart, and would slow the map. */
const mostVertices = 120;
/** An edge that is shorter on the screen has no room for a handle in its middle. */
const shortestEdge = 56;
/** A press that moves less than this many pixels is a click. */
const leastDrag = 3;

/** @type {Record<string, [number, number]>} */
const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {Omit<Spot, 'place'>} spot */
const keyOf = ({ part, index, isMiddle }) => `${part} ${index} ${isMiddle}`;

export class Handles {
  /** Whether there are too many vertices in view to show any. */
  isCrowded = false;
  /** @type {Map<string, {marker: Marker, spot: Spot}>} */
  #shown = new Map();
  /** A run of arrow keys on one handle is one step of Undo. */
  #nudges = {};
  #isDragging = false;

  /**
   * @param {import('./pen.js').Pen} pen
   * @param {import('maplibre-gl').Map} map
   * @param {(parts?: import('./parts.js').Part[]) => void} preview shows a drag before it ends
   */
  constructor(pen, map, preview) {
    this.pen = pen;
    this.map = map;
    this.preview = preview;
  }

  get isInView() {
    return this.isCrowded || this.#shown.size > 0;
  }

  refresh() {
    if (this.#isDragging) return;
    const hadFocus = document.activeElement?.matches('.handle');
    const spots = new Map(this.#spots().map((spot) => [keyOf(spot), spot]));
    for (const [key, { marker }] of this.#shown) {
      if (spots.has(key)) continue;
      marker.remove();
      this.#shown.delete(key);
    }
    const current = this.pen.vertex && keyOf({ ...this.pen.vertex, isMiddle: false });
    const [first] = spots.keys();
    const stop = current && spots.has(current) ? current : first;
    for (const [key, spot] of spots) {
      const { marker } = Object.assign(this.#shown.get(key) ?? this.#create(spot), { spot });
      const button = marker.setLngLat(spot.place).getElement();
      button.tabIndex = key === stop ? 0 : -1;
      button.ariaCurrent = key === current ? 'true' : null;
    }
    if (hadFocus) this.focus();
  }

  /** Gives the focus to the handle that Tab stops at, or else to the map. */
  focus() {
    const buttons = [...this.#shown.values()].map(({ marker }) => marker.getElement());
    const target = buttons.find(({ tabIndex }) => tabIndex === 0) ?? this.map.getCanvas();
    target.focus({ preventScroll: true });
  }

  /** @returns {Spot[]} those in view */
  #spots() {
    const { map } = this;
    const { parts, surface } = this.pen;
    const { clientWidth, clientHeight } = map.getContainer();
    const isInView = (/** @type {Point} */ { x, y }) =>
      x >= 0 && y >= 0 && x <= clientWidth && y <= clientHeight;
    const spots = parts.flatMap((shape, part) => {
      const outline = outlineOf(shape);
      const points = outline.map((position) => map.project(surface.lonLat(position)));
      return outline.flatMap((position, index) => {
        const found = [];
        const isRoomy = index > 0 && points[index].dist(points[index - 1]) >= shortestEdge;
        if (isRoomy)
          found.push({ isMiddle: true, at: surface.along(outline[index - 1], position, 0.5) });
        if (index < shape.vertices.length) found.push({ isMiddle: false, at: position });
        return found.map(({ isMiddle, at }) => ({
          part,
          index,
          isMiddle,
          place: surface.lonLat(at),
        }));
      });
    });
    const visible = spots.filter(({ place }) => isInView(map.project(place)));
    this.isCrowded = visible.filter(({ isMiddle }) => !isMiddle).length > mostVertices;
    return this.isCrowded ? [] : visible;
  }

  /** @param {Spot} spot */
  #create(spot) {
    const { isMiddle, index } = spot;
    const element = el('button', {
      className: isMiddle ? 'handle middle' : 'handle',
      'aria-label': isMiddle ? `Add a point after point ${index}` : `Point ${index + 1}`,
    });
    const marker = new Marker({ element, opacityWhenCovered: 0.55 }).setLngLat(spot.place);
    const handle = { marker: marker.addTo(this.map), spot };
    // The map would take these as its own, and pan, zoom or pick.
    for (const type of ['mousedown', 'touchstart', 'click', 'dblclick']) {
      element.addEventListener(type, (event) => event.stopPropagation());
    }
    element.onpointerdown = (event) => event.button === 0 && this.#drag(marker, handle.spot, event);
    element.onkeydown = (event) => this.#press(handle.spot, event);
    element.onfocus = () => {
      this.#nudges = {};
      if (!isMiddle && !element.ariaCurrent) this.pen.touch(handle.spot);
    };
    this.#shown.set(keyOf(spot), handle);
    return handle;
  }

  /**
   * The draft is edited once, at the release, since each edit may solve the rivers again.
   * @param {Marker} marker
   * @param {Spot} spot
   * @param {PointerEvent} press
   */
  #drag(marker, spot, press) {
    const { pen, map } = this;
    const element = marker.getElement();
    const start = map.project(spot.place);
    const listening = new AbortController();
    /** @type {LonLat | undefined} */
    let place;
    element.setPointerCapture(press.pointerId);
    if (!spot.isMiddle) pen.touch(spot);
    element.focus({ preventScroll: true });
    const { parts } = pen;
    this.#isDragging = true;

    /** @param {PointerEvent} event */
    const follow = ({ clientX, clientY }) => {
      const shift = new Point(clientX - press.clientX, clientY - press.clientY);
      if (!place && shift.mag() < leastDrag) return;
      place = placeUnder(map, start.add(shift))?.toArray() ?? place;
      if (!place) return;
      marker.setLngLat(place);
      const vertices = [...parts[spot.part].vertices];
      vertices.splice(spot.index, spot.isMiddle ? 0 : 1, pen.positionOf(place));
      this.preview(parts.map((part, i) => (i === spot.part ? { ...part, vertices } : part)));
    };
    /** @param {PointerEvent} event */
    const end = ({ type }) => {
      listening.abort();
      this.#isDragging = false;
      // An Undo during the drag may have taken this vertex away.
      const counts = type === 'pointerup' && pen.parts === parts;
      if (counts && spot.isMiddle) pen.add(place ?? spot.place, spot);
      else if (counts && place) pen.move(spot, place);
      this.preview();
      this.refresh();
    };
    const { signal } = listening;
    element.addEventListener('pointermove', follow, { signal });
    element.addEventListener('pointerup', end, { signal });
    element.addEventListener('lostpointercapture', end, { signal });
  }

  /**
   * @param {Spot} spot
   * @param {KeyboardEvent} event
   */
  #press(spot, event) {
    const { pen, map } = this;
    const { key, shiftKey, ctrlKey, metaKey, altKey } = event;
    if (spot.isMiddle || ctrlKey || metaKey || altKey) return;
    if (key in arrows) {
      const shift = new Point(...arrows[key]).mult(shiftKey ? 20 : 2);
      const place = placeUnder(map, map.project(spot.place).add(shift))?.toArray();
      if (place) pen.move(spot, place, { gesture: this.#nudges, isTyping: true });
    } else if (key === 'Enter') {
      this.#split(spot);
    } else if (key === 'PageDown' || key === 'PageUp' || key === ' ') {
      this.#step(spot, key === 'PageUp' || shiftKey ? -1 : 1);
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }

  /**
   * Adds a vertex in the middle of the next edge, or of the last edge at the end of a line.
   * @param {Spot} spot
   */
  #split({ part, index }) {
    const { surface, parts } = this.pen;
    const outline = outlineOf(parts[part]);
    const next = Math.min(index + 1, outline.length - 1);
    if (next === 0) return;
    const middle = surface.along(outline[next - 1], outline[next], 0.5);
    this.pen.add(surface.lonLat(middle), { part, index: next });
  }

  /**
   * Goes to the next or the previous vertex in view.
   * @param {Spot} spot
   * @param {number} way
   */
  #step(spot, way) {
    const spots = this.#spots().filter(({ isMiddle }) => !isMiddle);
    const at = spots.findIndex((other) => keyOf(other) === keyOf(spot));
    const next = spots.at((at + way) % spots.length);
    if (next) this.pen.touch(next);
  }
}
