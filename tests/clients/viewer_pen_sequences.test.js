// Random sequences of drawing with a real mouse, over a network that stalls and fails. The model is
// a list of the world's states with a place in it, and another such list for the sketch.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { folderWith } from './support/folder.js';
import { assertNear } from './support/guides.js';
import { dragTo, groundFinder, handle, verticesOf } from './support/pen.js';
import { seeded } from './support/seeded.js';
import * as ui from './support/viewer.js';

/** KNOLL_SEQUENCES asks for more. */
const sequences = Number(process.env.KNOLL_SEQUENCES ?? 1);
const stepsInEach = 30;

const comments = ['// Level ground.', '/* The only layer. */', '// The end.'];
/** Its view is wide enough to be shown from straight above. */
const world = `${comments[0]}
{
  "view": {"center": [0, 0], "zoom": 4},
  "layers": [{"type": "constant", "value": 30} ${comments[1]}
  ] ${comments[2]}
}`;

const kinds = {
  point: { tool: 'Draw a point', least: 1, uses: { 'Town site': 'town', Peak: 'peak' } },
  line: { tool: 'Draw a line', least: 2, uses: { Ridge: 'ridge', Clearing: 'clearing' } },
  area: { tool: 'Draw an area', least: 3, uses: { Clearing: 'clearing', 'Just a place': 'area' } },
};

class History {
  at = 0;

  constructor(state) {
    this.states = [state];
  }

  get now() {
    return this.states[this.at];
  }

  record(state) {
    this.states.splice(++this.at, Infinity, state);
  }
}

/** Gives the actions that are possible now. Each does the same to the page and to the model. */
function actionsFor(page, network, model, { below, pick }, groundAt) {
  const { world, sketch, name } = model;
  const shape = sketch?.now ?? world.now.places[name];
  const count = shape?.vertices.length ?? 0;
  const record = (change) => {
    model.history = world;
    world.record({ ...world.now, text: undefined, ...change });
  };
  const reshape = (index, removed, ...added) => {
    const vertices = [...shape.vertices];
    vertices.splice(index, removed, ...added);
    if (sketch) (model.history = sketch).record({ ...shape, vertices });
    else record({ places: { ...world.now.places, [name]: { ...shape, vertices } } });
  };
  const take = (subject) =>
    Object.assign(model, { sketch: null, name: null, history: world }, subject);
  /** A point of the bare map, well away from every vertex. */
  const freePoint = async () => {
    for (;;) {
      const point = [50 + below(260), 60 + below(170)];
      const isFree = ([x, y]) =>
        [-16, 0, 16].every((dx) =>
          [-16, 0, 16].every((dy) => document.elementFromPoint(x + dx, y + dy).matches('canvas')),
        );
      if (await page.evaluate(isFree, point)) return point;
    }
  };
  const click = async () => {
    const point = await freePoint();
    await page.mouse.click(...point);
    reshape(shape.kind === 'point' ? 0 : count, 1, groundAt(point));
  };
  const make = async () => {
    const [label, stem] = pick(Object.entries(kinds[shape.kind].uses));
    await ui.button(page.locator('#pen'), label).click();
    let made = stem;
    for (let number = 2; made in world.now.places; ++number) made = `${stem} ${number}`;
    record({ places: { ...world.now.places, [made]: shape } });
    take({ name: made });
  };
  // Undo goes on into the world's history once a sketch has none left.
  const historyFor = (way) => (way < 0 && model.history.at === 0 ? world : model.history);
  const travel = (label, keys, way) =>
    historyFor(way).states[historyFor(way).at + way] &&
    (async () => {
      if (below(2)) await ui.button(page, label).click();
      else await page.keyboard.press(keys);
      model.history = historyFor(way);
      model.history.at += way;
      if (name && !(name in world.now.places)) take({});
    });
  const cancelByMistake = async () => {
    await ui.button(page, 'Cancel').click();
    await page.keyboard.press('Control+z');
    model.history = sketch;
  };
  const isReady = shape && count >= kinds[shape.kind].least;
  const start = async () => {
    const kind = pick(Object.keys(kinds));
    await ui.button(page, kinds[kind].tool).click();
    take({ sketch: new History({ kind, vertices: [] }) });
  };
  const drag = async () => {
    const [index, point] = [below(count), await freePoint()];
    await dragTo(handle(page, index), point);
    reshape(index, 1, groundAt(point));
  };
  const remove = async () => {
    const index = below(count);
    await handle(page, index).click();
    if (below(2)) await ui.button(page, 'Remove point').click();
    else await page.keyboard.press('Delete');
    reshape(index, 1);
  };
  const dice = async () => {
    await ui.button(page, 'Random seed').click();
    record({ seed: await ui.seedBox(page).inputValue() });
  };
  const troubles = [network.hold, network.release, network.cut, network.restore];
  const weighted = [
    [4, !sketch && start],
    [isReady ? 2 : 8, sketch && click],
    [5, sketch && isReady && make],
    [3, count > 0 && drag],
    [2, count > 0 && (sketch || count > kinds[shape.kind].least) && remove],
    [2, travel('Undo', 'Control+z', -1)],
    [3, travel('Redo', 'Control+y', 1)],
    [2, sketch && count > 0 && cancelByMistake],
    [1, dice],
    [1, async () => pick(troubles)()],
  ];
  return weighted.flatMap(([weight, action]) => (action ? Array(weight).fill(action) : []));
}

