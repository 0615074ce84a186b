// The draft as text, in step with the forms.
import { byId, el } from '../dom.js';
import { worldText } from './world_text.js';

const pauseMs = 250;

/** @param {import('../session.js').Session} session */
export function mountJsonTab(session) {
  const text = el('textarea', { spellcheck: false, wrap: 'off', 'aria-label': 'World file' });
  const faults = el('div');
  byId('json').append(text, faults);

  let typing = {};
  let timer = 0;
  /** While the text is what was last sent, it keeps its own layout and comments. */
  let isSource = false;
  text.oninput = () => {
    isSource = true;
    clearTimeout(timer);
    timer = window.setTimeout(() => session.submitText(text.value, typing), pauseMs);
  };
  text.onblur = () => (typing = {});

  const refresh = () => {
    const lines = session.faults.map(({ line, pointer, detail }) =>
      [isSource && line && `Line ${line}`, pointer, detail].filter(Boolean).join(': '),
    );
    faults.replaceChildren(...lines.map((line) => el('p', { className: 'fault' }, line)));
    if (!isSource) text.value = worldText(session.draft, session.world.seed);
  };
  session.on('state', refresh);
  session.on('redraft', () => {
    isSource = false;
    clearTimeout(timer);
  });
  refresh();
}
