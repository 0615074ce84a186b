// What the pen does to a world's text and to its ground. It needs a server, but no browser.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, before, describe, test } from 'node:test';
import { assertNear } from './support/guides.js';
import { circumference, root, startKnoll } from './support/knoll.js';
import { parsed } from './support/viewer.js';
import { importViewer } from './support/viewer_source.js';

const viewer = await importViewer(
  'draft/draft.js',
  'ground.js',
  'places/naming.js',
  'places/pen.js',
  'places/uses.js',
);

const worldOn = (surface) => `// A slope, with trees.
{
  "surface": "${surface}",
  "view": {"center": [0, 0]},
  "layers": [
    // The land.
    {"type": "constant", "value": 300}, /* Dry everywhere. */
    {"type": "perlin", "frequency": 0.0002, "amplitude": 60} // Gentle.
  ],
  "objects": [{"kind": "tree", "spacing": 40}]
}`;

const commentsOf = (text) => text.match(/\/\/.*|\/\*.*?\*\//g);

/** Shapes as shares of the view, about its centre. Each of them covers the centre. */
const shapes = {
  point: [[0, 0]],
  line: [
    [-0.2, -0.05],
    [0, 0],
    [0.2, 0.05],
  ],
  area: [
    [-0.1, -0.1],
    [0.1, -0.1],
    [0.1, 0.1],
    [-0.1, 0.1],
  ],
};

/** A pen on a world, with a square of its ground in view. */
function deskWith(text, area = { x: 0, z: 0, width: 8000 }) {
  const draft = new viewer.Draft({ text });
  const pen = new viewer.Pen(draft, () => area);
  const ground = ([east, south]) => ({
    x: area.x + east * area.width,
    z: area.z + south * area.width,
  });
  const make = (kind, label) => {
    pen.draw(kind);
    for (const { x, z } of shapes[kind].map(ground)) pen.add(viewer.lonLatOf(x, z));
    return pen.make(viewer.usesOf(kind).find((use) => use.label === label));
  };
  return { draft, pen, ground, make };
}

let knoll;
before(async () => (knoll = await startKnoll()));
after(() => knoll.stop());
const post = async (body) => (await knoll.json('/worlds', { method: 'POST', body })).id;

for (const [surface, area] of [
  ['plane', { x: 5000, z: -9000, width: 8000 }],
  // The sphere's drawings lie across 180°, and far enough north for the map to stretch them.
  ['sphere', { x: 20_037_508, z: -7e6, width: 16_000 }],
]) {
  describe(`a drawing on a ${surface}`, () => {
    /** Makes a use in one step of Undo, and gives a way to measure the world that results. */
    async function made(kind, label, { text = worldOn(surface), view = area } = {}) {
      const { draft, ground, make } = deskWith(text, view);
      const name = make(kind, label);
      const id = await post(draft.text);
      assert.deepEqual(commentsOf(draft.text), commentsOf(text));
      const rest = parsed(viewer.withoutPlace(draft.json, name));
      assert.doesNotMatch(JSON.stringify(rest), new RegExp(`"${name}"`));
      await post(JSON.stringify(rest));
      draft.undo();
      assert.deepEqual([draft.text, draft.canUndo], [text, false]);
      const get = (path, query) =>
        knoll.json(`/worlds/${id}/${path}?${new URLSearchParams(query)}`);
      const at = (...spot) => get('height', ground(spot));
      /** What a route gives for the chunk of that width which holds a spot. */
      const around = (route, spot, width) => {
        const [cx, cz] = Object.values(ground(spot)).map((metres) => Math.floor(metres / width));
        const spacing = width / 32;
        return get(`${route}/${cx}/${cz}.json`, { size: 32, spacing, footprint: spacing });
      };
      const trees = async (...spot) => (await around('objects', spot, 96)).objects.length;
      return { at, trees, get, ground };
    }

    for (const kind of ['point', 'area']) {
      test(`as ${kind}, a town site is level, painted and bare`, async () => {
        const { at, trees } = await made(kind, 'Town site');
        const [here, near, far] = await Promise.all([at(0, 0), at(0.01, 0.01), at(0.4, 0)]);
        assert.equal(near.height, here.height);
        assert.deepEqual([here.material, far.material], ['town', 'ground']);
        assert.deepEqual([await trees(0, 0), (await trees(0.4, 0)) > 0], [0, true]);
      });
    }

    test('a clearing has no trees, and keeps its ground', async () => {
      const { at, trees, ground } = await made('area', 'Clearing');
      const before = await knoll.height(await post(worldOn(surface)), ground([0, 0]));
      const { height, material } = await at(0, 0);
      assert.deepEqual([height, material, await trees(0, 0)], [before, 'clearing', 0]);
    });

    test('a road is painted, and level across', async () => {
      const { at } = await made('line', 'Road');
      const [left, right] = await Promise.all([at(-0.00005, 0.0002), at(0.00005, -0.0002)]);
      assert.equal(left.material, 'road');
      assertNear(left.height, right.height, 0.01);
    });

    test('a ridge and a peak stand over the land about them', async () => {
      for (const use of [
        ['line', 'Ridge'],
        ['point', 'Peak'],
      ]) {
        const { at } = await made(...use);
        assert.ok((await at(0, 0)).height > 100 + (await at(0, 0.3)).height);
      }
    });

    test('an island has its coast near its outline', async () => {
      const { at } = await made('area', 'Island', {
        text: worldOn(surface).replace('300', '-300'),
      });
      for (const [east, south] of [
        [1, 0],
        [-1, 0],
        [0, 1],
        [0, -1],
      ]) {
        assert.ok((await at(0.07 * east, 0.07 * south)).height > 0);
        assert.ok((await at(0.13 * east, 0.13 * south)).height < 0);
      }
    });

    test('a river runs along its line, in a world that had none', async () => {
      const view = surface === 'plane' ? area : { ...area, width: 1e6 };
      const { at, get, ground } = await made('line', 'River', { view });
      const ends = await Promise.all([at(...shapes.line[0]), at(...shapes.line[2])]);
      const [top, foot] = ends[0].height > ends[1].height ? [0, 2] : [2, 0];
      const { points } = await get('downstream', ground(shapes.line[top]));
      for (const { x, z } of [1, foot].map((i) => ground(shapes.line[i]))) {
        // The way's longitude runs on past 180° in whichever direction it crosses.
        const gaps = points.map(([east, , south]) =>
          Math.hypot((east - x) % circumference, south - z),
        );
        assert.ok(Math.min(...gaps) < view.width / 50, `${Math.min(...gaps)}`);
      }
    });
  });
}

describe('places in a text', () => {
  const isle = readFileSync(`${root}config/worlds/isle.json`, 'utf8');

  test("the isle's are renamed with their uses, and removed with what needs them", async () => {
    const { json } = deskWith(isle).draft;
    for (const name of json.keys(['places'])) {
      const renamed = viewer.withPlaceRenamed(json, name, 'A "b"/c');
      await post(renamed);
      assert.equal(renamed.replaceAll('A \\"b\\"/c', name), isle);
      await post(viewer.withoutPlace(json, name));
    }
    const { layers, materials, objects } = parsed(viewer.withoutPlace(json, 'town'));
    assert.equal(layers.find(({ blend }) => blend === 'distort').mask, undefined);
    assert.ok(!layers.some(({ type }) => type === 'flatten'));
    assert.ok(!materials.some(({ name }) => name === 'street'));
    assert.deepEqual(
      objects.map(({ kind }) => kind),
      ['tree'],
    );
  });

  test('a vertex of any GeoJSON is moved, added and removed, and rings stay closed', () => {
    const textWith = (ring, point) => `{"places": {"Lake": {"type": "FeatureCollection",
      "features": [
        {"type": "Feature", "geometry": {"type": "MultiPolygon", "coordinates": [[[${ring}]]]}},
        // The well.
        {"type": "Feature",
         "geometry": {"type": "Point", "coordinates": [${point}, /* deep */ -7]}}]}}}`;
    const { draft, pen } = deskWith(textWith('[0, 0], [90, 0], [0, 90], [0, 0]', '1, 2'));
    pen.select('Lake');
    pen.touch({ part: 0, index: 1 });
    assert.equal(pen.canRemoveVertex, false);
    pen.move({ part: 1, index: 0 }, viewer.lonLatOf(3, 4));
    pen.add(viewer.lonLatOf(-50, 40), { part: 0, index: 3 });
    pen.move({ part: 0, index: 0 }, viewer.lonLatOf(5, 6));
    assert.equal(draft.text, textWith('[5, 6], [90, 0], [0, 90], [-50, 40], [5, 6]', '3, 4'));
    pen.removeVertex();
    assert.equal(draft.text, textWith('[90, 0], [0, 90], [-50, 40], [90, 0]', '3, 4'));
  });

  test('an area that crosses itself is sized by both of its lobes', async () => {
    const { draft, pen } = deskWith(worldOn('plane').replace('300', '-300'));
    pen.draw('area');
    for (const z of [-900, 900]) for (const x of [-900, 900]) pen.add(viewer.lonLatOf(x, z));
    pen.make(viewer.usesOf('area').find(({ label }) => label === 'Island'));
    const id = await post(draft.text);
    for (const z of [-600, 600]) assert.ok((await knoll.height(id, { x: 0, z })) > 10);
  });

  test('a sketch comes back with the world or the surface that it was drawn on', () => {
    const { draft, pen } = deskWith(worldOn('sphere'));
    pen.draw('line');
    pen.add([10, 20]);
    for (const leave of [() => draft.open({ text: '{}' }), () => draft.edit(worldOn('plane'))]) {
      leave();
      assert.equal(pen.sketch, undefined);
      pen.undo();
      assert.deepEqual(pen.sketch?.vertices, [[10, 20]]);
    }
  });

  test('a sketch outlasts broken JSON, on a sphere too', () => {
    const { draft, pen } = deskWith(worldOn('sphere'));
    pen.draw('point');
    pen.add([10, 20]);
    draft.edit('{');
    assert.equal(pen.awaitsUse, false);
    draft.undo();
    pen.make();
    assert.deepEqual(parsed(draft.text).places.point.coordinates, [10, 20]);
  });
});

test('the rivers are solved again only for an edit at or below their layer', async () => {
  const { draft, make } = deskWith(worldOn('plane'));
  /** How many bytes drawing the draft's map adds to what is kept for rivers. */
  async function added() {
    const kept = async () => {
      const metrics = new TextDecoder().decode(await knoll.bytes('/metrics'));
      return Number(/^knoll_region_cache_bytes (\S+)/m.exec(metrics)[1]);
    };
    const [before, id] = [await kept(), await post(draft.text)];
    const chunk = 'size=64&spacing=50&footprint=50&origin=-1600,-1600&encoding=relief';
    await knoll.bytes(`/worlds/${id}/chunks/0/0.png?${chunk}`);
    return (await kept()) - before;
  }
  const replace = (old, text) => {
    assert.ok(draft.text.includes(old));
    draft.edit(draft.text.replace(old, text));
  };
  replace('"amplitude": 60', '"amplitude": 61');
  make('line', 'River');
  const solving = await added();
  assert.ok(solving > 0);
  // A clearing reads a coarser level, which is then kept ready for painting but not solved again.
  make('area', 'Clearing');
  assert.ok((await added()) < solving / 20);
  for (const edit of [
    () => replace('#b3c672', '#123456'),
    () => replace('"width": 4}', '"width": 4}, {"type": "simplex", "amplitude": 2}'),
    () => replace('"amplitude": 2}', '"amplitude": 3}'),
  ]) {
    edit();
    assert.equal(await added(), 0, String(edit));
  }
  make('line', 'Ridge');
  assert.ok((await added()) > solving / 2);
});
