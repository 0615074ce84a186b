// The Use tab's snippets, run as they are copied.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { describe, test } from 'node:test';
import { promisify } from 'node:util';
import { validateBytes } from 'gltf-validator';
import { assertNear, openSnippet } from './support/guides.js';
import * as ui from './support/viewer.js';

/** A seed that would end a string or a script, if it were not escaped. */
const seed = `it's $HOME </script>`;
const place = { lon: 35.38, lat: -78.81 };
const link = `world=planet&seed=${encodeURIComponent(seed)}&at=-1/${place.lat}/${place.lon}/0/0`;

describe("the Use tab's snippets", () => {
  // The pages are not really served from this machine, so Chromium would keep them from it.
  const rig = ui.viewerRig({ browserFlags: ['--disable-features=LocalNetworkAccessChecks'] });

  async function runCurl(script) {
    const cwd = mkdtempSync(`${tmpdir()}/knoll-snippet-`);
    const env = { ...process.env, no_proxy: '127.0.0.1' };
    const { stdout } = await promisify(execFile)('sh', ['-ec', script], { cwd, env });
    const tile = readFileSync(`${cwd}/tile.png`);
    rmSync(cwd, { recursive: true });
    assert.equal(tile.toString('latin1', 1, 4), 'PNG');
    assert.equal(JSON.parse(stdout).height, await rig.knoll.height('planet', { ...place, seed }));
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

  test('curl, MapLibre and Cesium show the place and seed, and Godot gets a valid mesh', () =>
    rig.visit(
      link,
      async (page, network) => {
        await ui.tab(page, 'Use');
        const copied = {};
        for (const name of ['curl', 'MapLibre', 'Cesium', 'Godot']) {
          await page.getByRole('radio', { name }).check();
          await ui.button(page, 'Copy snippet').click();
          const text = await page.evaluate(() => navigator.clipboard.readText());
          // The test's proxy does not tell the server about its prefix, as a real one would.
          copied[name] = text.replaceAll(network.url, `${rig.knoll.url}/`);
        }
        await runCurl(copied.curl);
        await runPage(copied.MapLibre, lookInMapLibre);
        await runPage(copied.Cesium, lookInCesium);
        const mesh = await fetch(/request\('(.*)'\)/.exec(copied.Godot)[1]);
        const { issues } = await validateBytes(new Uint8Array(await mesh.arrayBuffer()));
        assert.equal(issues.numErrors, 0);
      },
      { width: 400, height: 500 },
    ));
});
