// Drawing on the map by mouse and by keyboard, in Chromium at a phone's width.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { folderWith } from './support/folder.js';
import { assertNear } from './support/guides.js';
import { centreOf, handle } from './support/pen.js';
import * as ui from './support/viewer.js';

const { button, shown } = ui;
const phone = { width: 360, height: 520 };

const worlds = {
  'globe.json': '{"surface": "sphere", "layers": [{"type": "constant", "value": 30}]}',
};

describe('the pen', () => {
  const rig = ui.viewerRig({ knollFlags: ['--worlds', folderWith(worlds)], paintsMap: false });

  test('an island with a ridge and a town is drawn from nothing with the mouse alone', () =>
    rig.visit(
      'world=globe&at=0/0/0/0/0',
      async (page) => {
        await page.getByTitle('Choose a world').click();
        await button(page, 'New world').click();
        await page.locator('#world-title', { hasText: 'New world' }).waitFor();
        await button(page, 'Area').click();
        await page.waitForFunction(() => viewer.stage.camera().pitch === 0);
        const [x, y] = await centreOf(page.locator('#map'));
        const make = async (use, ...points) => {
          for (const [east, south] of points) await page.mouse.click(x + east, y + south);
          await button(page.locator('#pen'), use).click();
        };
        await make('Island', [-110, -110], [110, -110], [100, 50], [-100, 50]);
        await button(page, 'Draw a line').click();
        await make('Ridge', [-60, -60], [60, -60]);
        await button(page, 'Draw a point').click();
        await make('Town site', [0, 0]);
        await ui.tab(page, 'Places');
        await button(page, 'Reshape ridge').click();
        await button(page, 'Add a point after point 1').click();

        assert.deepEqual(await ui.faults(page), []);
        const { id, definition } = await shown(page);
        const at = ([x, z]) => rig.knoll.json(`/worlds/${id}/height?x=${x}&z=${z}`);
        const [town, ridge, sea] = await Promise.all(
          [[0, 0], definition.places.ridge.coordinates[2], [3000, 0]].map(at),
        );
        assert.equal(town.material, 'town');
        assert.ok(sea.height < 0 && town.height > 0 && ridge.height > town.height);
      },
      phone,
    ));

  test('a double click removes one point, and does not reach the map under a bar that closes', () =>
    rig.visit(
      'world=globe&at=9/0/0/0/0',
      async (page) => {
        await button(page, 'Draw a line').click();
        const [x, y] = await centreOf(page.locator('#map'));
        for (const east of [-90, -30, 30, 90]) await page.mouse.click(x + east, y - 40);
        await button(page, 'Remove point').dblclick();
        assert.equal(await page.locator('.handle:not(.middle)').count(), 3);

        await page.evaluate(() => {
          viewer.stage.terrain.map.on('dblclick', () => (window.hasZoomed = true));
        });
        const [left, top] = await centreOf(button(page, 'Cancel'));
        await page.mouse.move(left, top);
        await page.mouse.down();
        await page.mouse.up();
        await page.locator('#status').evaluate((bar) => (bar.style.visibility = 'hidden'));
        await page.mouse.down({ clickCount: 2 });
        await page.mouse.up({ clickCount: 2 });
        assert.equal(await page.evaluate(() => window.hasZoomed), undefined);
      },
      phone,
    ));

  test('a road is drawn across 180°, reshaped, renamed and removed by keyboard', () =>
    rig.visit(
      'world=globe&at=9/50/179.9/0/0',
      async (page) => {
        const press = async (...keys) => {
          for (const key of keys) await page.keyboard.press(key);
        };
        const tabTo = async (target) => {
          for (let i = 0; i < 20; ++i) {
            if (await target.evaluate((element) => element === document.activeElement)) return;
            await press('Tab');
          }
          assert.fail(`Tab does not reach ${target}`);
        };
        const line = async () => (await ui.draftWorld(page)).places.road.coordinates;
        const original = await ui.draftText(page);
        await button(page, 'Draw a line').press('Enter');
        await press('Enter', 'ArrowRight');
        await page.waitForFunction(
          () => Math.abs(viewer.stage.camera().lon - 179.9) > 0.1 && viewer.stage.isSettled,
        );
        await press('Enter');
        await tabTo(button(page, 'Road'));
        await press('Enter');
        const [start, end] = await line();
        assertNear(start[0], 179.9, 0.001);
        assertNear(end[0], 179.9 + (100 * 360) / 512 / 2 ** 9 - 360, 0.002);

        await tabTo(handle(page, 1));
        await press('Enter', 'Shift+ArrowUp', 'Shift+ArrowUp');
        const [, bend] = await line();
        assert.ok(bend[0] > 179.9 && bend[1] > 50.02, `${bend}`);
        await press('Space', 'Delete');
        assert.deepEqual(await line(), [start, bend]);
        await press('Control+z', 'Control+z', 'Escape');
        assertNear((await line())[1][1], 50, 0.001);
        const query = `lon=${start[0]}&lat=${start[1]}`;
        const { material } = await rig.knoll.json(
          `/worlds/${(await shown(page)).id}/height?${query}`,
        );
        assert.equal(material, 'road');

        await page.getByRole('tab', { name: 'Places' }).press('Enter');
        await ui.section(page, '/places/road').press('Enter');
        await ui.enter(ui.box(page, '/places/road/name'), '  ');
        await page.getByText('A place needs a name.').waitFor();
        await page.waitForFunction(() => document.activeElement.value === 'road');
        await ui.enter(ui.box(page, '/places/road/name'), '<b>High</b> St');
        await button(page, 'Remove the place <b>High</b> St').press('Enter');
        assert.deepEqual((await ui.draftWorld(page)).layers, ui.parsed(original).layers);
      },
      phone,
    ));
});
