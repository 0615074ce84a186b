// The Places tab: a card for each place, and the ways to add one.
import { el } from '../dom.js';
import { isGeoJson } from '../draft/file_names.js';
import { pointerOf } from '../draft/json_text.js';
import { icon, iconButton } from '../icons.js';
import { toast } from '../messages.js';
import { lengthText } from '../numbers.js';
import { tools } from '../places/drawing.js';
import {
  isSameName,
  mentionsOf,
  withoutPlace,
  withPlace,
  withPlaceRenamed,
} from '../places/naming.js';
import { partsOfPlace } from '../places/parts.js';
import { useButtons } from '../places/pen_bar.js';
import { afterPress } from '../press.js';
import { distancesAlong } from '../surfaces.js';
import { field } from './fields.js';
import { nameOf } from './lists.js';
import { labelOf } from './schema.js';
import { textOf } from './spellings.js';

/** @typedef {import('./editor.js').Workbench} Workbench */
/** @typedef {import('./form.js').Form} Form */
/** @typedef {import('../draft/json_text.js').JsonText} JsonText */

const mostPlaces = 1000;
const introduction =
  'Draw on the map, then choose what it is: an island, a ridge, a river, a road, a town site ' +
  'or a clearing. Layers and masks can name any place.';
const nameSchema = { type: 'string', description: 'Layers and masks follow a change of name.' };

/**
 * @param {import('../places/parts.js').Part[]} parts
 * @param {import('../surfaces.js').Surface} surface
 */
function gistOf(parts, surface) {
  if (parts.length !== 1) return `${parts.length} parts`;
  const [{ kind, vertices }] = parts;
  if (kind !== 'line') return kind;
  return `line · ${lengthText(distancesAlong(surface, vertices).at(-1) ?? 0)}`;
}

/**
 * The layers, materials and objects that name a place, in the words of the forms.
 * @param {JsonText} json
 * @param {string} name
 */
function usersOf(json, name) {
  /** @type {Map<string | number, Set<string>>} */
  const users = new Map();
  for (const [key, step] of mentionsOf(json, name)) {
    const user = typeof step === 'number' ? nameOf(json.value([key, step]), step) : step;
    users.set(key, (users.get(key) ?? new Set()).add(user));
  }
  return [...users].map(([key, names]) => `${key} (${[...names].join(', ')})`).join(', ');
}

/**
 * @param {Form} form
 * @param {Workbench} workbench
 * @param {string} name
 */
function card(form, { pen, drawing }, name) {
  const { draft } = form;
  const pointer = pointerOf(['places', name]);
  const parts = partsOfPlace(draft.json, name);
  const file = draft.json.value(['places', name, 'file']);

  /** @param {string | undefined} typed */
  const rename = (typed) => {
    const wanted = typed?.trim();
    const others = draft.json.keys(['places']).filter((other) => other !== name);
    if (!wanted || others.some((other) => isSameName(other, wanted))) {
      toast(wanted ? `Another place is called “${wanted}”.` : 'A place needs a name.');
    } else {
      const wasChosen = pen.subject?.name === name;
      draft.edit(withPlaceRenamed(draft.json, name, wanted), { author: form });
      name = wanted;
      if (wasChosen) pen.select(name);
      form.opened[pointerOf(['places', name])] = true;
    }
    // The box may have been left by a press on another button, whose click must still land.
    afterPress(() => {
      const focus = document.activeElement?.getAttribute('data-focus');
      form.rebuild(focus?.replace(pointer, () => pointerOf(['places', name])));
    });
  };
  const discard = () => {
    const users = usersOf(draft.json, name);
    form.restructure({ text: withoutPlace(draft.json, name) }, '/places#add');
    if (users) toast(`“${name}” is gone, and so is its part in ${users}.`);
  };
  /** @param {import('../places/uses.js').Use} use */
  const make = (use) => {
    pen.select(name);
    return pen.make(use);
  };
  const rows = () => {
    const users = usersOf(draft.json, name);
    const uses = parts.length > 0 ? useButtons(parts[0].kind, make) : [];
    uses.forEach((button, i) => (button.dataset.focus = `${pointer}#use${i}`));
    return [
      field('Name', `${pointer}/name`, nameSchema, name, rename),
      el('p', { className: 'note' }, users ? `Used in ${users}.` : 'Nothing uses it yet.'),
      el('div', { className: 'offers' }, uses.length > 0 && 'Make it', ...uses),
    ];
  };

  const gist = file === undefined ? gistOf(parts, pen.surface) : textOf(file);
  const section = form.section(
    pointer,
    false,
    [el('strong', {}, name), el('small', {}, gist)],
    rows,
  );
  const reshape = iconButton('reshape', `Reshape ${name}`, {
    hidden: !drawing || parts.length === 0,
    onclick: () => drawing?.reshape(name),
  });
  const remove = iconButton('remove', `Remove the place ${name}`, { onclick: discard });
  return el(
    'div',
    { className: 'card' },
    section,
    el('div', { className: 'tools' }, reshape, remove),
  );
}

/**
 * @param {Form} form
 * @param {Workbench} workbench
 * @returns {HTMLElement[]}
 */
export function placeRows(form, workbench) {
  const { drawing, files } = workbench;
  const { draft } = form;
  const names = draft.json.keys(['places']).slice(0, 2 * mostPlaces);
  const starters = tools.map(([kind]) => {
    const onclick = () => drawing?.start(kind);
    const focus = kind === 'point' ? '/places#add' : `/places#${kind}`;
    return el(
      'button',
      { onclick, disabled: !drawing, 'data-focus': focus },
      icon(kind),
      labelOf(kind),
    );
  });
  const used = names.map((name) => draft.json.value(['places', name, 'file']));
  const fromFiles = files
    .filter((file) => isGeoJson(file) && !used.includes(file))
    .map((file) => {
      const stem = file.replace(/^.*\/|\.\w+$/g, '');
      const onclick = () => form.restructure(withPlace(draft.text, stem, { file }), '/places#add');
      return el('button', { onclick }, file);
    });
  return [
    el('p', { className: 'note' }, introduction),
    el('div', { className: 'offers starters' }, ...starters),
    ...names.map((name) => card(form, workbench, name)),
    el('div', { className: 'offers' }, fromFiles.length > 0 && 'From a file', ...fromFiles),
  ];
}
