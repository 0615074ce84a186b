// Edits to a world file's text, which keep its comments and layout.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { root } from './support/knoll.js';
import { seeded } from './support/seeded.js';
import { importViewer } from './support/viewer_source.js';

const { insertItem, JsonText, remove, seedOf, setValue, swapItems, withSeed } = await importViewer(
  'draft/json_edits.js',
  'draft/json_text.js',
  'draft/seed.js',
);

const lines = (...parts) => parts.join('\n');
const list = lines('[', '  // One', '  1, // first', '  // Two', '  2 // second', ']');

describe("edits to a file's text", () => {
  test('a value changes in place, whatever the case of its key', () => {
    const text = '{"Gain" : /* low */ 0.50, "range": [0 /* sea */, 1e3]}';
    assert.equal(setValue(text, ['gain'], 0.7), text.replace('0.50', '0.7'));
    assert.equal(setValue(text, ['range'], [-5, 1000]), text.replace('[0', '[-5'));
  });

  test('a new key follows the layout of the last one, and leaves it its comment', () => {
    assert.equal(setValue('{"a": 1}', ['b', 'c'], 2), '{"a": 1, "b": {"c": 2}}');
    assert.equal(setValue('{\n\t"a": 1 // A\n}', ['b'], 2), '{\n\t"a": 1, // A\n\t"b": 2\n}');
  });

  test('a removed key leaves its comments', () => {
    const text = lines('{', '  "a": 1, // A', '  // B', '  "b": 2', '}');
    assert.equal(remove(text, ['b']), lines('{', '  "a": 1 // A', '  // B', '}'));
    assert.equal(remove(text, ['a']), lines('{', '  // A', '  // B', '  "b": 2', '}'));
  });

  test("a removed item takes its own comments, and not its neighbour's", () => {
    assert.equal(remove(list, [0]), lines('[', '  // Two', '  2 // second', ']'));
    assert.equal(remove(list, [1]), lines('[', '  // One', '  1 // first', ']'));
    assert.match(remove(lines('[', '  // Heading', '', '  1,', '  2', ']'), [0]), /Heading/);
    assert.equal(remove('[[0, 0], [1, 1]]', [1]), '[[0, 0]]');
  });

  test('a moved item takes its comments along', () => {
    const swapped = lines('[', '  // Two', '  2, // second', '  // One', '  1 // first', ']');
    assert.equal(swapItems(list, [], 0, 1), swapped);
  });

  test('a seed is read as the server reads it, and is set even in a broken text', () => {
    const read = (source) => seedOf(new JsonText(`{"SEED": ${source}}`));
    const long = '123456789012345678901234567890';
    assert.deepEqual(['42', '4.2e1', '"a b"', long].map(read), ['42', '42', 'a b', long]);
    assert.equal(withSeed('{"a": 1 "b": 2', '7'), '{"seed": "7", "a": 1 "b": 2');
    assert.equal(withSeed('no world', '7'), undefined);
    assert.equal(new JsonText('['.repeat(200_000)).brokenLine, 1);
  });

  test('in each bundled world, an edit and its opposite give back every byte', () => {
    for (const name of readdirSync(`${root}config/worlds`).filter((n) => n.endsWith('.json'))) {
      const text = readFileSync(`${root}config/worlds/${name}`, 'utf8');
      const { length } = new JsonText(text).value(['layers']);
      const added = insertItem(text, ['layers'], length, { type: 'flood' });
      assert.equal(remove(added, ['layers', length]), text, name);
      for (let i = 0; i < length; ++i) {
        const path = ['layers', i, 'mute'];
        assert.equal(remove(setValue(text, path, true), path), text, `${name} ${i}`);
        if (i === 0) continue;
        assert.equal(swapItems(swapItems(text, ['layers'], i, 0), ['layers'], 0, i), text, name);
      }
    }
  });

  test('random edits to texts of any layout give the right value, and keep the comments', () => {
    const commentsOf = (text) => (text.match(/c\d+/g) ?? []).sort();
    for (let seed = 0; seed < 300; ++seed) {
      const { below, pick } = seeded(seed);
      let count = 0;
      const gap = () =>
        Array.from({ length: below(3) }, () =>
          pick([' ', '\n', '\n  ', ` // c${++count}, ]\n`, `/* c${++count},\n } */`]),
        ).join('');
      const joined = (members) => members.map((member) => gap() + member + gap()).join() || gap();
      const model = { keys: { a: 1, b: 2 }, items: [10, 11, 12].slice(below(4)) };
      let text = `{"keys": {${joined(['"a": 1', '"b":2'])}}, "items": [${joined(model.items)}]}`;

      for (let step = 0; step < 12; ++step) {
        const before = text;
        const { keys, items } = model;
        const [key, i, j] = [pick([...'abc']), below(items.length || 1), below(items.length + 1)];
        const action = pick(['set', 'unset', 'insert', 'swap', 'drop']);
        if (action === 'set') {
          text = setValue(text, ['keys', key], (keys[key] = step));
        } else if (action === 'unset') {
          text = remove(text, ['keys', key]);
          delete keys[key];
        } else if (action === 'insert') {
          text = insertItem(text, ['items'], j, step);
          items.splice(j, 0, step);
        } else if (action === 'swap' && i !== j && j < items.length) {
          text = swapItems(text, ['items'], i, j);
          [items[i], items[j]] = [items[j], items[i]];
        } else if (action === 'drop') {
          text = remove(text, ['items', i]);
          items.splice(i, 1);
        }
        const story = `seed ${seed}: ${action} turned\n${before}\ninto\n${text}`;
        assert.deepEqual(JSON.parse(text.replace(/\/\/.*|\/\*[^]*?\*\//g, '')), model, story);
        if (action !== 'drop') assert.deepEqual(commentsOf(text), commentsOf(before), story);
      }
    }
  });
});
