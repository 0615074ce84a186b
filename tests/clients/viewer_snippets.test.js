// The Use tab's snippets, run as they are copied.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { validateStyleMin } from '@maplibre/maplibre-gl-style-spec';
import { validateBytes } from 'gltf-validator';
import { folderWith } from './support/folder.js';
import { assertNear, openSnippet } from './support/guides.js';
import { root, shell } from './support/knoll.js';
import * as ui from './support/viewer.js';

/** A seed that would end a string or a script, if it were not escaped. */
const seed = `it's $HOME </script>`;
const place = { lon: 35.38, lat: -78.81 };
const link = `world=planet&seed=${encodeURIComponent(seed)}&at=-1/${place.lat}/${place.lon}/0/0`;

describe("the Use tab's snippets", () => {
  // The pages are not really served from this machine, so Chromium would keep them from it.
  const rig = ui.viewerRig({ browserFlags: ['--disable-features=LocalNetworkAccessChecks'] });

  async function runCurl(script) {
    const cwd = folderWith();
    const stdout = await shell(script, cwd);
    const tile = readFileSync(`${cwd}/tile.png`);
    assert.equal(tile.toString('latin1', 1, 4), 'PNG');
    assert.equal(JSON.parse(stdout).height, await rig.knoll.height('planet', { ...place, seed }));
  }

  /** Godot 3 builds its mesh from the chunk that the Godot 4 script asks for as glTF. */
  async function runGodot3(script) {
    const cwd = folderWith({ 'project.godot': 'config_version=4\n', 'chunk.gd': script });
    const output = await shell(`godot3-server -s '${root}tests/clients/measure.gd'`, cwd);
    const [triangles, low, high] = /^mesh (.*)$/m.exec(output)[1].split(' ').map(Number);
    const url = /request\('(.*)'\)/.exec(script)[1];
    const { min, max } = await (await fetch(url.replace('.f32', '.json'))).json();
    assert.equal(triangles, 2 * 128 * 128);
    assertNear(low, min, 0.01);
    assertNear(high, max, 0.01);
  }

  async function checkStyle(url) {
    const style = await (await fetch(url)).json();
    assert.deepEqual(validateStyleMin(style), []);
    assert.equal(new URL(style.sources.vector.tiles[0]).searchParams.get('seed'), seed);
  }

  async function runPage(html, look) {
    const page = await openSnippet(rig.browser, html, 'map');
    const { lon, lat } = await page.evaluate(look);
    assert.deepEqual(page.errors, []);
    await page.close();
    assertNear(lon, place.lon, 0.01);
    assertNear(lat, place.lat, 0.01);
  }

  async function lookInMapLibre() {
    const { map } = snippet;
    while (!map.loaded()) await map.once('render');
    return { lon: map.getCenter().lng, lat: map.getCenter().lat };
  }

  /** Only ground that was loaded and drawn can be picked. */
  async function lookInCesium() {
    const { map } = snippet;
    Object.assign(map, { useDefaultRenderLoop: false, resolutionScale: 0.2 }).resize();
    const ray = new Cesium.Ray(map.camera.position, map.camera.direction);
    do {
      map.render();
      await new Promise(requestAnimationFrame);
    } while (!map.scene.globe.tilesLoaded || !map.scene.globe.pick(ray, map.scene));
    const { longitude, latitude } = map.camera.positionCartographic;
    return { lon: Cesium.Math.toDegrees(longitude), lat: Cesium.Math.toDegrees(latitude) };
  }

  test('each shows the place and the seed, and Godot 4 is given a valid mesh', () =>
    rig.visit(
      link,
      async (page, network) => {
        await ui.tab(page, 'Use');
        // The test's proxy does not tell the server about its prefix, as a real one would.
        const copy = async (name) =>
          (await ui.copied(page, name)).replaceAll(network.url, `${rig.knoll.url}/`);
        const copied = {};
        for (const name of ['curl', 'MapLibre', 'Cesium', 'Godot 4', 'Godot 3']) {
          await page.getByRole('radio', { name }).check();
          copied[name] = await copy('Copy snippet');
        }
        await checkStyle(await copy('Copy style URL'));
        await runGodot3(copied['Godot 3']);
        await runCurl(copied.curl);
        await runPage(copied.MapLibre, lookInMapLibre);
        await runPage(copied.Cesium, lookInCesium);
        const mesh = await fetch(/request\('(.*)'\)/.exec(copied['Godot 4'])[1]);
        const { issues } = await validateBytes(new Uint8Array(await mesh.arrayBuffer()));
        assert.equal(issues.numErrors, 0);
      },
      { width: 400, height: 500 },
    ));
});
