// What fills the window: the map, the block preview, or a flat picture where there is no WebGL.
import { readAddress, writeAddress } from './address.js';
import { requestJson } from './api.js';
import { byId, el, segments, toastError } from './dom.js';
import { areaUrl, rounded, suggestedArea } from './ground.js';
import { Latest } from './latest.js';
import { showLegend } from './map/legend.js';
import { mountReadout } from './map/readout.js';
import { suggestedCamera, TerrainMap } from './map/terrain_map.js';

const mapModes = ['Relief', 'Hillshade', 'Heightmap', 'Materials'];

/**
 * The close-up that suits a world, if any: its voxels, or bricks if it is only metres across.
 * @param {import('./api.js').World} world
 */
function closeUpOf({ links, view }) {
  if (links.voxels) return 'Blocks';
  return view.zoom >= 20 ? 'Bricks' : undefined;
}

function hasWebGl() {
  const context = document.createElement('canvas').getContext('webgl2');
  context?.getExtension('WEBGL_lose_context')?.loseContext();
  return context !== null;
}

/**
 * Round heights just outside those of the area, so that its greys use the whole scale.
 * @param {import('./api.js').World} world
 * @param {import('./ground.js').Area} area
 */
async function fittedRange(world, area) {
  const { min, max } = await requestJson(areaUrl(world, area, 64, 'json'));
  if (max <= min) return world.range;
  const grain = 10 ** Math.floor(Math.log10((max - min) / 2));
  return [Math.floor(min / grain), Math.ceil(max / grain)].map((end) => rounded(end * grain, 10));
}

export class Stage {
  #show = 'relief';
  #exaggeration = 1;
  #modes = '';
  #refreshes = new Latest();
  #addressTimer = 0;
  /** @type {Promise<import('./blocks/block_view.js').BlockView> | undefined} */
  #blocks;
  /** @type {import('./address.js').Address} for the world that is about to open */
  #arrival = {};

  /** @param {import('./session.js').Session} session */
  constructor(session) {
    this.session = session;
    this.terrain = hasWebGl() ? new TerrainMap(byId('map')) : undefined;
    byId('no-webgl').hidden = this.terrain !== undefined;
    if (this.terrain) this.#mountControls(this.terrain);
    session.on('open', () => this.#open());
    session.on('world', () => this.#refresh());
    this.expect(readAddress());
    this.#open();
    this.#refresh();
  }

  get isSettled() {
    const isBusy = this.session.isBusy || this.#refreshes.isBusy;
    return !isBusy && (this.terrain?.isSettled ?? true);
  }

  /** @param {import('./address.js').Address} address how to show the next world that opens */
  expect(address) {
    this.#arrival = address;
  }

  visibleArea() {
    return this.terrain?.visibleArea() ?? suggestedArea(this.session.world, 1024);
  }

  saveAddress() {
    const { id: world, seed } = this.session.world;
    const camera = this.terrain?.camera();
    const exaggeration = this.#exaggeration === 1 ? undefined : this.#exaggeration;
    writeAddress({ world, seed, camera, show: this.#show, exaggeration });
  }

  /** @param {TerrainMap} terrain */
  #mountControls(terrain) {
    mountReadout(this.session, terrain.map);
    terrain.map.on('moveend', () => this.#refresh());
    byId('exaggeration').oninput = () => {
      this.#exaggeration = byId('exaggeration').valueAsNumber;
      this.#refresh();
    };
    byId('home').onclick = () => terrain.moveTo(suggestedCamera(this.session.world), true);
    byId('orbit').onclick = () => {
      const { clientWidth, clientHeight } = byId('map');
      const { lon, lat } = terrain.camera();
      // The globe is 512 pixels round at zoom 0 over the equator, and is drawn larger elsewhere.
      const around = Math.min(clientWidth, clientHeight) * 3.1 * Math.cos((lat * Math.PI) / 180);
      terrain.moveTo({ lon, lat, zoom: Math.log2(around / 512), pitch: 0, bearing: 0 }, true);
    };
  }

  #open() {
    const { world } = this.session;
    const { camera, show, exaggeration } = this.#arrival;
    this.#arrival = {};
    const hadWorld = this.#modes !== '';
    const closeUp = closeUpOf(world);
    const startsClose = closeUp && !this.#modes.includes(closeUp);
    this.#show = show ?? (startsClose ? closeUp.toLowerCase() : this.#show);
    this.#exaggeration = Math.min(exaggeration ?? this.#exaggeration, 5);
    this.#modes = '';
    // Someone who is looking at the whole globe wants to see the next one whole too.
    const isInOrbit =
      hadWorld && world.surface === 'sphere' && (this.terrain?.camera().zoom ?? 0) < 3;
    this.terrain?.clear();
    if (camera || !isInOrbit) this.terrain?.moveTo(camera ?? suggestedCamera(world));
  }

  #refresh() {
    this.#showControls();
    // Browsers limit how often the address may change.
    clearTimeout(this.#addressTimer);
    this.#addressTimer = window.setTimeout(() => this.saveAddress(), 150);
    this.#refreshes.run(() => this.#draw().catch(toastError));
  }

  #showControls() {
    const { world } = this.session;
    const closeUp = closeUpOf(world);
    const modes = closeUp ? [...mapModes, closeUp] : mapModes;
    if (!modes.some((mode) => mode.toLowerCase() === this.#show)) this.#show = 'relief';
    if (modes.join() !== this.#modes) {
      this.#modes = modes.join();
      const choose = (/** @type {string} */ show) => {
        this.#show = show;
        this.#refresh();
      };
      byId('modes').replaceChildren(...segments('show', modes, this.#show, choose));
    }
    const showsBlocks = this.#show === closeUp?.toLowerCase() && this.terrain !== undefined;
    byId('modes').hidden = !this.terrain;
    byId('blocks').hidden = !showsBlocks;
    byId('map').inert = showsBlocks;
    byId('status').hidden = showsBlocks || !this.terrain;
    byId('orbit').hidden = world.surface !== 'sphere';
    byId('exaggeration').value = String(this.#exaggeration);
    byId('exaggeration-text').textContent = `${this.#exaggeration.toFixed(1)}×`;
  }

  async #draw() {
    const { world } = this.session;
    const show = this.#show;
    const area = this.visibleArea();
    if (!this.terrain) {
      const src = areaUrl(world, area, 1023, 'png', { encoding: 'relief' });
      return byId('map').replaceChildren(el('img', { src, alt: 'The terrain from above' }));
    }
    const range = show === 'heightmap' ? await fittedRange(world, area) : world.range;
    const look = { show, range, exaggeration: this.#exaggeration };
    showLegend(world, look);
    if (show !== 'blocks' && show !== 'bricks') return this.terrain.show(world, look);
    this.#blocks ??= import('./blocks/block_view.js').then(
      ({ BlockView }) => new BlockView(byId('blocks')),
    );
    await (await this.#blocks).show(world, area, show);
  }
}
