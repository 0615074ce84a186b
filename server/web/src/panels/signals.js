// The Signals tab: /signal as a scrolling graph.
import { requestJson, siteUrl } from '../api.js';
import { byId, el, segments, toastError } from '../dom.js';
import { field } from '../editor/fields.js';
import { rounded } from '../ground.js';
import { Latest } from '../latest.js';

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
  /** @type {import('../api.js').Query} */
  query = { preset: 'default' };
  #requests = new Latest();
  #loaded = { first: 0, reach: 1, values: /** @type {number[]} */ ([]) };
  #position = 0;
  #lastFrame = 0;
  #frame = 0;

  /** @param {(reply: any) => void} [then] */
  load(then) {
    this.#requests.run(async () => {
      const first = Math.floor(this.#position);
      const query = { ...this.query, value: rounded(first * step, 12), step, count: batch };
      const reply = await requestJson(siteUrl('signal', query)).catch(toastError);
      this.isPaused ||= !reply;
      if (!reply) return;
      this.#loaded = { first, values: reply.values, reach: Math.max(reply.amplitude, 1e-9) };
      then?.(reply);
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
      if (left < shown && !this.#requests.isBusy) this.load();
    }
    this.#lastFrame = now;
    const start = Math.floor(this.#position) - first;
    const visible = values.slice(start, start + shown);
    plot(this.canvas, visible, reach);
    this.value.textContent = visible.at(-1)?.toFixed(2) ?? '';
    this.animate(true);
  }
}

export function mountSignals() {
  const graph = new Graph();
  const sliders = el('div');
  const link = el('a', { className: 'note' });
  const showLink = () => (link.href = link.textContent = siteUrl('signal.svg', graph.query));
  /** @param {string} preset */
  const choose = (preset) => {
    graph.query = { preset };
    showLink();
    graph.load((reply) => {
      const rows = Object.entries(pins).map(([key, schema]) =>
        field(key, `signal-${key}`, schema, reply[key], (value) => {
          graph.query[key] = value ?? reply[key];
          showLink();
          graph.load();
        }),
      );
      sliders.replaceChildren(...rows);
    });
  };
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
