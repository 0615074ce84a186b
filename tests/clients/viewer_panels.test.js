// The viewer's sheets of worlds and seeds, its downloads and its Signals tab.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { root } from './support/knoll.js';
import { assertNear } from './support/guides.js';
import * as ui from './support/viewer.js';

const { box, button, enter, flatView, shown, tab } = ui;

describe("the viewer's panels", () => {
  const rig = ui.viewerRig({ browserFlags: ui.noWebGl });

  test('a broken link opens the default world, as a flat picture where there is no WebGL', () =>
    rig.visit('world=nowhere&at=x', async (page) => {
      assert.equal((await shown(page)).id, (await rig.knoll.json('/worlds')).default);
      await page.getByText('no WebGL').waitFor();
      await ui.picturesLoaded(page, '#map img');
    }));

  test('the first page is terra with its comments, and a bare place means the default world', () =>
    rig.visit(
      '',
      async (page) => {
        const { id, view } = await shown(page);
        const { lon, lat } = await ui.camera(page);
        assert.deepEqual([id, lon, lat], ['terra', view.lon, view.lat]);
        const file = readFileSync(`${root}config/worlds/terra.json`, 'utf8');
        assert.equal(await ui.draftText(page), file);
        await page.evaluate(() => (location.hash = 'at=3/10/20/0/0'));
        await page.waitForURL(/world=planet/);
      },
      { width: 320, height: 320 },
    ));

  test('the picker marks the open world, and keeps a seed that was chosen', () =>
    rig.visit(flatView, async (page) => {
      await enter(ui.seedBox(page), 'mine');
      await page.getByTitle('Choose a world').click();
      await ui.picturesLoaded(page, '#picker img', 12);
      assert.match(await page.locator('#picker [aria-current]:focus').textContent(), /^Hills/);
      await page.keyboard.press('Escape');
      await ui.chooseWorld(page, 'Dunes');
      const { id, seed } = await shown(page);
      assert.deepEqual([id, seed], ['dunes', 'mine']);
    }));

  test('the sheet of seeds shows a dozen through an outage, and more on request', () =>
    rig.visit(
      'world=lake',
      async (page, network) => {
        const cards = page.locator('#seed-sheet .gallery button');
        await tab(page, 'Layers');
        await button(page, 'Mute Quantize').click();
        const edited = await shown(page);
        network.cut(/\/chunks\//);
        await button(page, 'Choose a seed').press('Enter');
        await page.locator('#seed-sheet').getByText('The server is not answering').waitFor();
        network.restore();
        await ui.picturesLoaded(page, '#seed-sheet img', 12);
        assert.equal(await cards.count(), 12);
        await button(page, 'More seeds').press('Enter');
        await ui.picturesLoaded(page, '#seed-sheet img', 24);
        const seeds = await cards.allTextContents();
        assert.equal(new Set(seeds).size, 24);
        for (const seed of seeds) {
          const isItsPicture = (line) =>
            line.includes(`${edited.id}/chunks`) && line.includes(seed);
          assert.ok(network.log.some(isItsPicture), seed);
        }

        await page.keyboard.press('Tab');
        await page.keyboard.press('Enter');
        assert.deepEqual((await shown(page)).definition, { ...edited.definition, seed: seeds[13] });
        assert.equal(await page.locator(':focus').getAttribute('id'), 'seeds');
      },
      { width: 360 },
    ));

  test('a heightmap is of the view, is saved once, and leaves no stale note', () =>
    rig.visit(flatView, async (page) => {
      const names = [];
      page.on('download', (download) => names.push(download.suggestedFilename()));
      const note = page.locator('#heightmap-note');
      await tab(page, 'Use');
      await page.getByLabel('Format').selectOption('f32');
      await page.getByLabel('Samples').selectOption('257');
      await button(page, 'Download world file').dblclick();
      await button(page, 'Download heightmap').dblclick();
      await note.getByText('Samples are').waitFor();
      await page.getByLabel('Format').selectOption('r16');
      assert.doesNotMatch(await note.textContent(), /Samples are/);
      await page.getByLabel('Format').selectOption('f32');
      await button(page, 'Random seed').click();
      const { seed } = await shown(page);
      assert.doesNotMatch(await note.textContent(), /Samples are/);
      assert.equal(names.length, 2, `${names}`);

      const { name, bytes } = await ui.downloaded(page, 'Download heightmap');
      const spacing = Number(/_([\d.]+)m_/.exec(name)[1]);
      const centre = await page.evaluate(() => viewer.stage.visibleArea());
      const [x, z] = [centre.x, centre.z].map((metres) => Math.round(metres / spacing) * spacing);
      const height = await rig.knoll.height('hills', { x, z, seed, footprint: spacing });
      assertNear(bytes.readFloatLE(4 * (128 * 257 + 128)), height, 0.001);
    }));

  test('a signal runs on through a bad value, which is explained beside its box', () =>
    rig.visit(flatView, async (page) => {
      const moves = async () =>
        page.waitForFunction(
          (old) => document.getElementById('signal-value').textContent !== old,
          await page.locator('#signal-value').textContent(),
        );
      await tab(page, 'Signals');
      await page.getByRole('radio', { name: 'Smooth' }).check();
      await page.locator('#signals a', { hasText: 'preset=smooth' }).waitFor();
      assert.equal(await box(page, 'signal-frequency').inputValue(), '0.15');
      await enter(box(page, 'signal-octaves'), '99');
      const fault = ui.row(page, 'signal-octaves').locator('.fault');
      assert.match(await fault.textContent(), /0 to 32/);
      await moves();
      await moves();
      assert.ok(await button(page, 'Pause').isVisible());
      await page.keyboard.press('Control+z');
      await fault.waitFor({ state: 'detached' });
      await page.locator('#signals a', { hasText: 'octaves=1' }).waitFor();
    }));
});
