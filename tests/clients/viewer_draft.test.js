// The draft is the truth: nothing that the server or the network does can lose an edit.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { root } from './support/knoll.js';
import * as ui from './support/viewer.js';

const { box, button, enter, flatView, section, shown, tab } = ui;
const hills = readFileSync(`${root}config/worlds/hills.json`, 'utf8');
const [value, amplitude] = ['/layers/0/value', '/layers/1/amplitude'];

async function openCards(page) {
  await section(page, '/layers/0').click();
  await section(page, '/layers/1').click();
}

async function shownNumbers(page) {
  const { layers } = (await shown(page)).definition;
  return [layers[0].value, layers[1].amplitude];
}

describe("the editor's draft", () => {
  const rig = ui.viewerRig({ browserFlags: ui.noWebGl });

  test('edits before and after the dice all arrive, however late the server is', () =>
    rig.visit(flatView, async (page, network) => {
      await openCards(page);
      network.hold();
      await enter(box(page, value), '1');
      await enter(box(page, amplitude), '2');
      await button(page, 'Random seed').click();
      await enter(box(page, value), '3');
      network.release();
      assert.deepEqual(await shownNumbers(page), [3, 2]);
      assert.equal((await shown(page)).seed, await ui.seedBox(page).inputValue());
    }));

  test('a bad value costs none of the edits after it, at the dice, Undo or Download', () =>
    rig.visit(flatView, async (page) => {
      await openCards(page);
      await enter(box(page, value), '0,5');
      await enter(box(page, amplitude), '77');
      await button(page, 'Random seed').click();
      assert.equal((await shown(page)).seed, await ui.seedBox(page).inputValue());
      assert.deepEqual(await shownNumbers(page), [300, 600]);
      await button(page, 'Undo').click();
      await button(page, 'Undo').click();
      assert.equal(await box(page, value).inputValue(), '0,5');
      await button(page, 'Redo').click();
      const { layers } = ui.parsed(await ui.downloadedWorld(page));
      assert.deepEqual([layers[0].value, layers[1].amplitude], ['0,5', 77]);
      await tab(page, 'Layers');
      await enter(box(page, value), '0.5');
      assert.deepEqual(await shownNumbers(page), [0.5, 77]);
    }));

  test('Undo goes back one step while an edit is in flight', () =>
    rig.visit(flatView, async (page, network) => {
      await openCards(page);
      await enter(box(page, value), '1');
      await ui.settled(page);
      network.hold();
      await enter(box(page, value), '2');
      await button(page, 'Undo').click();
      network.release();
      assert.deepEqual(await shownNumbers(page), [1, 600]);
      await button(page, 'Redo').click();
      assert.deepEqual(await shownNumbers(page), [2, 600]);
    }));

  test('Ctrl+Z in a box takes back the box and the world together', () =>
    rig.visit(flatView, async (page) => {
      await openCards(page);
      await enter(box(page, value), '1');
      await page.keyboard.type('5');
      for (const [keys, expected] of [
        ['Control+z', 1],
        ['Control+z', 300],
        ['Control+y', 1],
        ['Control+Shift+Z', 15],
      ]) {
        await page.keyboard.press(keys);
        assert.equal(await page.locator(':focus').inputValue(), String(expected));
        assert.deepEqual(await shownNumbers(page), [expected, 600]);
      }
    }));

  test('a drag sends no backlog, ends on its last value, and is one step of Undo', () =>
    rig.visit(flatView, async (page, network) => {
      await openCards(page);
      network.hold();
      const last = await ui.drag(page, amplitude, 0.2, 0.9);
      network.release();
      assert.deepEqual(await shownNumbers(page), [300, last]);
      assert.equal(network.log.filter((line) => line.startsWith('POST')).length, 2);
      await button(page, 'Undo').click();
      assert.equal((await shown(page)).id, 'hills');
    }));

  test('broken JSON stays through the forms and the dice, with its fault in place', () =>
    rig.visit(flatView, async (page) => {
      const broken = hills.replace('"Hills",', '"Hills"');
      await tab(page, 'JSON');
      await ui.jsonBox(page).press('Control+a');
      await page.keyboard.insertText(broken);
      assert.match(await page.locator('.cm-lintRange-error').first().textContent(), /"range"/);
      assert.match(await page.locator('#faults').textContent(), /^Line 5: .*comma/);
      await page.locator('.cm-lineNumbers').getByText('5', { exact: true }).waitFor();

      await tab(page, 'Layers');
      await button(page, 'Remove Perlin').click({ force: true });
      await button(page, 'Random seed').click();
      const seed = await ui.seedBox(page).inputValue();
      const seeded = (text) => text.replace('"version"', `"seed": "${seed}",\n  $&`);
      assert.equal(await ui.draftText(page), seeded(broken));

      await button(page, 'line 6').click();
      for (const key of ['ArrowUp', 'End', ',']) await page.keyboard.press(key);
      assert.equal(await ui.draftText(page), seeded(hills));
      assert.deepEqual(await ui.faults(page), []);
      await page.keyboard.press('Control+z');
      assert.equal(await ui.draftText(page), seeded(broken));
      assert.match(await ui.jsonBox(page).textContent(), /"Hills" +"range"/);
    }));

  test('a file comes back with its name, comments, layout and line ends', () =>
    rig.visit(flatView, async (page) => {
      const file = hills.replaceAll('\n', '\r\n');
      await ui.openFile(page, Buffer.from(`\ufeff${file}`, 'utf16le'));
      await openCards(page);
      await enter(box(page, amplitude), '650');
      await tab(page, 'Use');
      const { name, bytes } = await ui.downloaded(page, 'Download world file');
      assert.equal(name, 'mine.jsonc');
      assert.equal(bytes.toString(), file.replace('"amplitude": 600', '"amplitude": 650'));
    }));

  test('a faulty draft survives a reload, another world and a pasted link', () =>
    rig.visit(flatView, async (page) => {
      await ui.openFile(page, hills);
      await page.waitForURL(/world=~/);
      await openCards(page);
      await enter(box(page, value), 'high');
      const text = hills.replace('300}', '"high"}');
      await page.reload();
      assert.equal((await ui.faults(page))[0].pointer, value);
      assert.equal(await ui.draftText(page), text);
      assert.ok(await button(page, 'Undo').isDisabled());

      await ui.chooseWorld(page, 'Dunes');
      await page.evaluate(() => (location.hash = 'world=lake'));
      await page.locator('#world-title', { hasText: 'Brick lake' }).waitFor();
      await button(page, 'Undo').click();
      await button(page, 'Undo').click();
      assert.equal(await ui.downloadedWorld(page), text);
      assert.equal((await shown(page)).title, 'Hills');
    }));

  test('an edit made offline is sent on return, under a message that clears itself', () =>
    rig.visit(flatView, async (page) => {
      await openCards(page);
      await page.context().setOffline(true);
      await enter(box(page, value), '1');
      await page.getByText('The server is not answering').waitFor();
      await enter(box(page, amplitude), '2');
      assert.ok(await page.locator('#faults').isHidden());
      await page.context().setOffline(false);
      assert.deepEqual(await shownNumbers(page), [1, 2]);
      await page.getByText('The server is not answering').waitFor({ state: 'hidden' });
    }));

  test('the page starts once the server answers', () =>
    rig.visit(
      flatView,
      async (page, network) => {
        await page.getByText('The server is not answering').waitFor();
        network.restore();
        assert.equal((await shown(page)).id, 'hills');
      },
      { prepare: (network) => network.cut(/^\/worlds/, 503) },
    ));
});

describe('a server with no inline worlds', () => {
  const rig = ui.viewerRig({ browserFlags: ui.noWebGl, knollFlags: ['--inline-worlds=false'] });

  test('locks the forms, and still changes the seed', () =>
    rig.visit(flatView, async (page) => {
      await page.locator('#layers').getByText('editing switched off').waitFor();
      assert.ok(await button(page, 'Remove Perlin').isDisabled());
      await enter(ui.seedBox(page), 'other');
      const { id, seed } = await shown(page);
      assert.deepEqual([id, seed, await ui.faults(page)], ['hills', 'other', []]);
    }));
});
