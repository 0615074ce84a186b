// The Layers, Places, Materials, World and JSON tabs, kept in step with the draft and its faults.
import { byId, el, prose } from '../dom.js';
import { isGeoJson } from '../draft/file_names.js';
import { pathOf, pointerOf } from '../draft/json_text.js';
import { showTab } from '../panels/tabs.js';
import { afterPress } from '../press.js';
import { markRows, rowAt, showFaults } from './faults.js';
import { Form } from './form.js';
import { mountHelp } from './help.js';
import { JsonTab } from './json_tab.js';
import { listRows } from './lists.js';
import { withNeedsMet } from './needs.js';
import { placeRows } from './place_list.js';
import { suggestion } from './suggestions.js';

/**
 * @typedef {object} Workbench
 * @property {import('../session.js').Session} session
 * @property {import('./schema.js').Schema} schema
 * @property {import('../places/pen.js').Pen} pen
 * @property {import('../places/drawing.js').Drawing} [drawing] if there is a map to draw on
 * @property {string[]} files the paths of those that the served worlds use
 * @property {boolean} canEdit
 */

/** The keys that have a tab of their own, and those that the World tab leaves out besides. */
const listTabs = ['layers', 'materials'];
const elsewhere = ['$schema', 'version', 'seed', 'places', ...listTabs];

/** @param {string} key a button that is gone or disabled passes the focus to its section */
function restoreFocus(key) {
  const [pointer] = key.split('#');
  const owners = pathOf(pointer).map((_, i, path) => pointerOf(path.slice(0, path.length - i)));
  for (const candidate of [key, ...owners]) {
    const target = document.querySelector(`[data-focus="${CSS.escape(candidate)}"]`);
    if (target instanceof HTMLElement) target.focus();
    if (target && target === document.activeElement) return;
  }
}

/**
 * All that the forms show. A new seed must not rebuild them: its box is entered by the very press
 * that starts a click on one of their buttons.
 * @param {import('../draft/json_text.js').JsonText} json
 */
function formContents(json) {
  const values = { ...json.value([]), seed: undefined };
  return JSON.stringify([json.brokenLine, json.keys(['places']), values]);
}

class Editor {
  /** @param {Workbench} workbench */
  constructor(workbench) {
    const { session, pen, files, canEdit } = workbench;
    const { draft } = session;
    const rasters = files.filter((file) => !isGeoJson(file));
    this.workbench = workbench;
    this.session = session;
    this.jsonTab = new JsonTab(session, canEdit);
    this.form = new Form(draft, (focus) => this.rebuild(focus), {
      suggest: (shape, path) =>
        suggestion(shape, path, {
          json: draft.json,
          range: session.world.range,
          area: pen.visibleArea(),
        }),
      complete: (text, path) =>
        withNeedsMet(text, path, { pen, rasters, range: session.world.range }),
      rasters,
    });
  }

  /** @param {string} [focus] by default, whatever has the focus now */
  rebuild(focus = document.activeElement?.getAttribute('data-focus') ?? '') {
    const { form } = this;
    const { schema } = this.workbench;
    const { scrollTop } = byId('pages');
    form.watchers = [];
    for (const key of listTabs) {
      const list = schema.properties[key];
      const note = el('p', { className: 'note' }, ...prose(list.description));
      this.#fill(key, [note, ...listRows(form, list, [key])]);
    }
    this.#fill('places', placeRows(form, this.workbench));
    this.#fill('settings', form.members(schema, [], elsewhere));
    markRows(this.session.faults);
    byId('pages').scrollTop = scrollTop;
    restoreFocus(focus);
  }

  /**
   * Goes to a fault's field, or to its place in the text if it has none.
   * @param {import('../api.js').Fault} fault
   */
  reveal(fault) {
    const path = pathOf(fault.pointer);
    const { json } = this.session.draft;
    path.forEach((_, i) => {
      const parent = pointerOf(path.slice(0, i));
      this.form.opened[pointerOf(path.slice(0, i + 1))] = true;
      if (!json.node(path.slice(0, i + 1))) this.form.opened[`${parent}#more`] = true;
    });
    this.rebuild();
    const row = json.brokenLine ? null : rowAt(fault.pointer);
    showTab(row?.closest('[role=tabpanel]')?.id ?? 'json');
    if (!row) return this.jsonTab.reveal(fault);
    /** @type {HTMLElement | null} */
    const control = row.querySelector('summary, select, input:not([type=range])');
    control?.focus();
    row.scrollIntoView({ block: 'nearest' });
  }

  /**
   * Forms are locked while the text is broken, since an edit could then land in the wrong place.
   * @param {string} id
   * @param {HTMLElement[]} rows
   */
  #fill(id, rows) {
    const line = this.session.draft.json.brokenLine;
    const notice = el('p', { className: 'notice' });
    if (!this.workbench.canEdit) {
      notice.append('This server has editing switched off.');
    } else if (line) {
      const onclick = () => this.reveal({ pointer: '', detail: '', line });
      const link = el('button', { onclick }, `line ${line}`);
      notice.append('The forms wait until the JSON is mended at ', link, '.');
    }
    const disabled = notice.hasChildNodes();
    const fields = el('fieldset', { className: 'form', disabled }, ...rows);
    byId(id).replaceChildren(...(disabled ? [notice] : []), fields);
  }
}

/** @param {Workbench} workbench */
export function mountEditor(workbench) {
  const editor = new Editor(workbench);
  const { session, pen } = workbench;
  const { draft } = session;
  let { origin } = draft;
  let contents = formContents(draft.json);
  draft.on('change', ({ author }) => {
    const isElsewhere = draft.origin !== origin;
    const before = contents;
    origin = draft.origin;
    contents = formContents(draft.json);
    if (isElsewhere) editor.form.opened = {};
    if (isElsewhere || (author !== editor.form && contents !== before)) editor.rebuild();
  });
  // A place that a form has just made up is taken in hand, to be moved to where it belongs.
  let places = draft.json.keys(['places']);
  draft.on('change', ({ author }) => {
    const before = places;
    places = draft.json.keys(['places']);
    const isMadeUp = author === editor.form && places.length > before.length;
    if (isMadeUp && !pen.sketch) pen.select(places[places.length - 1]);
  });
  const show = () => showFaults(session, (fault) => editor.reveal(fault));
  session.on('faults', () => afterPress(show));
  // A section that opens or closes changes which row is nearest to a fault.
  byId('pages').addEventListener('toggle', () => afterPress(show), true);
  mountHelp();
  editor.rebuild();
  show();
}
