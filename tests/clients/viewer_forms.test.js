// The editor's forms.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import * as ui from './support/viewer.js';

const { box, button, enter, flatView, row, section, tab } = ui;

async function definition(page) {
  assert.deepEqual(await ui.faults(page), []);
  return (await ui.shown(page)).definition;
}

const choose = (page, pointer, name) => row(page, pointer).getByRole('combobox').selectOption(name);

describe("the editor's forms", () => {
  const rig = ui.viewerRig({ browserFlags: ui.noWebGl });

  test('a click lands after a drag or a seed, and while a fault arrives above its button', () =>
    rig.visit(flatView, async (page, network) => {
      await section(page, '/layers/0').click();
      await ui.drag(page, '/layers/0/value', 0.5, 0.6);
      await ui.pointAt(button(page, 'Mute Perlin'));
      await page.mouse.down();
      await page.mouse.up();
      assert.equal((await definition(page)).layers[1].mute, true);
      await ui.seedBox(page).fill('typed');
      await button(page, 'Mute Constant').click();
      const { seed, layers } = await definition(page);
      assert.deepEqual([seed, layers[0].mute], ['typed', true]);

      network.hold();
      await box(page, '/layers/0/value').fill('high');
      await ui.pointAt(button(page, 'Remove Perlin'));
      await page.mouse.down();
      network.release();
      assert.equal((await ui.faults(page)).length, 1);
      await page.evaluate(() => new Promise((resolve) => setTimeout(resolve)));
      await page.mouse.up();
      assert.equal((await ui.draftWorld(page)).layers.length, 1);
      await row(page, '/layers/0/value').locator('.fault').waitFor();
    }));

  test('a double click removes one card and leaves a sheet open, but undoes two steps', () =>
    rig.visit(
      'world=isle',
      async (page) => {
        const before = await ui.draftWorld(page);
        for (const name of ['Layers', 'Materials', 'Places']) {
          const key = name.toLowerCase();
          const count = async () => Object.keys((await ui.draftWorld(page))[key]).length;
          await tab(page, name);
          const had = await count();
          const removers = page.locator(`#${key}`).getByRole('button', { name: /^Remove / });
          await removers.first().dblclick();
          assert.equal(await count(), had - 1, name);
        }
        await page.locator('#undo').dblclick();
        await page.locator('#undo').click();
        assert.deepEqual(await ui.draftWorld(page), before);

        await page.getByTitle('Choose a world').dblclick({ position: { x: 3, y: 20 } });
        assert.ok(await page.locator('#picker').isVisible());
      },
      { height: 700 },
    ));

  test("a fault's reason is in sight, and the banner leads to its field", () =>
    rig.visit(flatView, async (page) => {
      const pointer = '/layers/1/fractal/gain';
      await section(page, '/layers/1').click();
      await enter(box(page, pointer), '99');
      const reason = row(page, pointer).locator('.fault');
      assert.match(await reason.textContent(), /0 to 2/);
      const [inner, outer] = [
        await reason.boundingBox(),
        await page.locator('#pages').boundingBox(),
      ];
      assert.ok(inner.y + inner.height <= outer.y + outer.height + 1);
      assert.equal((await ui.shown(page)).id, 'hills');

      await section(page, '/layers/1').click();
      await tab(page, 'Use');
      assert.match(await page.locator('#faults').textContent(), /Gain: must be .*0 to 2/);
      await button(page, 'Layers › Perlin › Fractal › Gain').click();
      await enter(page.locator(':focus'), '0.3');
      assert.equal((await definition(page)).layers[1].fractal.gain, 0.3);
      await page.locator('#faults').waitFor({ state: 'hidden' });
      assert.equal(await page.locator('.fault').count(), 0);
    }));

  test('settings return with their type, and none is kept with a new meaning', () =>
    rig.visit(flatView, async (page) => {
      const original = await definition(page);
      await section(page, '/layers/1').click();
      await choose(page, '/layers/1/fractal/type', 'single');
      assert.equal(await row(page, '/layers/1/fractal/octaves').count(), 0);
      await choose(page, '/layers/1/fractal/type', 'fbm');
      assert.deepEqual((await definition(page)).layers, original.layers);

      await choose(page, '/layers/1/type', 'simplex');
      assert.deepEqual((await definition(page)).layers[1], {
        ...original.layers[1],
        type: 'simplex',
      });
      await choose(page, '/layers/1/type', 'erosion');
      await enter(box(page, '/layers/1/scale'), '900');
      await button(page, 'Move Erosion up').click();
      await choose(page, '/layers/0/type', 'perlin');
      assert.deepEqual((await definition(page)).layers[0], original.layers[1]);
      await choose(page, '/layers/0/type', 'erosion');
      assert.deepEqual((await definition(page)).layers[0], { type: 'erosion', scale: 900 });

      await tab(page, 'Materials');
      await section(page, '/materials/2').click();
      await section(page, '/materials/2/mask/0').click();
      await choose(page, '/materials/2/mask/0/type', 'slope');
      assert.deepEqual((await definition(page)).materials[2].mask, [{ type: 'slope' }]);
      await choose(page, '/materials/2/mask/0/type', 'height');
      assert.deepEqual((await definition(page)).materials, original.materials);
    }));

  test('a material takes any name, shows it at once, and is never given one twice', () =>
    rig.visit(flatView, async (page, network) => {
      await tab(page, 'Materials');
      await section(page, '/materials/1').click();
      await enter(box(page, '/materials/1/name'), 'none');
      assert.match(await section(page, '/materials/1').textContent(), /^none/);
      network.hold();
      await button(page, 'Add material').click();
      await button(page, 'Remove grass').click();
      await button(page, 'Add material').click();
      await button(page, 'Move none down').click();
      network.release();
      const names = (await definition(page)).materials.map(({ name }) => name);
      assert.deepEqual(names, ['heath', 'none', 'material 4', 'material 5']);
    }));

  test('voxels switch off, and come back as they were', () =>
    rig.visit('world=caves', async (page) => {
      const { voxels } = await definition(page);
      await tab(page, 'World');
      await page.getByRole('switch', { name: 'Use Voxels' }).uncheck();
      assert.equal((await definition(page)).voxels, undefined);
      await page.getByRole('switch', { name: 'Use Voxels' }).check();
      assert.deepEqual((await definition(page)).voxels, voxels);
    }));

  test('a new erosion layer has sliders, and help sets code as code', () =>
    rig.visit(flatView, async (page) => {
      await page.locator('#layers').getByText('Add layer').click();
      await button(page, 'erosion').click();
      const strength = await ui.drag(page, '/layers/2/strength', 0.1, 0.4);
      assert.equal((await definition(page)).layers[2].strength, strength);
      await section(page, '/layers/1').click();
      await box(page, '/layers/1/fractal/octaves').click();
      assert.deepEqual(await page.locator('#help code').allTextContents(), ['type', 'single']);
      assert.doesNotMatch(await page.locator('#panel').textContent(), /`/);
    }));

  test('layers are added, moved, muted and removed by keyboard', () =>
    rig.visit(flatView, async (page) => {
      const press = async (...keys) => {
        for (const key of keys) await page.keyboard.press(key);
        const { layers } = await definition(page);
        return layers.map(({ type, mute }) => (mute ? `(${type})` : type)).join();
      };
      await page.locator('#layers').getByText('Add layer').focus();
      assert.equal(await press('Enter', 'Tab', 'Tab', 'Enter'), 'constant,perlin,simplex');
      assert.equal(await press('Enter', 'Tab', 'Enter'), 'constant,simplex,perlin');
      assert.equal(await press('Enter'), 'simplex,constant,perlin');
      assert.equal(await press('Tab', 'Tab', 'Space'), '(simplex),constant,perlin');
      assert.equal(await press('Tab', 'Enter'), 'constant,perlin');
      assert.equal(await page.locator(':focus').textContent(), 'Add layer');
    }));

  test('every spelling that the server takes shows right, and wrong shapes break nothing', () =>
    rig.visit(flatView, async (page) => {
      const layers = [{ TYPE: 'Perlin', Amplitude: '50', Mute: 'no', Blend: 'MAX' }];
      const text = JSON.stringify({ Layers: layers, materials: [{ name: 7, color: 'f80' }] });
      await ui.openFile(page, text);
      await section(page, '/layers/0').click();
      assert.equal(await row(page, '/layers/0/blend').getByRole('combobox').inputValue(), 'max');
      assert.equal(await button(page, 'Mute Perlin').getAttribute('aria-pressed'), 'false');
      await enter(box(page, '/layers/0/amplitude'), '60');
      assert.equal(await ui.draftText(page), text.replace('"50"', '60'));
      await tab(page, 'Materials');
      await section(page, '/materials/0').click();
      assert.equal(await page.locator('[type=color]').inputValue(), '#ff8800');

      const odd = { layers: [null, { type: 'perln', fractal: 3, frequency: {} }], materials: 5 };
      await ui.openFile(page, JSON.stringify(odd), 'odd.json');
      await section(page, '/layers/0').click();
      await section(page, '/layers/1').click();
      await choose(page, '/layers/1/type', 'simplex');
      await choose(page, '/layers/1/fractal/type', 'fbm');
      await enter(box(page, '/layers/1/frequency'), '');
      await choose(page, '/layers/0/type', 'flood');
      await tab(page, 'Materials');
      await button(page, 'Add material').click();
      const mended = [{ type: 'flood' }, { type: 'simplex', fractal: { type: 'fbm' } }];
      assert.deepEqual((await definition(page)).layers, mended);
    }));

  test('everything that can be added or switched on is valid, twice over', () =>
    rig.visit(flatView, async (page) => {
      const points = [-1e7, 1e7].map((height) => [height, 0]);
      const layers = [{ type: 'curve' }, { type: 'curve', points }, { type: 'group' }];
      const world = { layers, objects: [{ kind: 'tree' }], view: { center: [0, 0] } };
      await ui.openFile(page, JSON.stringify(world));
      const texts = await page.evaluate(() => {
        const all = (selector) => [...document.querySelectorAll(selector)];
        const closed = () => all('.form details:not([open]) > summary');
        while (closed().length > 0) for (const summary of closed()) summary.click();
        const adders = all('.chips button:enabled, button.add, [role=switch]');
        // The buttons work on when their forms are gone, and closed forms are rebuilt sooner.
        for (const summary of all('.form summary')) summary.click();
        const original = viewer.draft.text;
        return adders.flatMap((adder) =>
          [1, 2].map((count) => {
            for (let i = 0; i < count; ++i) adder.onclick();
            const { text } = viewer.draft;
            while (viewer.draft.text !== original) viewer.draft.undo();
            return text;
          }),
        );
      });
      assert.ok(new Set(texts).size > 150);
      for (const body of new Set(texts)) await rig.knoll.json('/worlds', { method: 'POST', body });
    }));

  test('what names a place or a kind of object brings it along, in one step', () =>
    rig.visit(flatView, async (page) => {
      const layers = [{ type: 'constant', value: 50 }, { type: 'drainage' }];
      await ui.openFile(page, JSON.stringify({ layers, voxels: {}, view: { center: [0, 0] } }));
      const original = await ui.draftText(page);
      await page.locator('#layers').getByText('Add layer').click();
      assert.ok(await button(page, 'raster').isDisabled());
      await button(page, 'road').click();
      await section(page, '/layers/1').click();
      await section(page, '/layers/1#more').click();
      await section(page, '/layers/1/rivers').click();
      await button(page, 'Add river').click();
      await choose(page, '/layers/2/place', 'river');
      await tab(page, 'World');
      await section(page, '/voxels').click();
      await section(page, '/voxels#more').click();
      await section(page, '/voxels/shapes').click();
      await button(page, 'Add shape').click();

      const world = await definition(page);
      assert.deepEqual(Object.keys(world.places).sort(), ['river', 'road']);
      assert.deepEqual([world.layers[1].rivers, world.layers[2].place], [['river'], 'river']);
      assert.equal(world.objects[0].kind, world.voxels.shapes[0].kind);
      for (let step = 0; step < 4; ++step) await page.keyboard.press('Control+z');
      assert.equal(await ui.draftText(page), original);
    }));

  test('an island is built from layers with the mouse alone', () =>
    rig.visit(flatView, async (page) => {
      await page.getByTitle('Choose a world').click();
      await button(page, 'New world').click();
      await tab(page, 'Layers');
      for (const type of ['mountain', 'erosion']) {
        await page.locator('#layers').getByText('Add layer').click();
        await button(page, type).click();
      }
      await ui.drag(page, '/layers/2/strength', 0.2, 0.3);
      const { id } = await ui.shown(page);
      assert.ok((await rig.knoll.height(id, { x: 0, z: 0 })) > 100);
      const reach = 1.1 * (await definition(page)).layers[1].radius;
      const points = [0, 1, 2, 3, 4, 5].map((turn) => [Math.cos(turn), Math.sin(turn)]);
      const body = JSON.stringify({ points: points.map((point) => point.map((c) => c * reach)) });
      const { heights } = await rig.knoll.json(`/worlds/${id}/height`, { method: 'POST', body });
      assert.ok(Math.max(...heights) < 0, `${heights}`);
    }));

  test('a point added to a curve leaves the terrain as it was', () =>
    rig.visit(flatView, async (page) => {
      const curve = {
        type: 'curve',
        points: [
          [0, 0],
          [10, 5],
          [50, 25],
        ],
      };
      await ui.openFile(page, JSON.stringify({ layers: [curve] }));
      await section(page, '/layers/0').click();
      await button(page, 'Add point').click();
      assert.deepEqual((await definition(page)).layers[0].points.slice(2), [
        [30, 15],
        [50, 25],
      ]);
    }));

  test("users' text stays text", () =>
    rig.visit(flatView, async (page) => {
      const markup = '<img src=x onerror=alert(1)>';
      const world = { title: markup, seed: markup, layers: [{ type: 'perlin', name: markup }] };
      await ui.openFile(page, JSON.stringify(world));
      await section(page, '/layers/0').click();
      await enter(box(page, '/layers/0/amplitude'), markup);
      await page.locator('#faults', { hasText: markup }).waitFor();
      assert.equal(await page.locator('#world-title').textContent(), markup);
      assert.equal(await page.locator('img[src=x]').count(), 0);
    }));
});
