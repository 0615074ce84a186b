// The viewer's map in Chromium, used as a person would use it.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { folderWith } from './support/folder.js';
import { assertNear } from './support/guides.js';
import { centreOf } from './support/pen.js';
import * as ui from './support/viewer.js';

const { box, button, camera, drawnHeight, enter, flatView, section, settled, tab } = ui;

/** Windows whose maps are small, since WebGL in software is slow. */
const small = { width: 400, height: 400 };
const low = { height: 340 };

/** An earlier release wrote this link, for `hills` with its floor raised to 800 m. */
const oldLink =
  'seed=a%20b&at=10/0.01/0.02/25/15&show=hillshade&exaggeration=2&world=~1fY9RbsIwEETvMv3dog2' +
  'FAHuC3gHlYxvWiVXHobZBRch3r9RKUb76PW-eZp64W8p-jpCGUHwJBsG7DyGDkDQOBjm_NsxMW2buCEEfljLk_ER5X' +
  'A2Cfo65aCwg3DXcDHJkrrTkV0vBRxBcsq-bxf4B4Q0zN9s9Qadr8OV2MUjLTHBJ-6IBsvTdxwTC3Be9W4Y0B8KgPkJ' +
  '4s2tr7QiTFktew9-sqJNBMCTNGYR-DnOC4OXglPeKSguSNV7WxKXtDycFYdL8ub44mh_G8ht8Q1qC0xBm5yAN125lH' +
  'E3LuFae9LRrj_8qfYS0e15J35hrV7v6Aw';

const worlds = {
  'cone.json': JSON.stringify({
    view: { center: [0, 0] },
    climate: {},
    layers: [
      { type: 'constant', value: -50 },
      { type: 'mountain', height: 600, radius: 6000, profile: 'cone' },
      { type: 'drainage', scale: 1024, finest: 512 },
    ],
  }),
};

/** The colour on the map at the middle of its canvas. */
function centreColor(page) {
  return page.evaluate(async () => {
    const { map } = viewer.stage.terrain;
    const { width, height } = map.getCanvas();
    const context = new OffscreenCanvas(1, 1).getContext('2d');
    map.once('render', () => context.drawImage(map.getCanvas(), -width / 2, -height / 2));
    map.triggerRepaint();
    await map.once('render');
    return [...context.getImageData(0, 0, 1, 1).data];
  });
}

/** The controls that are covered, and the parts that overflow. */
function flaws(page) {
  return page.evaluate(() => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const covered = all('#zoom button, #tools button, #modes input, #modes select').filter(
      (control) => {
        const { x, y, width, height } = control.getBoundingClientRect();
        return !control.contains(document.elementFromPoint(x + width / 2, y + height / 2));
      },
    );
    const overflowing = all('#panel, #tabs, #pages, #modes, #legend, #dock > *').filter(
      (part) =>
        part.scrollWidth > part.clientWidth || part.getBoundingClientRect().right > innerWidth,
    );
    return [...covered, ...overflowing].map((part) => part.id || part.title || part.value);
  });
}

const outageNotice = (page) => page.getByText('The server is not answering');

function assertCamera(actual, expected, tolerance = 0.01) {
  for (const key of Object.keys(expected)) assertNear(actual[key], expected[key], tolerance);
}