/** The draft has the state's places and all its comments, and is the same text at every visit. */
async function assertDraftIs(page, state, pixel) {
  const text = await ui.draftText(page);
  assert.equal(text, (state.text ??= text));
  assert.deepEqual(text.match(/\/\/.*|\/\*.*\*\//g), comments);
  const { places = {}, seed } = ui.parsed(text);
  assert.deepEqual([seed, Object.keys(places)], [state.seed, Object.keys(state.places)]);
  for (const [name, { vertices }] of Object.entries(state.places)) {
    const written = verticesOf(places[name]).flat();
    assert.equal(written.length, 2 * vertices.length);
    vertices.flat().forEach((metres, i) => assertNear(written[i], metres, 2.5 * pixel));
  }
}

describe('random sequences of drawing', () => {
  const knollFlags = ['--worlds', folderWith({ 'level.json': world })];
  const rig = ui.viewerRig({ knollFlags, paintsMap: false });

  for (let seed = 1; seed <= sequences; ++seed) {
    test(`sequence ${seed} loses nothing`, () =>
      rig.visit(
        'world=level',
        async (page, network) => {
          const { pixel, groundAt } = await groundFinder(page);
          const history = new History({ places: {} });
          const model = { world: history, history, sketch: null, name: null };
          const random = seeded(seed);
          network.hold();
          const isEmpty = () => Object.keys(history.now.places).length === 0;
          for (let step = 0; step < stepsInEach || isEmpty(); ++step) {
            await random.pick(actionsFor(page, network, model, random, groundAt))();
            await assertDraftIs(page, history.now, pixel);
          }
          // A step in the world takes Undo away from any sketch.
          await ui.button(page, 'Random seed').click();
          const last = await ui.seedBox(page).inputValue();
          history.record({ places: history.now.places, seed: last });
          await assertDraftIs(page, history.now, pixel);

          network.restore();
          network.release();
          await page.evaluate(() => dispatchEvent(new Event('online')));
          const body = await ui.downloadedWorld(page);
          assert.equal(body, history.now.text);
          const { definition } = await rig.knoll.json('/worlds', { method: 'POST', body });
          assert.deepEqual((await ui.shown(page)).definition.places, definition.places);

          // The whole history is still there, in both directions.
          network.hold();
          for (let i = history.at; i > 0; --i) await page.keyboard.press('Control+z');
          for (const state of history.states) {
            await assertDraftIs(page, state, pixel);
            await page.keyboard.press('Control+y');
          }
          assert.ok(await ui.button(page, 'Redo').isDisabled());
        },
        { width: 360, height: 500 },
      ));
  }
});
