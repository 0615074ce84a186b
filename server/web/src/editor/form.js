// Forms for objects, made from the schema. They read the draft, and each change edits its text.
import { el } from '../dom.js';
import { setValue } from '../draft/json_edits.js';
import { pointerOf } from '../draft/json_text.js';
import { iconButton } from '../icons.js';
import { field } from './fields.js';
import { listRows } from './lists.js';
import { kindOf, labelOf, shapeOf, switchOf, typesAt } from './schema.js';
import { retyped, switched } from './shelf.js';
import { choiceOf } from './spellings.js';

/** @typedef {import('./schema.js').Schema} Schema */
/** @typedef {import('../draft/json_text.js').Path} Path */

/**
 * What the forms need to know that the schema does not say.
 * @typedef {object} Advice
 * @property {(shape: Schema, path: Path) => Record<string, any>} suggest values for a new object
 * @property {(text: string, path: Path) => string} complete adds what a new item needs
 * @property {string[]} rasters the paths of those that the server has
 */

/** An object with no more keys than this shows them all, but for the minor ones. */
const fewKeys = 7;
/** Of a longer one, this many of the first keys are shown even when they are not set. */
const leadingKeys = 4;
/** Keys that wait under "More" until they are set, and keys that never do. */
const minorKeys = ['name', 'seed', 'direction', 'level'];
const majorKeys = ['min', 'max', 'falloff'];

export class Form {
  /** @type {Record<string, boolean>} sections that were opened or closed, by pointer */
  opened = {};
  /** @type {(() => void)[]} keep headings true while a field is edited in place */
  watchers = [];

  /**
   * @param {import('../draft/draft.js').Draft} draft
   * @param {(focus?: string) => void} rebuild
   * @param {Advice} advice
   */
  constructor(draft, rebuild, advice) {
    this.draft = draft;
    this.rebuild = rebuild;
    this.advice = advice;
  }

  /** @param {Path} path */
  get(path) {
    return this.draft.json.value(path);
  }

  /** @param {Schema} shape a type that reads a file is of no use until the server has one */
  canUse({ required }) {
    return !required?.includes('file') || this.advice.rasters.length > 0;
  }

  /** @param {() => void} watcher is run now, and after each edit until the next rebuild */
  watch(watcher) {
    this.watchers.push(watcher);
    watcher();
  }

  /**
   * Makes a change that alters which rows there are.
   * @param {{text: string, shelf?: import('../draft/draft.js').Shelf}} change
   * @param {string} [focus]
   */
  restructure({ text, shelf }, focus) {
    this.draft.edit(text, { shelf, author: this });
    this.rebuild(focus);
  }

  /**
   * The rows of an object. Where there are many, most of those that are not set wait under "More".
   * @param {Schema} shape
   * @param {Path} path
   * @param {string[]} [skipped]
   * @returns {HTMLElement[]}
   */
  members(shape, path, skipped = []) {
    const { properties, required = [] } = shape;
    const keys = Object.keys(properties).filter(
      (key) => !skipped.includes(key) && !('const' in properties[key]),
    );
    const switchKey = switchOf(shape);
    /** @param {string} key */
    const row = (key) =>
      this.node(labelOf(key), properties[key], [...path, key], key === switchKey);
    if (switchKey) {
      const { enum: names, default: off } = properties[switchKey];
      if (choiceOf(this.get([...path, switchKey]) ?? off, names) === off) return [row(switchKey)];
    }
    const usual = keys.filter((key) => !minorKeys.includes(key));
    const featured =
      usual.length <= fewKeys ? usual : [...usual.slice(0, leadingKeys), ...majorKeys];
    /** @param {string} key */
    const isShown = (key) =>
      path.length === 0 ||
      required.includes(key) ||
      this.draft.json.node([...path, key]) ||
      featured.includes(key);
    const rest = keys.filter((key) => !isShown(key));
    const rows = keys.filter(isShown).map(row);
    if (rest.length === 0) return rows;
    return [...rows, this.section(`${pointerOf(path)}#more`, false, ['More'], () => rest.map(row))];
  }

