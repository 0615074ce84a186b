// Vector tiles, read by @mapbox/vector-tile and GDAL, against the routes that give numbers.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { after, before, describe, test } from 'node:test';
import { Compression, PMTiles, TileType } from 'pmtiles';
import { assertNear } from './support/guides.js';
import { pixelAt, program, startKnoll } from './support/knoll.js';
import {
  crossings,
  extent,
  island,
  placeOf,
  readTile,
  segmentsOf,
  tileAt,
  winding,
  worldOf,
} from './support/vector.js';

describe('vector tiles', () => {
  const cwd = mkdtempSync(`${tmpdir()}/knoll-vector-`);
  const run = (...args) => execFileSync(args[0], args.slice(1), { cwd, timeout: 120_000 }) + '';
  const planet = '/worlds/planet';
  let knoll, view, isle, globe;
  before(async () => {
    knoll = await startKnoll();
    ({ view } = await knoll.json(planet));
    isle = await worldOf(knoll, island);
    globe = await worldOf(knoll, {
      surface: 'sphere',
      layers: [
        { type: 'constant', value: 2000 },
        { type: 'perlin', frequency: 4e-7, amplitude: 2500, fractal: { type: 'fbm' } },
        { type: 'drainage' },
      ],
    });
  });
  after(async () => {
    await knoll.stop();
    rmSync(cwd, { recursive: true });
  });

  const sample = (world, points, footprint, fields = 'water,surface') =>
    knoll.json(`${world}/height?fields=${fields}&footprint=${footprint}`, {
      method: 'POST',
      body: JSON.stringify({ points }),
    });
  const isInTile = ({ x, y }) => Math.min(x, y) >= 0 && Math.max(x, y) <= extent;
  const pathsOf = (features) => features.flatMap(({ paths }) => paths);
  const median = (numbers) => numbers.sort((a, b) => a - b)[numbers.length >> 1];

  test('GDAL finds every polygon valid, even over white noise', async () => {
    const noise = await worldOf(knoll, {
      layers: [{ type: 'white', frequency: 0.02, amplitude: 50 }],
    });
    for (const path of [
      `${planet}/vector/0/0/0`,
      `${planet}/vector/4/9/8`,
      `${isle}/vector/11/1023/1024`,
      `${globe}/vector/5/16/16`,
      `${noise}/vector/14/8192/8192`,
    ]) {
      writeFileSync(`${cwd}/tile.mvt`, await knoll.bytes(`${path}.mvt`));
      const sql = 'SELECT min(ST_IsValid(geometry)) AS valid FROM water';
      const output = run(
        'ogrinfo',
        '-oo',
        'CLIP=NO',
        '-dialect',
        'sqlite',
        '-sql',
        sql,
        'tile.mvt',
      );
      assert.match(output, /valid \(Integer\) = 1/, path.slice(-20));
    }
  });

  test('polygons hold the places whose water field says so', async () => {
    const seen = new Set();
    for (const [world, tile] of [
      [isle, [11, 1023, 1024]],
      [globe, [5, 16, 16]],
    ]) {
      const water = (await readTile(knoll, world, tile))('water');
      const points = Array.from({ length: 33 * 33 }, (_, i) => ({
        x: (i % 33) * 128,
        y: Math.floor(i / 33) * 128,
      }));
      const places = points.map((point) => placeOf(tile, point));
      const { fields } = await sample(world, places, pixelAt(tile[0]));
      points.forEach((point, i) => {
        const name = [undefined, 'ocean', 'lake'][fields.water[i]];
        if (fields.water[i] === 3) return;
        seen.add(name);
        for (const { class: kind, paths } of water) {
          assert.equal(winding(paths, point), Number(kind === name));
        }
      });
    }
    assert.equal(seen.size, 3);
  });

  test('the coast and the contours of a cone are circles at its heights', async () => {
    const cone = { type: 'mountain', height: 1000, radius: 4000, profile: 'cone' };
    const world = await worldOf(knoll, { sea_level: 130, layers: [cone] });
    const tile = [13, 4096, 4096];
    const layer = await readTile(knoll, world, tile);
    const contours = layer('contour');
    assert.deepEqual(
      contours.map(({ ele }) => ele),
      Array.from({ length: 43 }, (_, i) => 140 + 20 * i),
    );
    for (const { ele, index } of contours) assert.equal(index, ele % 100 === 0);
    for (const { ele = 130, paths } of [...contours, ...layer('water')]) {
      const places = paths.flatMap((path) => path.filter(isInTile).map((at) => placeOf(tile, at)));
      assert.ok(places.length > 1);
      for (const place of places) assertNear(Math.hypot(...place), 4 * (1000 - ele), 1.5);
    }
    const [peak, ...others] = layer('peak');
    assert.deepEqual([peak.ele, peak.paths[0][0].x, peak.paths[0][0].y, others], [1000, 0, 0, []]);
    const chosen = (await readTile(knoll, world, tile, '?interval=300'))('contour');
    assert.deepEqual(
      chosen.map(({ ele }) => ele),
      [300, 600, 900],
    );
  });

  test('contours over mountains lie at their heights, and turn gently', async () => {
    const tile = tileAt(12, view);
    const contours = (await readTile(knoll, planet, tile))('contour');
    const points = contours.flatMap(({ ele, paths }) => paths.flat().map((at) => ({ ele, at })));
    const places = points.map(({ at }) => placeOf(tile, at));
    const { heights } = await sample(planet, places, pixelAt(12));
    const errors = points.map(({ ele }, i) => Math.abs(heights[i] - ele));
    assert.ok(points.length > 5000);
    // Of an interval of 50 m. Between two samples the ground is not quite a straight line.
    assertNear(median(errors), 0, 2.5);
    assertNear(Math.max(...errors), 0, 50);
    const turns = pathsOf(contours).flatMap((path) =>
      path
        .slice(2)
        .map((point, i) => Math.abs(point.sub(path[i + 1]).angleWith(path[i + 1].sub(path[i])))),
    );
    assert.ok(median(turns) < Math.PI / 6);
  });

  test('lines meet at the edges of tiles, in every row and across 180 degrees', async () => {
    const counts = { contour: 0, water: 0, waterway: 0 };
    for (const [world, [zoom, column, row]] of [
      [planet, tileAt(12, view)],
      [planet, [3, 7, 3]],
      [isle, [12, 2047, 2047]],
      // These rows lie at different scales.
      [globe, [3, 7, 1]],
      [globe, [3, 2, 2]],
    ]) {
      const here = await readTile(knoll, world, [zoom, column, row]);
      for (const [axis, next] of [
        ['x', [zoom, (column + 1) % 2 ** zoom, row]],
        ['y', [zoom, column, row + 1]],
      ]) {
        const there = await readTile(knoll, world, next);
        for (const name of Object.keys(counts)) {
          const ours = crossings(pathsOf(here(name)), axis, extent);
          const theirs = crossings(pathsOf(there(name)), axis, 0);
          assert.equal(ours.length, theirs.length, `${name} of ${next}`);
          ours.forEach((along, i) => assertNear(along, theirs[i], name === 'waterway' ? 1 : 0));
          counts[name] += ours.length;
        }
      }
    }
    assert.ok(Math.min(...Object.values(counts)) > 10, JSON.stringify(counts));
  });

  test('rivers lie in water, run downstream, and thin out toward low zooms', async () => {
    const tile = [13, 4095, 4095];
    const rivers = (await readTile(knoll, isle, tile))('waterway');
    const ends = segmentsOf(pathsOf(rivers)).flatMap((pair) => pair.map((at) => placeOf(tile, at)));
    const { fields } = await sample(isle, ends, pixelAt(13));
    const falls = fields.surface.flatMap((level, i, all) => (i % 2 ? [] : level - all[i + 1]));
    assert.ok(falls.length > 100 && falls.filter((m) => m < -0.5).length < falls.length / 50);
    assert.ok(fields.water.filter((kind) => kind === 0).length < ends.length / 20);
    assert.ok(rivers.every(({ flow, width }) => flow > 0 && width > 0));

    let before = 0;
    for (const zoom of [9, 7, 5]) {
      const shown = (await readTile(knoll, globe, tileAt(zoom, { x: 1, z: 1 })))('waterway');
      const least = Math.min(...shown.map(({ flow }) => flow));
      assert.ok(shown.length > 10 && least > 8 * before);
      before = least;
    }
  });

  test('a river that is several cells wide has banks', async () => {
    const { rivers } = await knoll.json(`${isle}/rivers/-1/-1.json?spacing=16`);
    const { points } = rivers.reduce((a, b) => (a.flow > b.flow ? a : b));
    const [x, , z] = points[0];
    const tile = tileAt(18, { x, z });
    const [{ paths }] = (await readTile(knoll, isle, tile))('riverbank');
    const [west, north] = placeOf(tile, { x: 0, y: 0 });
    const unit = pixelAt(18) / 16;
    assert.equal(winding(paths, { x: (x - west) / unit, y: (z - north) / unit }), 1);
    assert.deepEqual((await readTile(knoll, isle, tileAt(11, { x, z })))('riverbank'), []);
  });

  test('peaks are summits, and keep their place and height at every deeper zoom', async () => {
    for (const [world, first] of [
      [planet, tileAt(5, view)],
      [planet, tileAt(11, view)],
      [globe, [9, 256, 256]],
    ]) {
      const peaks = (await readTile(knoll, world, first))('peak');
      assert.ok(peaks.length > 0);
      for (const { id, ele, paths } of peaks.slice(0, 2)) {
        let [x, z] = placeOf(first, paths[0][0]);
        for (let zoom = first[0] + 1; zoom <= 21; zoom++) {
          const tile = tileAt(zoom, { x, z });
          const found = (await readTile(knoll, world, tile))('peak').filter((one) => one.id === id);
          assert.deepEqual([found.length, found[0]?.ele], [1, ele]);
          const [nextX, nextZ] = placeOf(tile, found[0].paths[0][0]);
          assert.ok(Math.hypot(nextX - x, nextZ - z) < pixelAt(zoom) / 4);
          [x, z] = [nextX, nextZ];
        }
        const around = [-0.5, 0, 0.5].flatMap((dx) => [-0.5, 0, 0.5].map((dz) => [x + dx, z + dz]));
        const { heights } = await sample(world, around, 0);
        assertNear(heights[4], ele, 0.06);
        assertNear(Math.max(...heights), ele, 0.1);
      }
    }
  });

  const ring = (...numbers) =>
    [...numbers, ...numbers.slice(0, 2)].flatMap((x, i, all) => (i % 2 ? [] : [[x, all[i + 1]]]));

  test('places keep their shapes and names when tiles cut them', async () => {
    // A comb whose two teeth reach into the tile, one of them with a hole.
    const comb = [
      ring(
        500,
        3000,
        1500,
        3000,
        1500,
        -900,
        2500,
        -900,
        2500,
        3000,
        3500,
        3000,
        3500,
        -2000,
        500,
        -2000,
      ),
      ring(2700, 1000, 3300, 1000, 3300, 2000, 2700, 2000),
    ];
    const world = await worldOf(knoll, {
      layers: [],
      places: {
        comb: { type: 'Polygon', coordinates: comb },
        all: { type: 'Polygon', coordinates: [ring(-9e4, -9e4, 9e4, -9e4, 9e4, 9e4, -9e4, 9e4)] },
        road: {
          type: 'LineString',
          coordinates: [
            [9000, 1000],
            [-9000, 1000],
          ],
        },
        inn: {
          type: 'Feature',
          properties: { name: '<Inn>' },
          geometry: { type: 'Point', coordinates: [400, 700] },
        },
      },
    });
    const tile = [13, 4096, 4096];
    const layer = await readTile(knoll, world, tile);
    const {
      comb: teeth,
      all,
      road,
      '<Inn>': inn,
    } = Object.fromEntries(layer('place').map(({ name, paths }) => [name, paths]));
    const at = (x, z) => ({ x: (16 * x) / pixelAt(13), y: (16 * z) / pixelAt(13) });
    assert.deepEqual(
      [at(1000, 50), at(2000, 50), at(3000, 50), at(3000, 1500)].map((point) =>
        winding(teeth, point),
      ),
      [1, 0, 1, 0],
    );
    assert.deepEqual([teeth.length, all[0].length, winding(all, at(9, 9))], [3, 5, 1]);
    assert.deepEqual(
      road[0].map(({ x }) => x),
      [extent + 64, -64],
    );
    assertNear(placeOf(tile, inn[0][0])[1], 700, 1);
    assert.deepEqual(
      layer('place_label')
        .map(({ name }) => name)
        .sort(),
      ['<Inn>', 'all', 'comb'],
    );
    writeFileSync(`${cwd}/tile.mvt`, await knoll.bytes(`${world}/vector/${tile.join('/')}.mvt`));
    const sql = 'SELECT min(ST_IsValid(geometry)) AS valid FROM place';
    assert.match(
      run('ogrinfo', '-oo', 'CLIP=NO', '-dialect', 'sqlite', '-sql', sql, 'tile.mvt'),
      /valid \(Integer\) = 1/,
    );

    const round = await worldOf(knoll, {
      surface: 'sphere',
      layers: [],
      places: {
        cap: { type: 'Polygon', coordinates: [ring(10, 70, 100, 70, -170, 70, -80, 70)] },
        strait: { type: 'Polygon', coordinates: [ring(170, -9, -170, -9, -170, 9, 170, 9)] },
      },
    });
    const whole = (await readTile(knoll, round, [0, 0, 0]))('place');
    const namesAt = (x, y) =>
      whole
        .filter(({ paths }) => winding(paths, { x, y }) === 1)
        .map(({ name }) => name)
        .join();
    // Halfway between its corners, the cap's great circles reach 75.6 degrees, where y is 700.
    assert.deepEqual(
      [
        [9, 2048],
        [4090, 2048],
        [2048, 2048],
        [30, 9],
        [2674, 690],
        [2674, 710],
      ].map((point) => namesAt(...point)),
      ['strait', 'strait', '', 'cap', 'cap', ''],
    );
  });

  test('polygons round a pole cover what their masks do, and have a label', async () => {
    const cap = ring(0, 60, 120, 60, -120, 60);
    for (const coordinates of [
      [cap, ring(-25, 78, 25, 78, 25, 82, -25, 82)],
      [ring(179, 30, 60, 30, -60, 30), ring(170, 50, -170, 50, -170, 60, 170, 60)],
      [ring(30, -20, 150, -20, -90, -20), ring(-170, -70, 70, -70, -50, -70)],
      [ring(0, -40, 30, 20, 120, 20, -120, 20, -30, 20)],
      [ring(0, 30, 120, 30, -120, 30), ring(10, 50, 130, 50, -110, 50)],
      [ring(-180, -50, -60, -50, 60, -50, 180, -50, 180, -90, -180, -90)],
      [ring(-180, 50, -60, 50, 60, 50, 180, 50, 0, 90)],
      [ring(-180, 60, 180, 60, 180, 90, -180, 90)],
      [ring(0, 40, 90, 40, -20, 90)],
      [ring(-180, -90, 180, -90, 180, 90, -180, 90), ring(-20, -20, 20, -20, 20, 20, -20, 20)],
    ]) {
      const world = await worldOf(knoll, {
        surface: 'sphere',
        places: { p: { type: 'Polygon', coordinates } },
        layers: [{ type: 'constant', value: 100, mask: [{ type: 'place', place: 'p' }] }],
      });
      const layer = await readTile(knoll, world, [0, 0, 0]);
      const bytes = await knoll.bytes(`${world}/tiles/0/0/0.f32?footprint=0`);
      const heights = new Float32Array(new Uint8Array(bytes).buffer);
      const heightAt = ({ x, y }) => heights[256 * (y >> 4) + (x >> 4)];
      const polygons = layer('place').map(({ paths }) => segmentsOf(paths));
      let wrong = 0;
      for (let y = 8; y < extent; y += 64) {
        const crossed = polygons.map((edges) => edges.filter(([a, b]) => a.y <= y !== b.y <= y));
        for (let x = 8; x < extent; x += 64) {
          const isDrawn = crossed.some((edges) => winding(edges, { x, y }) === 1);
          wrong += Number(isDrawn !== heightAt({ x, y }) > 50);
        }
      }
      assert.ok(wrong < 8, `${wrong} samples differ for ${JSON.stringify(coordinates)}`);
      assert.deepEqual(
        layer('place_label').map(({ paths }) => heightAt(paths[0][0])),
        [100],
      );
    }
  });

  test('GDAL and the pmtiles package read exported pyramids', async () => {
    const flags = ['--world', 'planet', '--zoom', '0-1', '--format', 'mvt'];
    for (const name of ['map.mbtiles', 'map.pmtiles', 'map']) {
      run(program, 'export', ...flags, '-o', name, '--public-url', 'https://example.com/');
    }
    for (const source of ['map.mbtiles', 'map/0/0/0.mvt']) {
      const contours = run('ogrinfo', '-so', source, 'contour');
      assert.match(contours, /Feature Count: [1-9][^]*ele: Real[^]*index: Integer\(Boolean\)/);
    }
    const file = readFileSync(`${cwd}/map.pmtiles`);
    const getBytes = async (at, length) => ({
      data: new Uint8Array(file.subarray(at, at + length)).buffer,
    });
    const archive = new PMTiles({ getKey: () => 'map', getBytes });
    const { tileType, tileCompression } = await archive.getHeader();
    assert.deepEqual([tileType, tileCompression], [TileType.Mvt, Compression.Gzip]);
    const served = await knoll.bytes(`${planet}/vector/1/1/0.mvt`);
    assert.deepEqual(new Uint8Array((await archive.getZxy(1, 1, 0)).data), served);
    assert.ok(readFileSync(`${cwd}/map/1/1/0.mvt`).equals(served));
    const { vector_layers: layers } = await knoll.json(`${planet}/vector.json`);
    assert.deepEqual((await archive.getMetadata()).vector_layers, layers);
  });
});
