// What fills the window: the map, a close-up, or a flat picture where there is no WebGL.
//
// Events: "view" (the world, the place or the way it is shown changed) and "address" (the address
// bar was brought up to date).
import { writeAddress } from './address.js';
import { loadBlockView } from './blocks/loader.js';
import { byId, el } from './dom.js';
import { Events } from './events.js';
import { areaUrl, suggestedArea } from './ground.js';
import { Latest } from './latest.js';
import { mountReadout } from './map/readout.js';
import { suggestedCamera, TerrainMap } from './map/terrain_map.js';
import { showViewChooser } from './map/view_chooser.js';
import { nameOf, viewsOf } from './map/views.js';
import { explain } from './messages.js';
import { loadPicture } from './pictures.js';

/** @typedef {import('./address.js').Address} Address */
/** @typedef {import('./address.js').Camera} Camera */
/** @typedef {import('./map/views.js').View} View */

function hasWebGl() {
  const context = document.createElement('canvas').getContext('webgl2');
  context?.getExtension('WEBGL_lose_context')?.loseContext();
  return context !== null;
}

export class Stage extends Events {
  /** @type {View[]} those on offer */
  #views = [];
  #view;
  #exaggeration = 1;
  #refreshes = new Latest();
  #addressTimer = 0;
  /** @type {import('./blocks/block_view.js').BlockView | undefined} */
  #blocks;
  #flatPicture = el('img', { alt: 'The terrain from above' });
  /** @type {WeakMap<object, Map<string, Camera>>} where each origin was left, for Undo */
  #cameras = new WeakMap();
  /** @type {{cameras: Map<string, Camera>, seed: string} | undefined} the world on show */
  #visit;