  /**
   * @param {string} label
   * @param {Schema} schema
   * @param {Path} path
   * @param {boolean} [isSwitch] whether its value decides which other rows there are
   * @returns {HTMLElement}
   */
  node(label, schema, path, isSwitch = false) {
    const kind = kindOf(schema);
    const value = this.get(path);
    if (kind === 'object' || kind === 'variant' || kind === 'list') {
      const isOpen = value !== undefined && path.length > 1;
      const section = this.section(pointerOf(path), isOpen, [label], () =>
        kind === 'list' ? listRows(this, schema, path) : this.body(schema, path),
      );
      section.dataset.help = schema.description ?? '';
      if (kind !== 'object' || switchOf(schema)) return section;
      return el(
        'div',
        { className: 'optional', 'data-help': schema.description },
        section,
        this.#presence(label, path),
      );
    }
    const names = this.#namesFor(path);
    const described = names ? { ...schema, enum: names } : schema;
    return field(label, pointerOf(path), described, value, (changed, gesture) => {
      // An item that is emptied keeps its place in its list, and the server says what it lacks.
      const isItem = typeof path.at(-1) === 'number';
      const text = setValue(this.draft.text, path, isItem ? (changed ?? '') : changed);
      if (isSwitch) return this.restructure({ text });
      this.draft.edit(text, { gesture, author: this });
      for (const watcher of this.watchers) watcher();
    });
  }

  /**
   * @param {Schema} schema of an object or a variant
   * @param {Path} path
   */
  body(schema, path) {
    const value = this.get(path);
    const shape = shapeOf(schema, value);
    const rows = this.members(shape, path, ['mute']);
    if (!schema.oneOf) return rows;
    const options = typesAt(schema, path).filter((option) => this.canUse(option));
    const choice = { enum: options.map(({ title }) => title), description: shape.description };
    const retype = (/** @type {string} */ type) => {
      const next = shapeOf(schema, { type });
      const { text, shelf } = retyped(
        this.draft,
        path,
        shape,
        next,
        this.advice.suggest(next, path),
      );
      this.restructure({ text: this.advice.complete(text, path), shelf });
    };
    const type = value?.type ?? (shape.required?.includes('type') ? '' : shape.title);
    return [field('Type', pointerOf([...path, 'type']), choice, type, retype), ...rows];
  }

  /**
   * A disclosure whose rows are made when it first opens.
   * @param {string} pointer
   * @param {boolean} opensAtFirst
   * @param {import('../dom.js').Child[]} heading
   * @param {() => HTMLElement[]} rows
   */
  section(pointer, opensAtFirst, heading, rows) {
    const body = el('div', { className: 'rows' });
    const summary = el('summary', { 'data-focus': pointer }, ...heading);
    const open = this.opened[pointer] ?? opensAtFirst;
    const details = el('details', { open, 'data-pointer': pointer }, summary, body);
    const fill = () => {
      if (!body.hasChildNodes()) body.append(...rows());
    };
    summary.onclick = () => {
      this.opened[pointer] = !details.open;
      fill();
    };
    if (open) fill();
    return details;
  }

  /**
   * The places or the files from which a key's value is chosen, if it names one.
   * @param {Path} path
   */
  #namesFor(path) {
    if (path.at(-1) === 'file') return this.advice.rasters;
    const namesPlace = path.at(-1) === 'place' || path.at(-2) === 'rivers';
    return namesPlace ? this.draft.json.keys(['places']) : undefined;
  }

  /**
   * The button that puts an optional object in the world, or takes it out.
   * @param {string} label
   * @param {Path} path
   */
  #presence(label, path) {
    const pointer = pointerOf(path);
    const isOn = () => this.draft.json.node(path) !== undefined;
    const button = iconButton('switch', `Use ${label}`, {
      role: 'switch',
      'data-focus': `${pointer}#switch`,
      onclick: () => {
        this.opened[pointer] = !isOn();
        this.restructure(switched(this.draft, path), `${pointer}#switch`);
      },
    });
    this.watch(() => (button.ariaChecked = String(isOn())));
    return button;
  }
}
