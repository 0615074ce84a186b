// The viewer in Chromium, and the things that a person does with it.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, before } from 'node:test';
import { launchBrowser, newPage } from './browser.js';
import { startKnoll } from './knoll.js';
import { startNetwork } from './network.js';

/** A view straight down on land, which needs few tiles. */
export const flatView = 'world=hills&at=10/0.01/0.02/0/0';

/** Tests of the panel run much sooner with no map to draw. */
export const noWebGl = ['--disable-3d-apis', '--disable-gpu'];

/** Leaves the map at work but blank, for tests that never look at its pixels, which are slow. */
function skipPainting() {
  for (const call of ['clear', 'drawArrays', 'drawElements', 'generateMipmap']) {
    WebGL2RenderingContext.prototype[call] = () => {};
  }
}

/**
 * Gives the enclosing suite a server and a browser. Its tests take turns with one tab, since a new
 * window costs seconds. Each visit has a port of its own, and so its own storage and cache.
 */
export function viewerRig({ browserFlags = [], knollFlags = [], paintsMap = true } = {}) {
  let page;
  const rig = {
    /** Opens a fragment for `use(page, network)`, and fails if the page throws or complains. */
    async visit(fragment, use, { width = 730, height = 520, prepare } = {}) {
      const network = await startNetwork(rig.knoll.url);
      try {
        await page.setViewportSize({ width, height });
        prepare?.(network);
        await page.goto(`${network.url}#${fragment}`);
        if (!prepare) await settled(page);
        await use(page, network);
        // The browser logs every request that is refused or cut, whatever the page does about it.
        // It may also fetch the last visit's icon late, for the blank page, and block that.
        const ownNoise = /^Failed to load resource|icon\.svg' from origin 'null'/;
        const errors = page.errors.filter((error) => !ownNoise.test(error));
        assert.deepEqual(errors, []);
      } finally {
        await page.goto('about:blank');
        await page.mouse.move(0, 0);
        await page.context().setOffline(false);
        page.errors = [];
        network.stop();
      }
    },
  };
  before(async () => {
    rig.knoll = await startKnoll(...knollFlags);
    rig.browser = await launchBrowser(...browserFlags);
    page = await newPage(rig.browser, { permissions: ['clipboard-read', 'clipboard-write'] });
    if (!paintsMap) await page.addInitScript(skipPainting);
  });
  after(() => Promise.all([rig.browser.close(), rig.knoll.stop()]));
  return rig;
}

export const settled = (page) =>
  page.waitForFunction(() => window.viewer?.stage.isSettled, null, { polling: 25 });

export const row = (page, pointer) => page.locator(`.field[data-pointer="${pointer}"]`);
export const box = (page, pointer) => row(page, pointer).getByRole('textbox');
export const section = (page, pointer) => page.locator(`summary[data-focus="${pointer}"]`);
export const button = (page, name) => page.getByRole('button', { name, exact: true });
export const tab = (page, name) => page.getByRole('tab', { name }).click();
export const seedBox = (page) => page.getByLabel('Seed', { exact: true });
export const jsonBox = (page) => page.getByRole('textbox', { name: 'World file' });
export const draftText = (page) => page.evaluate(() => viewer.draft.text);
/** A world file's value. No string in these tests' worlds looks like a comment. */
export const parsed = (text) => JSON.parse(text.replace(/\/\/.*|\/\*[^]*?\*\//g, ''));
export const draftWorld = async (page) => parsed(await draftText(page));
export const camera = (page) => page.evaluate(() => viewer.stage.camera());
export const faults = (page) =>
  settled(page).then(() => page.evaluate(() => viewer.session.faults));

/** The world on the map, once the server has had its say. */
export const shown = (page) => settled(page).then(() => page.evaluate(() => viewer.session.world));

/** The height of the terrain that is drawn at the centre. */
export async function drawnHeight(page) {
  await settled(page);
  return page.evaluate(() => {
    const { map } = viewer.stage.terrain;
    return map.queryTerrainElevation(map.getCenter());
  });
}

export async function enter(target, text) {
  await target.fill(text);
  await target.press('Enter');
}

/** Moves the mouse to a point that lies a share of the way along an element. */
export async function pointAt(target, share = 0.5, steps = 1) {
  await target.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await target.boundingBox();
  await target.page().mouse.move(x + share * width, y + height / 2, { steps });
}

/** Drags a row's slider with the mouse, and gives the number that its box then holds. */
export async function drag(page, pointer, from, to) {
  const slider = row(page, pointer).getByRole('slider');
  await pointAt(slider, from);
  await page.mouse.down();
  await pointAt(slider, to, 4);
  await page.mouse.up();
  return Number(await box(page, pointer).inputValue());
}

/** What a button puts on the clipboard. */
export async function copied(page, name) {
  await button(page, name).click();
  return page.evaluate(() => navigator.clipboard.readText());
}

export async function downloaded(page, name) {
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, name).click()]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

export async function downloadedWorld(page) {
  await tab(page, 'Use');
  return (await downloaded(page, 'Download world file')).bytes.toString();
}

/** Opens a world file, and comes back to the Layers tab. */
export async function openFile(page, contents, name = 'mine.jsonc') {
  await tab(page, 'Use');
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    button(page, 'Open a file').click(),
  ]);
  await chooser.setFiles({ name, mimeType: 'application/json', buffer: Buffer.from(contents) });
  await page.waitForFunction((opened) => viewer.draft.origin.file?.name === opened, name);
  await tab(page, 'Layers');
  await settled(page);
}

export async function chooseWorld(page, title) {
  await page.getByTitle('Choose a world').click();
  await page.locator('#picker').getByText(title, { exact: true }).click();
  await page.locator('#world-title', { hasText: title }).waitFor();
}

/** Waits until all the images that a selector finds, at least `count` of them, have loaded. */
export function picturesLoaded(page, selector, count = 1) {
  return page.waitForFunction(
    ([selector, count]) => {
      const images = [...document.querySelectorAll(selector)];
      return images.length >= count && images.every((image) => image.naturalWidth > 0);
    },
    [selector, count],
  );
}