  /** @param {import('./session.js').Session} session */
  constructor(session) {
    super();
    this.session = session;
    this.#view = viewsOf(session.world)[0];
    this.terrain = hasWebGl() ? new TerrainMap(byId('map'), byId('zoom')) : undefined;
    byId('no-webgl').hidden = this.terrain !== undefined;
    if (this.terrain) this.#mountControls(this.terrain);
    else byId('map').append(this.#flatPicture);
    session.on('open', () => this.#open());
    session.on('world', () => this.#refresh());
    this.#open();
  }

  get isSettled() {
    const isBusy = this.session.isBusy || this.#refreshes.isBusy;
    return !isBusy && (this.terrain?.isSettled ?? true);
  }

  /** The field that the map is coloured by, if any. */
  get field() {
    return this.#view.field;
  }

  /** Whether a close-up has taken the map's place. */
  get isCloseUp() {
    return !this.#view.drape;
  }

  camera() {
    return this.terrain?.camera() ?? suggestedCamera(this.session.world);
  }

  /** The ground that the user sees, which in a close-up is not the hidden map's. */
  visibleArea() {
    const closeUp = this.isCloseUp ? this.#blocks?.area() : undefined;
    return closeUp ?? this.terrain?.visibleArea() ?? suggestedArea(this.session.world, 1024);
  }

  /** @param {Address} address whatever it leaves out stays as it is */
  goTo({ camera, show, exaggeration = this.#exaggeration }) {
    const { world } = this.session;
    this.#view = viewsOf(world).find((view) => nameOf(view) === show) ?? this.#view;
    this.#exaggeration = Math.min(exaggeration, 5);
    if (camera) this.terrain?.arrive(world.surface, camera);
    this.#refresh();
  }

  saveAddress() {
    const { id: world, seed } = this.session.world;
    const camera = this.terrain?.camera();
    const exaggeration = this.#exaggeration === 1 ? undefined : this.#exaggeration;
    writeAddress({ world, seed, camera, show: nameOf(this.#view), exaggeration });
    this.emit('address');
  }

  /** @param {TerrainMap} terrain */
  #mountControls(terrain) {
    mountReadout(this, terrain.map);
    terrain.map.on('moveend', () => this.#refresh());
    byId('exaggeration').oninput = () =>
      this.goTo({ exaggeration: byId('exaggeration').valueAsNumber });
    byId('home').onclick = () => terrain.flyTo(suggestedCamera(this.session.world));
    byId('orbit').onclick = () => {
      const { clientWidth, clientHeight } = byId('map');
      const { lon, lat } = terrain.camera();
      // The globe is 512 pixels round at zoom 0 over the equator, and is drawn larger elsewhere.
      const around = Math.min(clientWidth, clientHeight) * 3.1 * Math.cos((lat * Math.PI) / 180);
      terrain.flyTo({ lon, lat, zoom: Math.log2(around / 512), pitch: 0, bearing: 0 });
    };
  }

  #open() {
    const { world, origin } = this.session;
    this.#visit?.cameras.set(this.#visit.seed, this.camera());
    const address = this.#cameras.has(origin) ? {} : origin.address;
    const cameras = this.#cameras.get(origin) ?? new Map();
    this.#cameras.set(origin, cameras);
    this.#visit = { cameras, seed: world.seed };

    // Someone who is looking at the whole globe wants to see the next one whole too.
    const isInOrbit =
      this.#views.length > 0 && world.surface === 'sphere' && this.camera().zoom < 3;
    const camera = isInOrbit ? this.camera() : suggestedCamera(world);
    const closeUp = viewsOf(world).find((view) => !view.drape && !this.#views.includes(view));
    this.#view = closeUp ?? this.#view;
    this.terrain?.clear();
    this.#blocks?.clear();
    this.goTo({ ...address, camera: address?.camera ?? cameras.get(world.seed) ?? camera });
  }

  #refresh() {
    this.#showControls();
    // Browsers limit how often the address may change.
    clearTimeout(this.#addressTimer);
    this.#addressTimer = window.setTimeout(() => this.saveAddress(), 150);
    this.#refreshes.run((giveUp) => this.#draw(giveUp).catch(explain('This cannot be shown')));
    this.emit('view');
  }

  #showControls() {
    const { world } = this.session;
    const views = viewsOf(world);
    this.#view = views.find((view) => nameOf(view) === nameOf(this.#view)) ?? views[0];
    this.#views = views;
    showViewChooser(views, this.#view, (show) => this.goTo({ show }));
    const showsBlocks = this.isCloseUp && this.terrain !== undefined;
    byId('modes').hidden = !this.terrain;
    byId('blocks').hidden = !showsBlocks;
    byId('map').inert = byId('zoom').hidden = showsBlocks;
    byId('dock').hidden = showsBlocks || !this.terrain;
    byId('orbit').hidden = world.surface !== 'sphere';
    byId('exaggeration').value = String(this.#exaggeration);
    byId('exaggeration-text').textContent = `${this.#exaggeration.toFixed(1)}×`;
  }

  /** @param {AbortSignal} giveUp */
  async #draw(giveUp) {
    const { terrain } = this;
    const { world } = this.session;
    const [view, visit] = [this.#view, this.#visit];
    if (!terrain) {
      const { clientWidth, clientHeight } = byId('map');
      const size = Math.min(Math.max(clientWidth, clientHeight, 1), 1023);
      const url = areaUrl(world, this.visibleArea(), size, 'png', { encoding: 'relief' });
      return loadPicture(this.#flatPicture, url, { signal: giveUp });
    }
    const area = terrain.visibleArea();
    const drape = await view.drape?.(world, area, giveUp);
    if (!drape) this.#blocks ??= new (await loadBlockView(giveUp)).BlockView(byId('blocks'));
    if (visit !== this.#visit) return;
    byId('legend').replaceChildren(...(drape?.key ?? []));
    byId('legend').hidden = !drape?.key;
    if (drape) return terrain.show(world, drape, this.#exaggeration);
    await this.#blocks?.show(world, area, nameOf(view), giveUp);
    this.emit('view');
  }
}