describe("the viewer's map", () => {
  const rig = ui.viewerRig({ knollFlags: ['--worlds', folderWith(worlds)] });

  test('a link with no world shows the default one, under a prefix, and asks no other host', () =>
    rig.visit(
      'seed=0',
      async (page, network) => {
        const { knoll } = rig;
        const { view, title } = await knoll.json('/worlds/planet');
        assert.equal(await page.title(), `${title} · knoll`);
        assertNear((await camera(page)).lon, view.lon, 0.05);
        const urls = await page.evaluate(() =>
          performance.getEntriesByType('resource').map(({ name }) => name),
        );
        assert.deepEqual(
          urls.filter((url) => !url.startsWith(network.url)),
          [],
        );
        const policy = (await fetch(knoll.url)).headers.get('content-security-policy');
        assert.match(policy, /^default-src 'none'/);
        assert.doesNotMatch(policy, /unsafe/);
      },
      { width: 320, height: 320 },
    ));

  test('an edit changes the ground, and Undo moves the camera only to another seed', () =>
    rig.visit(
      flatView,
      async (page) => {
        const [height, place] = [await drawnHeight(page), await camera(page)];
        await section(page, '/layers/0').click();
        await enter(box(page, '/layers/0/value'), '800');
        assertNear(await drawnHeight(page), height + 500, 5);
        await page.waitForURL(/world=~1/);
        await tab(page, 'World');
        await enter(box(page, '/title'), 'Downs');
        await settled(page);
        await button(page, 'Undo').click();
        assert.equal((await ui.shown(page)).title, 'Hills');
        assertCamera(await camera(page), { lon: place.lon, lat: place.lat });

        await enter(ui.seedBox(page), 'ridge & vale');
        await page.waitForURL(/seed=ridge%20%26%20vale/);
        const { view } = await page.evaluate(() => viewer.session.world);
        assertCamera(await camera(page), { lon: view.lon, lat: view.lat }, 0.05);
        await button(page, 'Undo').click();
        await button(page, 'Undo').click();
        assertNear(await drawnHeight(page), height, 5);
        assertCamera(await camera(page), { lon: place.lon, lat: place.lat });
      },
      low,
    ));

  test('a link from an earlier release shows its world, seed, place and view', () =>
    rig.visit(
      oldLink,
      async (page) => {
        const { id, seed, definition } = await ui.shown(page);
        assert.deepEqual([seed, definition.layers[0].value], ['a b', 800]);
        const height = await rig.knoll.height(id, { lon: 0.02, lat: 0.01, seed });
        assertNear(await drawnHeight(page), 2 * height, 30);
        await page.locator('#height', { hasText: `${height.toFixed(1).slice(-5)} m` }).waitFor();
        await page.evaluate(() => viewer.stage.saveAddress());
        assert.equal(new URL(page.url()).hash, `#${oldLink}`);
      },
      small,
    ));

  test('a polar link comes back to its place, also when pasted over a plane', () =>
    rig.visit(
      'world=planet&at=-0.689/-78.81/35.38/0/0',
      async (page) => {
        const pole = { zoom: -0.689, lat: -78.81, lon: 35.38 };
        assertCamera(await camera(page), pole);
        await page.evaluate((hash) => (location.hash = hash), flatView);
        await page.waitForFunction(() => document.title.startsWith('Hills'));
        await page.evaluate(() => (location.hash = 'world=planet&at=-0.689/-78.81/35.38/0/0'));
        await page.waitForFunction(() => document.title.startsWith('Planet'));
        await settled(page);
        assertCamera(await camera(page), pole);

        await page.mouse.move(4, 150);
        await page.locator('#place', { hasText: 'No ground here' }).waitFor();
        await ui.pointAt(page.locator('#map'));
        await page.locator('#place', { hasText: /7\d\.\d+° S/ }).waitFor();
      },
      small,
    ));

  test('the ground under the pointer has a height, and the sky has none', () =>
    rig.visit(
      'world=bricks&show=relief&exaggeration=0&at=10/0/0/30/82',
      async (page) => {
        for (const [y, place] of [
          [2, /No ground/],
          [170, /x /],
          [60, /No ground/],
          [150, /x /],
        ]) {
          await page.mouse.move(60, y);
          await page.locator('#place', { hasText: place }).waitFor();
          assert.equal((await page.locator('#height').textContent()) === '', y < 100);
        }
      },
      small,
    ));

  test("a field has its key, a click shows the water's way, and the atlas is the server's", () =>
    rig.visit(
      'world=cone&at=8.5/0/0/0/0&show=water',
      async (page) => {
        assert.equal(await page.locator('#legend').innerText(), 'dry\nsea\nlake\nriver');
        const [x, y] = await centreOf(page.locator('#map'));
        await page.mouse.move(x - 90, y);
        await page.locator('#facts', { hasText: /^sea 50.0 m deep · .* °C · .* mm/ }).waitFor();

        await page.getByLabel('Field').selectOption('height');
        await page.waitForURL(/show=height&/);
        await settled(page);
        assert.match(await page.locator('#legend').innerText(), /^−100\n\d+\n\d00 m/);
        const [red, green, blue] = await centreColor(page);
        assert.ok(green > 1.5 * blue && red > blue, 'the summit has the colour of the high end');

        await page.mouse.click(x, y);
        const { points } = await rig.knoll.json('/worlds/cone/downstream?x=0&z=0');
        const steps = points
          .slice(1)
          .map(([x, , z], i) => Math.hypot(x - points[i][0], z - points[i][2]));
        const caption = await page.locator('#way strong').textContent();
        assert.match(caption, /km to the sea$/);
        assertNear(parseFloat(caption), steps.reduce((sum, step) => sum + step) / 1000, 0.15);
        await page.getByRole('img', { name: /^A profile from \d+ m down to 0 m/ }).waitFor();

        await page.getByRole('radio', { name: 'Atlas' }).check();
        await settled(page);
        const drawn = await page.evaluate(() => {
          const features = viewer.stage.terrain.map.queryRenderedFeatures();
          return features.map(({ source, sourceLayer }) => sourceLayer ?? source);
        });
        for (const name of ['water', 'way']) assert.ok(drawn.includes(name), name);
        await page.locator('#map canvas').press('Escape');
        await page.locator('#way').waitFor({ state: 'hidden' });
        await page.keyboard.press('Enter');
        await page.locator('#way').waitFor();
      },
      { width: 360, height: 520 },
    ));

  test('tiles that fail are tried again, and do not hold up the next edit', () =>
    rig.visit(
      flatView,
      async (page, network) => {
        await outageNotice(page).waitFor();
        network.restore();
        const height = await rig.knoll.height('hills', { lon: 0.02, lat: 0.01 });
        assertNear(await drawnHeight(page), height, 15);
        await outageNotice(page).waitFor({ state: 'hidden' });

        await section(page, '/layers/0').click();
        await enter(box(page, '/layers/0/value'), '400');
        const { id } = await ui.shown(page);
        await enter(box(page, '/layers/0/value'), '500');
        await settled(page);
        network.cut(new RegExp(`${id}/tiles`), 500);
        await page.getByRole('radio', { name: 'Hillshade' }).check();
        await settled(page);
        await button(page, 'Undo').click();
        await outageNotice(page).waitFor();
        await button(page, 'Undo').click();
        assertNear(await drawnHeight(page), height, 15);
        await outageNotice(page).waitFor({ state: 'hidden' });
        assert.equal(await page.locator('#toast').textContent(), '');
      },
      { ...low, prepare: (network) => network.cut(/\/tiles\//) },
    ));

  test("blocks outlast an outage, and keep neither the last world's model nor its cuts", () =>
    rig.visit(
      'world=caves',
      async (page, network) => {
        const caption = page.locator('#blocks-place');
        const picture = () =>
          page.screenshot({ clip: { x: 440, y: 200, width: 250, height: 200 } });
        await outageNotice(page).waitFor();
        network.restore();
        await settled(page);
        await outageNotice(page).waitFor({ state: 'hidden' });
        const whole = await picture();
        await page.getByLabel('Cut from above').fill('0.5');
        const cut = await picture();
        assert.notDeepEqual(cut, whole);
        await page.locator('#blocks canvas').press('+');
        assert.notDeepEqual(await picture(), cut);

        await tab(page, 'Use');
        await page.getByLabel('Samples').selectOption('257');
        assert.equal(await caption.textContent(), 'x -16 to 80, z -16 to 80');
        assert.match((await ui.downloaded(page, 'Download heightmap')).name, /_257px_0\.38m_/);
        assert.match(network.log.at(-1), /origin=-16\.64,-16\.64&/);

        network.cut(/\/voxels\//, 503);
        await button(page, 'Random seed').click();
        await outageNotice(page).waitFor();
        assert.equal(await caption.textContent(), '');
        assert.equal(await page.getByLabel('Cut from above').inputValue(), '0');
        network.restore();
        await caption.getByText('x -16 to 80').waitFor();
      },
      { prepare: (network) => network.cut(/blocks\.js/) },
    ));

  test('nothing covers the zoom buttons or overflows, from a phone to a desk', () =>
    rig.visit(
      'world=planet&show=materials&at=0/0/0/0/0',
      async (page) => {
        await page.locator('#legend', { hasText: 'seabed' }).waitFor();
        for (const name of ['Layers', 'Places', 'Materials', 'World', 'JSON', 'Use', 'Signals']) {
          await tab(page, name);
          assert.deepEqual(await flaws(page), [], name);
        }
        for (const width of [340, 730, 900, 1100]) {
          await page.setViewportSize({ width, height: width > 340 ? 300 : 640 });
          for (const state of ['folded', 'open']) {
            await page.locator('#fold').dispatchEvent('click');
            assert.deepEqual(await flaws(page), [], `${state} at ${width}`);
          }
        }
      },
      { width: 340, height: 640 },
    ));

  test("the cards of the water's way and the pen cover no control on a phone", () =>
    rig.visit(
      'world=cone&at=8.5/0/0/0/0&show=water',
      async (page) => {
        const sizes = [
          [360, 640],
          [340, 520],
          [667, 375],
          [844, 390],
        ];
        const check = async (card) => {
          await page.locator(card).waitFor();
          for (const [width, height] of sizes) {
            await page.setViewportSize({ width, height });
            for (let turn = 0; turn < 2; turn++) {
              await page.locator('#fold').dispatchEvent('click');
              assert.deepEqual(await flaws(page), [], `${card} at ${width} by ${height}`);
            }
          }
        };
        await page.locator('#map canvas').press('Enter');
        await check('#way');
        await button(page, 'Draw an area').click();
        await check('#pen');
      },
      { width: 360, height: 640 },
    ));
});
