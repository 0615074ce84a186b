// The 3D preview of bricks, and of blocks with a cut-away for caves. It is loaded on first use.
import { Mesh, MeshBasicMaterial, PerspectiveCamera, Scene, WebGLRenderer } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { el } from '../dom.js';
import { fetchBricks } from './bricks.js';
import { fetchVolume } from './volume.js';

/**
 * @typedef {object} Model
 * @property {number[]} origin its lowest x, y and z in the world
 * @property {number[]} size
 * @property {number} unit the metres in one step of `origin` and `size`
 * @property {(limit: number[]) => import('three').BufferGeometry} geometry from the origin
 */

export class BlockView {
  #renderer = new WebGLRenderer({ antialias: true, alpha: true });
  #camera = new PerspectiveCamera(35, 1, 1, 5000);
  #mesh = new Mesh(undefined, new MeshBasicMaterial({ vertexColors: true }));
  #scene = new Scene().add(this.#mesh);
  #orbit = new OrbitControls(this.#camera, this.#renderer.domElement);
  #southCut = this.#slider();
  #topCut = this.#slider();
  #caption = el('span', { id: 'blocks-place' });
  /** @type {Model | undefined} */
  #model;
  #requests = new AbortController();
  #frame = 0;
  #isMeshStale = false;

  /** @param {HTMLElement} container */
  constructor(container) {
    const canvas = Object.assign(this.#renderer.domElement, { tabIndex: 0, ariaLabel: 'Blocks' });
    this.cuts = [
      el('label', {}, 'Cut from the south', this.#southCut),
      el('label', {}, 'Cut from above', this.#topCut),
    ];
    const bar = el('div', { className: 'floating bar' }, this.#caption, ...this.cuts);
    container.append(canvas, bar);
    this.#orbit.listenToKeyEvents(canvas);
    canvas.addEventListener('keydown', (event) => this.#zoom(event));
    this.#orbit.addEventListener('change', () => this.#redraw());
    new ResizeObserver(() => {
      const { clientWidth: width, clientHeight: height } = container;
      if (width === 0 || height === 0) return;
      this.#renderer.setDrawingBufferSize(width, height, devicePixelRatio);
      this.#camera.aspect = width / height;
      this.#camera.zoom = Math.min(1, this.#camera.aspect);
      this.#camera.updateProjectionMatrix();
      this.#redraw();
    }).observe(container);
  }

  /**
   * @param {import('../api.js').World} world
   * @param {{x: number, z: number}} centre
   * @param {string} kind blocks or bricks
   * @param {AbortSignal} giveUp
   */
  async show(world, centre, kind, giveUp) {
    const { signal } = this.#requests;
    const fetchModel = kind === 'blocks' ? fetchVolume : fetchBricks;
    const model = await fetchModel(world, centre, { signal, giveUp });
    signal.throwIfAborted();
    const [width, height, depth] = model.size;
    const before = this.#model?.size;
    if (before?.[0] !== width || Math.abs(height - before[1]) > width / 4) {
      const distance = 1.6 * Math.hypot(width, height, depth);
      this.#orbit.target.set(width / 2, height * 0.36, depth / 2);
      this.#camera.position.set(0.55, 0.6, 0.9).multiplyScalar(distance).add(this.#orbit.target);
      this.#orbit.update();
    }
    const [x, , z] = model.origin;
    this.#caption.textContent = `x ${x} to ${x + width}, z ${z} to ${z + depth}`;
    for (const cut of this.cuts) cut.hidden = kind !== 'blocks';
    this.#model = model;
    this.#redraw(true);
  }

  /** Forgets the model, its requests and its cuts, for a world that has nothing to do with it. */
  clear() {
    this.#requests.abort();
    this.#requests = new AbortController();
    this.#model = undefined;
    this.#caption.textContent = '';
    this.#southCut.value = this.#topCut.value = '0';
    this.#redraw();
  }

  /** @returns {import('../ground.js').Area | undefined} the ground that the model covers */
  area() {
    if (!this.#model) return undefined;
    const { origin, size, unit } = this.#model;
    const [x, , z] = origin.map((low, axis) => (low + size[axis] / 2) * unit);
    return { x, z, width: size[0] * unit };
  }

  /** @param {KeyboardEvent} event the orbit's own keys move and turn, but do not zoom */
  #zoom({ key, ctrlKey, metaKey }) {
    const share = { '+': 0.2, '=': 0.2, '-': -0.25 }[key];
    if (!share || ctrlKey || metaKey) return;
    this.#camera.position.lerp(this.#orbit.target, share);
    this.#orbit.update();
  }

  #slider() {
    const oninput = () => this.#redraw(true);
    return el('input', { type: 'range', min: 0, max: 0.99, step: 0.01, value: 0, oninput });
  }

  /** Draws at most once a frame. */
  #redraw(remesh = false) {
    this.#isMeshStale ||= remesh;
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => {
      if (this.#isMeshStale && this.#model) {
        const { size, geometry } = this.#model;
        const height = Math.ceil(size[1] * (1 - this.#topCut.valueAsNumber));
        const depth = Math.ceil(size[2] * (1 - this.#southCut.valueAsNumber));
        this.#mesh.geometry.dispose();
        this.#mesh.geometry = geometry([size[0], height, depth]);
        this.#isMeshStale = false;
      }
      this.#mesh.visible = this.#model !== undefined;
      this.#renderer.render(this.#scene, this.#camera);
    });
  }
}
