// The 3D block preview, with a cut-away for caves. It is loaded only for worlds with voxels.
import { Mesh, MeshBasicMaterial, PerspectiveCamera, Scene, WebGLRenderer } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { el } from '../dom.js';
import { exposedFaces } from './faces.js';
import { fetchVolume } from './volume.js';

export class BlockView {
  #renderer = new WebGLRenderer({ antialias: true, alpha: true });
  #camera = new PerspectiveCamera(35, 1, 1, 5000);
  #mesh = new Mesh(undefined, new MeshBasicMaterial({ vertexColors: true }));
  #scene = new Scene().add(this.#mesh);
  #orbit = new OrbitControls(this.#camera, this.#renderer.domElement);
  #southCut = this.#slider();
  #topCut = this.#slider();
  #caption = el('span', { id: 'blocks-place' });
  /** @type {import('./volume.js').Volume | undefined} */
  #volume;
  #frame = 0;
  #isMeshStale = false;

  /** @param {HTMLElement} container */
  constructor(container) {
    const canvas = Object.assign(this.#renderer.domElement, { tabIndex: 0, ariaLabel: 'Blocks' });
    const cuts = [
      el('label', {}, 'Cut from the south', this.#southCut),
      el('label', {}, 'Cut from above', this.#topCut),
    ];
    container.append(canvas, el('div', { className: 'floating bar' }, this.#caption, ...cuts));
    this.#orbit.listenToKeyEvents(canvas);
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
   */
  async show(world, centre) {
    const volume = await fetchVolume(world, centre);
    const [width, , depth] = volume.size;
    if (!this.#volume || Math.abs(volume.top - this.#volume.top) > width / 4) {
      const distance = 1.45 * Math.hypot(width, volume.top, depth);
      this.#orbit.target.set(width / 2, volume.top / 2.3, depth / 2);
      this.#camera.position.set(0.55, 0.55, 0.9).multiplyScalar(distance).add(this.#orbit.target);
      this.#orbit.update();
    }
    const [x, , z] = volume.origin;
    this.#caption.textContent = `x ${x} to ${x + width}, z ${z} to ${z + depth}`;
    this.#volume = volume;
    this.#redraw(true);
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
      if (this.#isMeshStale && this.#volume) {
        const { size, top } = this.#volume;
        const height = Math.ceil(top * (1 - this.#topCut.valueAsNumber));
        const depth = Math.ceil(size[2] * (1 - this.#southCut.valueAsNumber));
        this.#mesh.geometry.dispose();
        this.#mesh.geometry = exposedFaces(this.#volume, [size[0], height, depth]);
        this.#isMeshStale = false;
      }
      this.#renderer.render(this.#scene, this.#camera);
    });
  }
}
