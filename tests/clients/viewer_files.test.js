// Served worlds that use files: editing them, and taking them back to their folder.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { folderWith } from './support/folder.js';
import { assertNear } from './support/guides.js';
import { shell } from './support/knoll.js';
import * as ui from './support/viewer.js';

const { box, button, enter, section, shown, tab } = ui;

const world = `// Surveyed in spring.
{
  "title": "Farm",
  "view": {"center": [0, 0], "zoom": 14},
  "places": {"yard": {"file": "yard.geojson"}}, // From the land registry.
  "layers": [
    {"type": "raster", "file": "dem.f32", "bounds": [-4000, -4000, 4000, 4000]},
    {"type": "constant", "value": 10, "mask": [{"type": "place", "place": "yard", "max": 100}]}
  ]
}
`;
const files = {
  'dem.f32': new Float32Array(16).fill(200),
  'yard.geojson': '{"type": "Point", "coordinates": [0, 0]}',
};

describe('a served world that uses files', () => {
  const served = folderWith({ ...files, 'my-farm.json': world });
  const rig = ui.viewerRig({
    browserFlags: ui.noWebGl,
    knollFlags: ['--worlds', served, '--default-world', 'my-farm'],
  });
  const centreHeight = async (page) => rig.knoll.height((await shown(page)).id, { x: 0, z: 0 });

  test('is edited by its paths, and its download and its export commands work in its folder', () =>
    rig.visit('', async (page) => {
      await section(page, '/layers/1').click();
      await enter(box(page, '/layers/1/value'), '35');
      await enter(ui.seedBox(page), "-it's");
      assert.equal(await centreHeight(page), 235);
      await tab(page, 'Use');
      const { name, bytes } = await ui.downloaded(page, 'Download world file');
      const expected = world.replace('10,', '35,').replace('"title"', `"seed": "-it's",\n  $&`);
      assert.deepEqual([name, bytes.toString()], ['my-farm.json', expected]);

      const folder = folderWith({ ...files, [name]: bytes });
      const read = (file) => readFileSync(`${folder}/${file}`);
      await page.getByText('the folder that holds its other files').waitFor();
      for (const product of ['Kit for Godot', 'Static site']) {
        await page.getByLabel('Export').selectOption(product);
        await shell(await ui.copied(page, 'Copy command'), folder);
      }
      const area = await page.evaluate(() => viewer.stage.visibleArea());
      const kit = JSON.parse(read('farm-godot/kit.json'));
      kit.bounds.forEach((side, i) => assertNear(side / area.width, i < 2 ? -0.5 : 0.5, 0.03));
      assert.equal(read('farm-godot/heights.f32').readFloatLE(4 * 512 * 1026), 235);
      const { bounds, maxzoom } = JSON.parse(read('farm-site/heights/tiles.json'));
      assertNear(((bounds[2] - bounds[0]) / 360) * 40075017, area.width, area.width / 50);
      assert.ok(existsSync(`${folder}/farm-site/index.html`) && maxzoom >= 14);
    }));

  test('opens from a link to an edit with its paths, and follows a file that changes', () =>
    rig.visit('', async (page) => {
      const { definition } = await shown(page);
      definition.layers[1].value = 20;
      const body = JSON.stringify(definition);
      const { id } = await rig.knoll.json('/worlds', { method: 'POST', body });
      await page.evaluate((hash) => (location.hash = hash), `world=${id}`);
      await page.locator('#world-note', { hasText: 'edited' }).waitFor();
      const { places, layers } = await ui.draftWorld(page);
      assert.deepEqual([places.yard.file, layers[0].file], ['yard.geojson', 'dem.f32']);

      writeFileSync(`${served}/dem.f32`, new Float32Array(16).fill(300));
      while ((await rig.knoll.height('my-farm', { x: 0, z: 0 })) !== 310) await setTimeout(50);
      await page.locator('#layers').getByText('Add layer').click();
      await button(page, 'raster').click();
      assert.equal(
        await ui.row(page, '/layers/2/file').getByRole('combobox').inputValue(),
        'dem.f32',
      );
      assert.equal(await centreHeight(page), 620);
    }));
});
