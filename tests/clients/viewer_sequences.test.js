// Random sequences of what a person does in the editor, over a network that stalls and fails,
// against a model that is only a list of states and a place in it.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { seeded } from './support/seeded.js';
import * as ui from './support/viewer.js';

/** KNOLL_SEQUENCES asks for more, or fewer. */
const sequences = Number(process.env.KNOLL_SEQUENCES ?? 3);
const stepsInEach = 40;

const start = { seed: '1', value: 300, amplitude: 600, isSwapped: false, isMuted: false, tail: '' };

function textOf({ seed, value, amplitude, isSwapped, isMuted, tail }) {
  const layers = [
    `// The floor.\n    {"type": "constant", "value": ${JSON.stringify(value)}}`,
    `// The hills.\n    {"type": "perlin",   "amplitude": ${JSON.stringify(amplitude)}` +
      `${isMuted ? ', "mute": true' : ''}}`,
  ];
  const [first, second] = isSwapped ? layers.reverse() : layers;
  return `// Mine.
{
  "seed": "${seed}", /* Any will do. */
  "view": {"center": [0, 0]},
  "layers": [
    ${first},
    ${second}
  ]
}${tail}`;
}

const isBroken = ({ tail }) => tail.includes('?');
const isGood = (state) => !isBroken(state) && ![state.value, state.amplitude].includes('0,5');

/** Each action does something in the page, and the same to the model. */
function actionsFor(page, network, model, { below, pick }) {
  const now = () => model.states[model.at];
  const record = (change) => {
    const state = { ...now(), ...change };
    if (textOf(state) !== textOf(now())) model.states.splice(++model.at, Infinity, state);
  };
  const inForm = (act) => async () => {
    await ui.tab(page, 'Layers');
    if (!isBroken(now())) return act();
    assert.ok(await ui.button(page, 'Mute Perlin').isDisabled());
  };
  const pointerTo = async (key) => {
    const layer = `/layers/${Number((key === 'value') === now().isSwapped)}`;
    if (!(await ui.row(page, `${layer}/${key}`).isVisible())) await ui.section(page, layer).click();
    return `${layer}/${key}`;
  };
  const typeJson = async (text) => {
    await ui.tab(page, 'JSON');
    await ui.jsonBox(page).press('Control+End');
    await page.keyboard.type(text);
    record({ tail: now().tail + text });
  };
  const travel = (name, keys, way) => async () => {
    const isPossible = model.states[model.at + way] !== undefined;
    // Opening the file was a step too, and the model does not go back past it.
    if (!isPossible && way < 0) return;
    if (isPossible && below(2)) await ui.button(page, name).click();
    else await page.keyboard.press(keys);
    if (isPossible) model.at += way;
  };
  const type = inForm(async () => {
    const key = pick(['value', 'amplitude']);
    const value = below(5) ? 1 + below(900) : '0,5';
    await ui.box(page, await pointerTo(key)).fill(String(value));
    // A box is entered, left by keyboard, or left for whatever comes next.
    const leave = pick(['Enter', 'Tab', undefined]);
    if (leave) await page.keyboard.press(leave);
    record({ [key]: value });
  });
  const undo = travel('Undo', 'Control+z', -1);
  return {
    type,
    typeMore: type,
    undo,
    undoMore: undo,
    redo: travel('Redo', 'Control+Shift+Z', 1),
    drag: inForm(async () => {
      const pointer = await pointerTo('amplitude');
      record({ amplitude: await ui.drag(page, pointer, 0.1, 0.3 + below(60) / 100) });
    }),
    mute: inForm(async () => {
      await ui.button(page, 'Mute Perlin').click();
      record({ isMuted: !now().isMuted });
    }),
    move: inForm(async () => {
      await ui.button(page, `Move Perlin ${now().isSwapped ? 'down' : 'up'}`).click();
      record({ isSwapped: !now().isSwapped });
    }),
    async dice() {
      await ui.button(page, 'Random seed').click();
      record({ seed: await ui.seedBox(page).inputValue() });
    },
    json: () => typeJson(below(4) ? ` /*${below(100)}*/` : '?'),
    tab: () => ui.tab(page, pick(['Layers', 'Materials', 'World', 'JSON', 'Use'])),
    download: async () => assert.equal(await ui.downloadedWorld(page), textOf(now())),
    stall: async () => (below(2) ? network.hold() : network.release()),
    cut: async () => (below(2) ? network.cut() : network.restore()),
  };
}

describe('random sequences in the editor', () => {
  const rig = ui.viewerRig({ browserFlags: ui.noWebGl });

  for (let seed = 1; seed <= sequences; ++seed) {
    test(`sequence ${seed} loses nothing`, () =>
      rig.visit(ui.flatView, async (page, network) => {
        await ui.openFile(page, textOf(start));
        const model = { states: [start], at: 0 };
        const random = seeded(seed);
        const actions = actionsFor(page, network, model, random);
        const story = [];
        network.hold();
        while (story.length < stepsInEach) {
          story.push(random.pick(Object.keys(actions)));
          await actions[story.at(-1)]().catch((error) => assert.fail(`${story}\n${error}`));
        }
        await actions.download();

        network.restore();
        network.release();
        await page.evaluate(() => dispatchEvent(new Event('online')));
        const last = model.states[model.at];
        assert.equal((await ui.faults(page)).length === 0, isGood(last), `${story}`);
        if (isGood(last)) {
          const world = await rig.knoll.json('/worlds', { method: 'POST', body: textOf(last) });
          assert.equal((await ui.shown(page)).id, world.id, `${story}`);
        }
        assert.equal((await ui.shown(page)).seed, last.seed, `${story}`);

        // The whole history is still there, in both directions.
        for (let i = model.at; i > 0; --i) await page.keyboard.press('Control+z');
        for (const state of model.states) {
          assert.equal(await ui.draftText(page), textOf(state), `${story}`);
          await page.keyboard.press('Control+y');
        }
        assert.ok(await ui.button(page, 'Redo').isDisabled());
      }));
  }
});
