// Forms for objects and lists, made from the schema and bound to the session's draft.
import { el } from '../dom.js';
import { iconButton } from '../icons.js';
import { field } from './fields.js';
import { kindOf, labelOf, minimalValue, shapeOf } from './schema.js';

/** @typedef {import('./schema.js').Schema} Schema */
/** @typedef {(string | number)[]} Path */

/** @param {Path} path */
const pointerOf = (path) => path.map((step) => `/${step}`).join('');

/** Choices that switch off the other keys of their object. */
const switchedOff = ['single', 'none'];

/**
 * What a closed card says about itself, beside its name.
 * @param {Record<string, any>} item
 */
function gistOf(item) {
  const parts = [
    item.name && item.type,
    item.fractal?.type,
    item.blend,
    item.layers && `${item.layers.length} layers`,
    item.mask?.length > 0 && 'masked',
  ];
  return parts.filter(Boolean).join(' · ');
}

export class Form {
  /** @type {Map<string, boolean>} sections that were opened or closed, by pointer */
  opened = new Map();

  /**
   * @param {import('../session.js').Session} session
   * @param {(focus?: string) => void} rebuild
   * @param {(shape: Schema, list: string) => object} suggest values for a new item of that list
   */
  constructor(session, rebuild, suggest) {
    this.session = session;
    this.rebuild = rebuild;
    this.suggest = suggest;
  }

  /**
   * The rows of an object. Keys that are not set wait under "More", where there are many.
   * @param {Schema} shape
   * @param {Path} path
   * @param {string[]} [skipped]
   * @returns {HTMLElement[]}
   */
  members(shape, path, skipped = []) {
    const value = this.#get(path) ?? {};
    const keys = Object.keys(shape.properties).filter(
      (key) => !skipped.includes(key) && !('const' in shape.properties[key]),
    );
    const first = shape.properties[keys[0]];
    if (first?.enum && switchedOff.includes(value[keys[0]] ?? first.default)) keys.length = 1;
    const isShown = (/** @type {string} */ key) =>
      key !== 'name' || shape.required?.includes(key) ? keys.length <= 7 || key in value : false;
    const row = (/** @type {string} */ key) =>
      this.node(labelOf(key), shape.properties[key], [...path, key]);
    const rest = keys.filter((key) => !isShown(key));
    if (rest.length === 0 || path.length === 0) return keys.map(row);
    const more = this.#section(`${pointerOf(path)}#more`, false, ['More'], () => rest.map(row));
    return [...keys.filter(isShown).map(row), more];
  }

