// The Signals tab: /signal as a scrolling graph.
import { Refusal, requestJson, siteUrl } from '../api.js';
import { byId, el, segments } from '../dom.js';
import { field, markRow } from '../editor/fields.js';
import { rounded } from '../ground.js';
import { Latest } from '../latest.js';
import { afterPress } from '../press.js';

/** @typedef {import('../api.js').Query} Query */

const step = 0.01;
const shown = 400;
const batch = 2000;
const samplesPerSecond = 60;

/** @type {Record<string, import('../editor/schema.js').Schema>} */
const pins = {
  octaves: { type: 'integer', minimum: 0, maximum: 12, description: 'Finer waves to add.' },
  amplitude: { type: 'number', minimum: 0, maximum: 256, description: 'Of the first wave.' },
  frequency: {
    type: 'number',
    minimum: 0.01,
    maximum: 20,
    'x-logarithmic': true,
    description: 'Of the first wave.',
  },
};

/**
 * @param {HTMLCanvasElement} canvas
 * @param {number[]} values
 * @param {number} reach the value at the top edge
 */
function plot(canvas, values, reach) {
  const context = canvas.getContext('2d');
  if (!context) return;
  const { width, height } = canvas;
  context.clearRect(0, 0, width, height);
  context.fillStyle = '#ffffff22';
  context.fillRect(0, height / 2, width, 1);
  context.beginPath();
  values.forEach((value, i) => {
    context.lineTo((i * width) / (shown - 1), (height / 2) * (1 - value / reach));
  });
  Object.assign(context, { strokeStyle: '#9ed36a', lineWidth: 3, lineJoin: 'round' }).stroke();
  context.lineTo(width, height / 2);
  context.lineTo(0, height / 2);
  context.fillStyle = '#9ed36a22';
  context.fill();
}

class Graph {
  canvas = el('canvas', { width: 720, height: 340, role: 'img', 'aria-label': 'The signal' });
  value = el('strong', { id: 'signal-value' });
  isPaused = matchMedia('(prefers-reduced-motion: reduce)').matches;
  /** @type {Query} the last one that the server accepted, which is the one on show */
  query = { preset: 'default' };
  #requests = new Latest();
  #loaded = { first: 0, reach: 1, values: /** @type {number[]} */ ([]) };
  #position = 0;
  #lastFrame = 0;
  #frame = 0;

  /**
   * @param {Query} query if it is refused, the graph carries on with the last one
   * @param {(reply: any, faults: import('../api.js').Fault[]) => void} [then]
   */
  load(query, then) {
    this.#requests.run(async (giveUp) => {
      const first = Math.floor(this.#position);
      const run = { value: rounded(first * step, 12), step, count: batch };
      try {
        const reply = await requestJson(siteUrl('signal', { ...query, ...run }), { giveUp });
        const reach = Math.max(Math.abs(reply.amplitude), 1e-9);
        this.query = query;
        this.#loaded = { first, values: reply.values, reach };
        then?.(reply, []);
      } catch (error) {
        if (!(error instanceof Refusal && then)) throw error;
        then(undefined, error.faults);
      }
    });
  }

  /** @param {boolean} isVisible */
  animate(isVisible) {
    cancelAnimationFrame(this.#frame);
    if (isVisible) this.#frame = requestAnimationFrame((now) => this.#draw(now));
  }

  /** @param {number} now */
  #draw(now) {
    const { first, values, reach } = this.#loaded;
    const left = first + values.length - this.#position - shown;
    if (!this.isPaused && values.length > 0) {
      const elapsed = Math.min(now - this.#lastFrame, 100) / 1000;
      this.#position += Math.max(0, Math.min(elapsed * samplesPerSecond, left));
      if (left < shown && !this.#requests.isBusy) this.load(this.query);
    }
    this.#lastFrame = now;
    const start = Math.floor(this.#position) - first;
    const visible = values.slice(start, start + shown);
    plot(this.canvas, visible, reach);
    this.value.textContent = visible.at(-1)?.toFixed(2) ?? '';
    this.animate(true);
  }
}

/**
 * The rows that override a preset's settings.
 * @param {Graph} graph
 * @param {Query} settings the preset's own
 * @param {() => void} onLoad
 */
function pinRows(graph, settings, onLoad) {
  let { query } = graph;
  const keys = Object.keys(pins);
  /** @param {import('../api.js').Fault[]} faults */
  const mark = (faults) =>
    rows.forEach((row, i) => {
      // A fault that names none of the rows is shown under the last.
      const own = faults.filter(({ pointer }) => keys.at(keys.indexOf(pointer)) === keys[i]);
      markRow(
        row,
        own.map(({ detail }) => detail),
      );
    });
  const rows = keys.map((key) =>
    field(
      key,
      `signal-${key}`,
      { ...pins[key], default: settings[key] },
      settings[key],
      (value) => {
        query = { ...query, [key]: value ?? settings[key] };
        graph.load(query, (_, faults) => {
          afterPress(() => mark(faults));
          onLoad();
        });
      },
    ),
  );
  return rows;
}

export function mountSignals() {
  const graph = new Graph();
  const sliders = el('div');
  const link = el('a', { className: 'note' });
  const showLink = () => (link.href = link.textContent = siteUrl('signal.svg', graph.query));
  /** @param {string} preset */
  const choose = (preset) =>
    graph.load({ preset }, (reply, faults) => {
      if (!reply) return markRow(sliders, [faults[0].detail]);
      showLink();
      sliders.replaceChildren(...pinRows(graph, reply, showLink));
    });
  const pause = el('button', {}, graph.isPaused ? 'Play' : 'Pause');
  pause.onclick = () => {
    graph.isPaused = !graph.isPaused;
    pause.textContent = graph.isPaused ? 'Play' : 'Pause';
  };
  const presets = segments('preset', ['Default', 'Smooth', 'Natural'], 'default', choose);
  byId('signals').append(
    el('p', { className: 'note' }, 'Smooth noise along time, for wind, sway or flicker.'),
    el('div', { className: 'segments', role: 'radiogroup', 'aria-label': 'Preset' }, ...presets),
    graph.canvas,
    el('div', { className: 'row' }, graph.value, pause),
    sliders,
    link,
  );
  new IntersectionObserver((entries) => {
    const isVisible = entries[entries.length - 1].isIntersecting;
    if (isVisible && !sliders.hasChildNodes()) choose('default');
    graph.animate(isVisible);
  }).observe(graph.canvas);
}
