// The viewer in Chromium, used as a person would use it.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { after, before, describe, test } from 'node:test';
import { launchBrowser, newPage } from './support/browser.js';
import { assertNear } from './support/guides.js';
import { startKnoll } from './support/knoll.js';

const flatView = 'world=hills&at=10/0.01/0.02/0/0';

/** Serves knoll under /terrain/, and nothing else. */
async function startProxy(target) {
  const proxy = createServer((incoming, reply) => {
    if (!incoming.url.startsWith('/terrain/')) return reply.writeHead(404).end();
    const { method, headers, url } = incoming;
    const outgoing = request(target + url.slice('/terrain'.length), { method, headers }, (answer) =>
      answer.pipe(reply.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(outgoing.on('error', () => reply.destroy()));
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  return proxy;
}

const settled = (page) =>
  page.waitForFunction(() => window.viewer?.stage.isSettled, null, { polling: 100 });

/** The height of the terrain that is drawn at the centre. */
async function drawnHeight(page) {
  await settled(page);
  return page.evaluate(() => {
    const { map } = viewer.stage.terrain;
    return map.queryTerrainElevation(map.getCenter());
  });
}

const row = (page, pointer) => page.locator(`.field[data-pointer="${pointer}"]`);
const button = (page, name) => page.getByRole('button', { name, exact: true });
const tab = (page, name) => page.getByRole('tab', { name }).click();
const draft = (page) => page.evaluate(() => viewer.session.world.definition);

async function type(page, pointer, text) {
  await row(page, pointer).getByRole('textbox').fill(text);
  await page.keyboard.press('Enter');
  await settled(page);
}

async function downloaded(page, name) {
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, name).click()]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

describe('the viewer', () => {
  let knoll, browser, withoutWebGl;
  before(async () => {
    knoll = await startKnoll();
    browser = await launchBrowser();
    withoutWebGl = await launchBrowser('--disable-3d-apis');
  });
  after(() => Promise.all([browser.close(), withoutWebGl.close(), knoll.stop()]));

  /** The browser logs each refusal by the server, so `refusals` of them are expected. */
  async function visit(url, use, { refusals = 0, width = 760, from = browser } = {}) {
    const page = await newPage(from, { viewport: { width, height: 560 } });
    await page.goto(url.startsWith('http') ? url : `${knoll.url}/#${url}`);
    await settled(page);
    await use(page);
    assert.deepEqual(
      page.errors.filter((error) => !/status of 4\d\d/.test(error)),
      [],
    );
    assert.equal(page.errors.length, refusals);
    await page.close();
  }

  test('opens on the suggested view, under a path prefix, and asks no other host', async () => {
    const proxy = await startProxy(knoll.url);
    const base = `http://127.0.0.1:${proxy.address().port}/terrain/`;
    const { view, title } = await knoll.json(`/worlds/${(await knoll.json('/worlds')).default}`);
    await visit(
      base,
      async (page) => {
        assert.equal(await page.title(), `${title} · knoll`);
        assertNear((await page.evaluate(() => viewer.stage.terrain.camera())).lon, view.lon, 0.05);
        const urls = await page.evaluate(() =>
          performance.getEntriesByType('resource').map((r) => r.name),
        );
        assert.deepEqual(
          urls.filter((url) => !url.startsWith(base)),
          [],
        );
      },
      { width: 320 },
    ).finally(() => proxy.close());
    assert.match(
      (await fetch(knoll.url)).headers.get('content-security-policy'),
      /^default-src 'none'/,
    );
  });

  test('shows the height under the pointer, and changes the seed', () =>
    visit(flatView, async (page) => {
      const expected = await knoll.height('hills', { lon: 0.02, lat: 0.01 });
      assertNear(parseFloat(await page.locator('#height').textContent()), expected, 0.06);
      assertNear(await drawnHeight(page), expected, 15);
      const place = await page.locator('#place').textContent();
      await page.mouse.move(450, 200);
      await page.waitForFunction(
        (old) => document.getElementById('place').textContent !== old,
        place,
      );

      await page.getByLabel('Seed', { exact: true }).fill('ridge & vale');
      await page.keyboard.press('Enter');
      await page.waitForURL(/seed=ridge%20%26%20vale/);
      await settled(page);
      const { lon, lat } = await page.evaluate(() => viewer.stage.terrain.camera());
      const height = await knoll.height('hills', { lon, lat, seed: 'ridge & vale' });
      assertNear(await drawnHeight(page), Math.max(height, 0), 25);
      await button(page, 'Random seed').click();
      await page.waitForURL(/seed=\d+&/);
    }));

  test('an edit changes the ground, a link reopens it, and undo takes it back', () =>
    visit(flatView, async (page) => {
      const before = await drawnHeight(page);
      await page.getByText('Constant', { exact: true }).click();
      await type(page, '/layers/0/value', '800');
      assertNear(await drawnHeight(page), before + 500, 5);

      await page.waitForURL(/world=~1/);
      const edited = await drawnHeight(page);
      await visit(page.url(), async (other) => {
        assertNear(await drawnHeight(other), edited, 5);
        assert.deepEqual(await draft(other), await draft(page));
      });

      await button(page, 'Undo').click();
      assertNear(await drawnHeight(page), before, 5);
      assert.equal(await row(page, '/layers/0/value').getByRole('textbox').inputValue(), '300');
      await page.keyboard.press('Control+Shift+Z');
      assertNear(await drawnHeight(page), edited, 5);
    }));

  test('a bad value shows beside its field, and the last good terrain stays', () =>
    visit(
      flatView,
      async (page) => {
        const before = await drawnHeight(page);
        await page.getByText('Perlin').first().click();
        await type(page, '/layers/1/fractal/octaves', '99');
        const fault = row(page, '/layers/1/fractal/octaves').locator('.fault');
        assert.match(await fault.textContent(), /1 to 32/);
        assert.equal(await drawnHeight(page), before);
        await type(page, '/layers/1/fractal/octaves', '3');
        assert.equal(await page.locator('.fault').count(), 0);
      },
      { refusals: 1 },
    ));

  test('a drag sends no backlog, ends on its last value, and is one step of undo', () =>
    visit(flatView, async (page) => {
      let posts = 0;
      page.on('request', (sent) => (posts += sent.method() === 'POST' ? 1 : 0));
      await page.getByText('Perlin').first().click();
      const amplitude = row(page, '/layers/1/amplitude');
      await amplitude.getByRole('slider').evaluate((slider) => {
        for (let step = 0; step < 50; ++step) {
          slider.stepUp();
          slider.dispatchEvent(new Event('input'));
        }
      });
      await settled(page);
      assert.equal(posts, 2);
      const last = Number(await amplitude.getByRole('textbox').inputValue());
      assert.equal((await draft(page)).layers[1].amplitude, last);
      await button(page, 'Undo').click();
      assert.equal((await draft(page)).layers[1].amplitude, 600);
    }));

  test('layers are added, moved, muted and removed by keyboard, and the JSON follows', () =>
    visit(flatView, async (page) => {
      const press = async (target) => {
        await target.press('Enter');
        await settled(page);
        return (await draft(page)).layers
          .map(({ type, mute }) => (mute ? `(${type})` : type))
          .join();
      };
      await press(page.locator('#layers > .adder summary'));
      assert.equal(await press(button(page, 'gabor')), 'constant,perlin,gabor');
      assert.equal(await press(button(page, 'Move Gabor up')), 'constant,gabor,perlin');
      assert.equal(await press(page.locator(':focus')), 'gabor,constant,perlin');
      assert.equal(await press(button(page, 'Mute Perlin')), 'gabor,constant,(perlin)');
      assert.equal(await press(button(page, 'Remove Gabor')), 'constant,(perlin)');
      assertNear(await drawnHeight(page), 300, 0.01);

      await tab(page, 'JSON');
      const text = page.getByLabel('World file', { exact: true });
      assert.equal(JSON.parse(await text.inputValue()).layers[1].mute, true);
      await text.fill('// Mine\n{"layers": [{"type": "constant", "value": 77}]}');
      await page.waitForFunction(() => viewer.session.world.definition.layers.length === 1);
      assertNear(await drawnHeight(page), 77, 0.01);
      assert.match(await text.inputValue(), /Mine/);
      assert.equal(await page.locator('#layers > .card').count(), 1);
    }));

  test("users' text stays text, and files go in and out", () =>
    visit(flatView, async (page) => {
      const markup = '<img src=x onerror=alert(1)>';
      const world = {
        title: markup,
        seed: markup,
        layers: [{ type: 'perlin', name: markup, amplitude: 50 }],
        materials: [{ name: markup, color: '#123456' }],
      };
      await tab(page, 'Use');
      const [chooser] = await Promise.all([
        page.waitForEvent('filechooser'),
        page.locator('#use').getByText('Open a file').click(),
      ]);
      const buffer = Buffer.from(`\ufeff${JSON.stringify(world)}`, 'utf16le');
      await chooser.setFiles({ name: 'world.json', mimeType: 'application/json', buffer });
      await page.locator('#world-title', { hasText: markup }).waitFor();
      await page.getByRole('radio', { name: 'Materials' }).check();
      await page.locator('#legend', { hasText: markup }).waitFor();
      assert.equal(await page.locator('img[src=x]').count(), 0);

      const file = await downloaded(page, 'Download world file');
      assert.deepEqual(JSON.parse(file.bytes), { version: 1, ...world });

      await page.getByLabel('Format').selectOption('f32');
      const { name, bytes } = await downloaded(page, 'Download heightmap');
      const spacing = Number(/_([\d.]+)m_/.exec(name)[1]);
      const { centre, id } = await page.evaluate(() => ({
        centre: viewer.stage.visibleArea(),
        id: viewer.session.world.id,
      }));
      const [x, z] = [centre.x, centre.z].map((metres) => Math.round(metres / spacing) * spacing);
      const height = await knoll.height(id, { x, z, footprint: spacing });
      assertNear(bytes.readFloatLE(4 * (512 * 1025 + 512)), height, 0.001);

      for (const client of ['curl', 'MapLibre', 'Cesium', 'Godot']) {
        await page.getByRole('radio', { name: client }).check();
        const urls = (await page.locator('#snippet').textContent()).match(/http:[^']+/g);
        for (const url of urls) {
          const filled = url.replace('{z}/{x}/{y}', '0/0/0').replace('/cesium', '$&/layer.json');
          assert.equal((await fetch(filled)).status, 200, filled);
        }
      }
    }));

  test('the picker opens a voxel world as blocks that can be cut away', () =>
    visit(flatView, async (page) => {
      await page.getByTitle('Choose a world').click();
      await page.waitForFunction(() =>
        [...document.querySelectorAll('.gallery img')].every((image) => image.naturalWidth > 0),
      );
      await page.locator('.gallery').getByText('Caves', { exact: true }).click();
      await page.locator('#blocks-place', { hasText: 'x ' }).waitFor();
      const whole = await page.locator('#blocks canvas').screenshot();
      await page.getByLabel('Cut from above').fill('0.5');
      const clip = { x: 400, y: 100, width: 300, height: 300 };
      const cut = await page.screenshot({ clip });
      await page.getByLabel('Cut from above').fill('0');
      assert.notDeepEqual(await page.screenshot({ clip }), cut);
      assert.ok(whole.length > 20_000, 'an empty canvas would compress to less');
    }));

  test('fits a phone, and graphs a signal', () =>
    visit(
      flatView,
      async (page) => {
        await tab(page, 'Signals');
        await page.getByRole('radio', { name: 'Smooth' }).check();
        await page.waitForFunction(
          () => document.querySelector('[data-pointer=signal-frequency] .number')?.value === '0.15',
        );
        const value = await page.locator('#signal-value').textContent();
        await page.waitForFunction(
          (old) => document.getElementById('signal-value').textContent !== old,
          value,
        );
        const overflow = await page.evaluate(() =>
          [...document.querySelectorAll('#panel, #pages, #modes, #status')]
            .filter(
              (box) =>
                box.scrollWidth > box.clientWidth || box.getBoundingClientRect().right > innerWidth,
            )
            .map(({ id }) => id),
        );
        assert.deepEqual(overflow, []);
      },
      { width: 360 },
    ));

  test('a broken link opens the default world', () =>
    visit(
      'world=nowhere&at=x',
      async (page) => {
        assert.equal(
          await page.evaluate(() => viewer.session.world.id),
          (await knoll.json('/worlds')).default,
        );
      },
      { refusals: 1, from: withoutWebGl },
    ));

  test('says so when there is no WebGL, and shows a picture', () =>
    visit(
      flatView,
      async (page) => {
        await page.getByText('no WebGL').waitFor();
        await page.waitForFunction(() => document.querySelector('#map img')?.naturalWidth > 0);
      },
      { from: withoutWebGl },
    ));

  test('everything that the schema offers to add starts out valid', () =>
    visit(
      flatView,
      async (page) => {
        await page.getByText('Perlin', { exact: true }).click();
        await page.locator('#layers').getByText('More').first().click();
        await page.locator('[data-focus="/layers/1/mask"]').click();
        await tab(page, 'World');
        await page.locator('[data-focus="/objects"]').click();
        const adders = page.locator('.chips button, button.add');
        const count = await adders.count();
        assert.ok(count > 40);
        for (let i = 0; i < count; ++i) {
          const name = await adders.nth(i).textContent();
          await adders.nth(i).dispatchEvent('click');
          await settled(page);
          assert.deepEqual(await page.evaluate(() => viewer.session.faults), [], name);
          await button(page, 'Undo').dispatchEvent('click');
        }
      },
      { from: withoutWebGl },
    ));
});