  /**
   * @param {string} label
   * @param {Schema} schema
   * @param {Path} path
   * @returns {HTMLElement}
   */
  node(label, schema, path) {
    const kind = kindOf(schema);
    const value = this.#get(path);
    if (kind === 'object' || kind === 'variant' || kind === 'list') {
      const isOpen = value !== undefined && path.length > 1;
      return this.#section(pointerOf(path), isOpen, [label], () => [
        ...(kind === 'list' ? this.list(schema, path) : this.#body(schema, path)),
      ]);
    }
    return field(label, pointerOf(path), schema, value, (changed, gesture) => {
      if (switchedOff.includes(changed) && path.length > 2) this.#set(path.slice(0, -1), undefined);
      else this.#set(path, changed);
      this.session.submitDraft(gesture);
      if (kind === 'choice') this.rebuild();
    });
  }

  /**
   * A card for each item, and the way to add one.
   * @param {Schema} schema
   * @param {Path} path
   * @returns {HTMLElement[]}
   */
  list(schema, path) {
    /** @type {any[]} */
    const items = this.#get(path) ?? [];
    const cards = items.map((_, index) => this.#card(schema.items, path, index));
    return items.length < schema.maxItems ? [...cards, this.#adder(schema.items, path)] : cards;
  }

  /**
   * @param {Schema} schema of an object or a variant
   * @param {Path} path
   */
  #body(schema, path) {
    const value = this.#get(path);
    const shape = shapeOf(schema, value);
    const rows = this.members(shape, path, ['mute']);
    if (!schema.oneOf) return rows;
    /** @type {Schema[]} */
    const options = schema.oneOf;
    const choice = { enum: options.map(({ title }) => title), description: shape.description };
    const retype = (/** @type {string} */ type) => {
      const next = shapeOf(schema, { type });
      const kept = Object.entries(this.#get(path) ?? {}).filter(([key]) => key in next.properties);
      this.#edit(path, { ...minimalValue(next), ...Object.fromEntries(kept), type });
    };
    return [field('Type', pointerOf([...path, 'type']), choice, shape.title, retype), ...rows];
  }

  /**
   * @param {Schema} schema
   * @param {Path} listPath
   * @param {number} index
   */
  #card(schema, listPath, index) {
    const path = [...listPath, index];
    const item = this.#get(path);
    const shape = shapeOf(schema, item);
    const name = String(item?.name ?? labelOf(shape.title ?? `${index + 1}`));
    const tools = this.#tools(shape, listPath, index, name);
    if (!shape.properties) {
      return el('div', { className: 'plain-item' }, this.node(name, schema, path), tools);
    }
    const swatch = el('i', { className: 'swatch', hidden: typeof item.color !== 'string' });
    swatch.style.background = item.color;
    const heading = [swatch, el('strong', {}, name), el('small', {}, gistOf(item))];
    const section = this.#section(pointerOf(path), false, heading, () => this.#body(schema, path));
    section.addEventListener('input', () => (swatch.style.background = item.color));
    return el('div', { className: item.mute ? 'card muted' : 'card' }, section, tools);
  }

  /**
   * @param {Schema} shape
   * @param {Path} listPath
   * @param {number} index
   * @param {string} name
   */
  #tools(shape, listPath, index, name) {
    /** @type {any[]} */
    const items = this.#get(listPath);
    const at = (/** @type {number} */ i) => pointerOf([...listPath, i]);
    /** @type {(icon: string, label: string, disabled: boolean, act: () => void) => Node} */
    const tool = (icon, label, disabled, onclick) =>
      iconButton(icon, label, {
        disabled,
        onclick,
        'data-focus': `${at(index)}#${label[0]}${icon}`,
      });
    const move = (/** @type {number} */ to, /** @type {string} */ icon) => {
      const [mine, theirs] = [index, to].map((i) => this.opened.get(at(i)) ?? false);
      this.opened.set(at(to), mine).set(at(index), theirs);
      [items[index], items[to]] = [items[to], items[index]];
      this.#edit(listPath, items, `${at(to)}#M${icon}`);
    };
    const remove = () => {
      for (let i = index; i < items.length; ++i) {
        this.opened.set(at(i), this.opened.get(at(i + 1)) ?? false);
      }
      this.#edit(
        listPath,
        items.filter((_, i) => i !== index),
        `${pointerOf(listPath)}#add`,
      );
    };
    const isMuted = items[index]?.mute === true;
    return el(
      'div',
      { className: 'tools' },
      tool('up', `Move ${name} up`, index === 0, () => move(index - 1, 'up')),
      tool('down', `Move ${name} down`, index === items.length - 1, () => move(index + 1, 'down')),
      shape.properties?.mute &&
        iconButton(isMuted ? 'muted' : 'eye', `Mute ${name}`, {
          'aria-pressed': isMuted,
          'data-focus': `${at(index)}#mute`,
          onclick: () => this.#edit([...listPath, index, 'mute'], !isMuted || undefined),
        }),
      tool('remove', `Remove ${name}`, false, remove),
    );
  }

  /**
   * @param {Schema} schema of an item
   * @param {Path} path
   */
  #adder(schema, path) {
    const list = String(path.at(-1));
    const label = `Add ${labelOf(list).toLowerCase().replace(/s$/, '')}`;
    const add = (/** @type {Schema} */ shape) => {
      const items = this.#get(path) ?? [];
      const item = minimalValue(shape, items.length);
      if (shape.properties) Object.assign(item, this.suggest(shape, list));
      const pointer = pointerOf([...path, items.length]);
      this.opened.set(pointer, true);
      this.#edit(path, [...items, item], pointer);
    };
    const focus = { className: 'add', 'data-focus': `${pointerOf(path)}#add` };
    if (!schema.oneOf) return el('button', { ...focus, onclick: () => add(schema) }, label);
    /** @type {Schema[]} */
    const options = schema.oneOf;
    const buttons = options.map((shape) =>
      el('button', { title: shape.description, onclick: () => add(shape) }, shape.title),
    );
    const choices = el('div', { className: 'chips' }, ...buttons);
    return el('details', { className: 'adder' }, el('summary', focus, label), choices);
  }

  /**
   * A disclosure whose rows are made when it first opens.
   * @param {string} pointer
   * @param {boolean} opensAtFirst
   * @param {import('../dom.js').Child[]} heading
   * @param {() => HTMLElement[]} rows
   */
  #section(pointer, opensAtFirst, heading, rows) {
    const body = el('div', { className: 'rows' });
    const summary = el('summary', { 'data-focus': pointer }, ...heading);
    const open = this.opened.get(pointer) ?? opensAtFirst;
    const details = el('details', { open, 'data-pointer': pointer }, summary, body);
    const fill = () => {
      if (!body.hasChildNodes()) body.append(...rows());
    };
    summary.onclick = () => {
      this.opened.set(pointer, !details.open);
      fill();
    };
    if (open) fill();
    return details;
  }

  /**
   * A change that alters which rows there are.
   * @param {Path} path
   * @param {any} value
   * @param {string} [focus]
   */
  #edit(path, value, focus) {
    this.#set(path, value);
    this.session.submitDraft();
    this.rebuild(focus);
  }

  /**
   * @param {Path} path
   * @returns {any}
   */
  #get(path) {
    return path.reduce((value, step) => value?.[step], this.session.draft);
  }

  /**
   * @param {Path} path
   * @param {any} value
   */
  #set(path, value) {
    const parent = path.slice(0, -1).reduce((at, step) => (at[step] ??= {}), this.session.draft);
    const key = path[path.length - 1];
    if (value === undefined) delete parent[key];
    else parent[key] = value;
  }
}
