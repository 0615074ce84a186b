// Exported archives, read by the library of the format's makers.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { after, before, describe, test } from 'node:test';
import { PMTiles, TileType } from 'pmtiles';
import { program, startKnoll } from './support/knoll.js';

describe('the pmtiles package', () => {
  const cwd = mkdtempSync(`${tmpdir()}/knoll-pmtiles-`);
  let knoll;
  before(async () => (knoll = await startKnoll()));
  after(async () => {
    await knoll.stop();
    rmSync(cwd, { recursive: true });
  });

  function exported(name, flags) {
    execFileSync(program, ['export', '-o', name, ...flags.split(' ')], { cwd, timeout: 120_000 });
    const file = readFileSync(`${cwd}/${name}`);
    const getBytes = async (offset, length) => ({
      data: new Uint8Array(file.subarray(offset, offset + length)).buffer,
    });
    return { archive: new PMTiles({ getKey: () => name, getBytes }), size: file.length };
  }

  const tileOf = async (archive, z, x, y) => Buffer.from((await archive.getZxy(z, x, y)).data);

  test("reads the server's tiles, with each sea tile stored once", async () => {
    const flags = '--world planet --zoom 4-5 --bbox -180,-20,180,20 --flat-sea --precision 50';
    const { archive, size } = exported('planet.pmtiles', flags);
    const tiles = [];
    for (const [z, firstRow, lastRow] of [
      [4, 7, 8],
      [5, 14, 17],
    ]) {
      for (let x = 0; x < 2 ** z; x++) {
        for (let y = firstRow; y <= lastRow; y++) {
          const path = `/worlds/planet/tiles/${z}/${x}/${y}.png?flat_sea=true&precision=50`;
          tiles.push(await tileOf(archive, z, x, y));
          assert.ok(tiles.at(-1).equals(await knoll.bytes(path)), path);
        }
      }
    }
    assert.equal(await archive.getZxy(4, 0, 0), undefined);

    const distinct = new Set(tiles.map((tile) => tile.toString('latin1')));
    const header = await archive.getHeader();
    assert.ok(distinct.size < tiles.length - 10, 'the box has open sea');
    assert.equal(header.numAddressedTiles, tiles.length);
    assert.equal(header.numTileContents, distinct.size);
    assert.ok(header.numTileEntries < tiles.length, 'neighbours share entries');
    assert.equal(header.tileDataLength, [...distinct].join('').length);
    assert.equal(header.jsonMetadataOffset + header.jsonMetadataLength, size);
    assert.deepEqual(
      [header.specVersion, header.clustered, header.tileType, header.minZoom, header.maxZoom],
      [3, true, TileType.Png, 4, 5],
    );
    assert.deepEqual(
      [header.minLon, header.minLat, header.maxLon, header.maxLat],
      [-180, -20, 180, 20],
    );
    assert.ok(Math.abs(header.centerLat) <= 20 && header.centerZoom >= 4);
    assert.equal((await archive.getMetadata()).encoding, 'terrarium');
  });

  test('knows WebP tiles by their type', async () => {
    const { archive } = exported('webp.pmtiles', '--world planet --zoom 0 --format webp');
    assert.equal((await archive.getHeader()).tileType, TileType.Webp);
    const served = await knoll.bytes('/worlds/planet/tiles/0/0/0.webp');
    assert.ok((await tileOf(archive, 0, 0, 0)).equals(served));
  });

  test('finds tiles through leaf directories, before and after an addition', async () => {
    const world = { layers: [{ type: 'constant', value: 7 }] };
    writeFileSync(`${cwd}/level.json`, JSON.stringify(world));
    // Along a single row few tiles follow one another on the curve, so most need an entry.
    const row = '--world level.json --encoding gray8 --zoom 13 --bbox -180,0.01,180,0.02 --yes';
    for (const flags of [row, '--world level.json --encoding gray8 --zoom 0']) {
      const { archive } = exported('row.pmtiles', flags);
      const header = await archive.getHeader();
      assert.ok(header.leafDirectoryLength > 0 && header.numTileEntries > 2048);
      assert.equal(header.numTileContents, 1);
      const first = await tileOf(archive, 13, 0, 4095);
      for (let x = 0; x < 8192; x += 13) {
        assert.ok(first.equals(await tileOf(archive, 13, x, 4095)));
        assert.equal(await archive.getZxy(13, x, 4094), undefined);
      }
      assert.equal((await archive.getZxy(0, 0, 0)) === undefined, flags === row);
    }
  });
});
