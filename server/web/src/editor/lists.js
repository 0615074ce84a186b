// The form of a list: a card for each item, with its tools, and the way to add one.
import { el } from '../dom.js';
import { insertItem, remove, setValue, swapItems } from '../draft/json_edits.js';
import { pointerOf } from '../draft/json_text.js';
import { iconButton } from '../icons.js';
import { kindOf, labelOf, minimalValue, shapeOf, typesAt } from './schema.js';
import { renumbered } from './shelf.js';
import { colorOf, flagOf, textOf } from './spellings.js';
import { nextInSeries, withBandsInStep } from './suggestions.js';

/** @typedef {import('./form.js').Form} Form */
/** @typedef {import('./schema.js').Schema} Schema */
/** @typedef {import('../draft/json_text.js').Path} Path */

const noFileHelp =
  'It reads a file, and this server has none. Serve a world that uses one, with `--worlds FOLDER`.';

/**
 * What an item is called in its heading, in its buttons and in a fault.
 * @param {any} item
 * @param {number} index
 */
export function nameOf(item, index) {
  const name = item?.name ?? item?.kind ?? item?.block;
  return textOf(name) || labelOf(textOf(item?.type ?? index + 1));
}

/**
 * What a closed card says about itself, beside its name.
 * @param {any} item
 */
function gistOf(item) {
  const parts = [
    item?.name && item.type,
    item?.fractal?.type,
    item?.blend,
    Array.isArray(item?.layers) && `${item.layers.length} layers`,
    item?.mask?.length > 0 && 'masked',
  ];
  return parts.filter(Boolean).map(textOf).join(' · ');
}

class List {
  /**
   * @param {Form} form
   * @param {Schema} schema
   * @param {Path} path
   */
  constructor(form, schema, path) {
    this.form = form;
    this.schema = schema;
    this.path = path;
    /** Numbers in a list, such as a curve's points, are kept in rising order. */
    this.isSeries = ['number', 'numbers'].includes(kindOf(schema.items));
  }

  /** @returns {any[]} */
  get items() {
    const items = this.form.get(this.path);
    return Array.isArray(items) ? items : [];
  }

  /** @param {number} index */
  card(index) {
    const { form } = this;
    const path = [...this.path, index];
    const shape = shapeOf(this.schema.items, form.get(path));
    const tools = this.#tools(shape, index);
    if (!shape.properties) {
      const row = form.node(String(index + 1), shape, path);
      return el('div', { className: 'plain-item' }, row, tools);
    }
    const swatch = el('i', { className: 'swatch', hidden: !shape.properties.color });
    const [name, gist] = [el('strong'), el('small')];
    form.watch(() => {
      const item = form.get(path);
      swatch.style.background = colorOf(item?.color);
      name.textContent = nameOf(item, index);
      gist.textContent = gistOf(item);
    });
    const rows = () => form.body(this.schema.items, path);
    const section = form.section(pointerOf(path), false, [swatch, name, gist], rows);
    section.dataset.help = shape.description ?? '';
    const isMuted = flagOf(form.get([...path, 'mute']));
    return el('div', { className: isMuted ? 'card muted' : 'card' }, section, tools);
  }

  adder() {
    const noun = labelOf(String(this.path.at(-1))).toLowerCase();
    const label = `Add ${noun.replace(/s$/, '').replace('strata', 'stratum')}`;
    const focus = { className: 'add', 'data-focus': `${pointerOf(this.path)}#add` };
    const { items } = this.schema;
    if (!items.oneOf) return el('button', { ...focus, onclick: () => this.#add(items) }, label);
    const buttons = typesAt(items, this.path).map((shape) => {
      const disabled = !this.form.canUse(shape);
      const help = disabled ? noFileHelp : shape.description;
      const onclick = () => this.#add(shape);
      return el('button', { 'data-help': help, disabled, onclick }, shape.title);
    });
    const choices = el('div', { className: 'chips' }, ...buttons);
    return el('details', { className: 'adder' }, el('summary', focus, label), choices);
  }

  /**
   * @param {Schema} shape
   * @param {number} index
   */
  #tools(shape, index) {
    const { form } = this;
    const path = [...this.path, index];
    const count = this.items.length;
    /** @type {(icon: string, label: string, onclick: () => void, more: object) => Node} */
    const tool = (icon, label, onclick, more) => {
      const focus = `${pointerOf(path)}#${label.replace(/\W/g, '')}`;
      const button = iconButton(icon, label, { onclick, 'data-focus': focus, ...more });
      form.watch(() => {
        button.ariaLabel = button.title = label.replace('*', () => nameOf(form.get(path), index));
      });
      return button;
    };
    /** @type {(to: number, way: string) => Node} */
    const mover = (to, way) =>
      tool(way, `Move * ${way}`, () => this.#swap(index, to, way), {
        disabled: to < 0 || to === count,
      });
    const isMuted = flagOf(form.get([...path, 'mute']));
    const mute = () => {
      const text = setValue(form.draft.text, [...path, 'mute'], !isMuted || undefined);
      form.restructure({ text }, `${pointerOf(path)}#Mute`);
    };
    const isNeeded = count > 1 && count <= this.schema.minItems;
    return el(
      'div',
      { className: 'tools' },
      ...(this.isSeries ? [] : [mover(index - 1, 'up'), mover(index + 1, 'down')]),
      shape.properties?.mute &&
        tool(isMuted ? 'muted' : 'eye', 'Mute *', mute, { 'aria-pressed': isMuted }),
      tool('remove', 'Remove *', () => this.#remove(index), { disabled: isNeeded }),
    );
  }

  /** @param {Schema} shape */
  #add(shape) {
    const { form, path, items } = this;
    if (items.length === 0 && this.schema.minItems > 1) {
      const text = setValue(form.draft.text, path, minimalValue(this.schema));
      return form.restructure({ text });
    }
    const suggested = shape.properties && form.advice.suggest(shape, [...path, items.length]);
    const least = minimalValue(shape);
    const { index, item } = this.isSeries
      ? nextInSeries(items, shape)
      : { index: items.length, item: suggested ? { ...least, ...suggested } : least };
    const pointer = pointerOf([...path, index]);
    const added = withBandsInStep(insertItem(form.draft.text, path, index, item), path, true);
    const text = form.advice.complete(added, [...path, index]);
    this.#commit(text, (i) => (i < index ? i : i + 1), suggested && pointer, pointer);
  }

  /** @param {number} index */
  #remove(index) {
    const { form, path } = this;
    // A list that may not be empty returns to its default.
    const isLast = this.items.length === 1 && this.schema.minItems > 0;
    const text = remove(form.draft.text, isLast ? path : [...path, index]);
    const newIndex = (/** @type {number} */ i) => (i === index ? undefined : i - Number(i > index));
    this.#commit(withBandsInStep(text, path, false), newIndex, `${pointerOf(path)}#add`);
  }

  /**
   * @param {number} from
   * @param {number} to
   * @param {string} way
   */
  #swap(from, to, way) {
    const text = swapItems(this.form.draft.text, this.path, from, to);
    const newIndex = (/** @type {number} */ i) => (i === from ? to : i === to ? from : i);
    this.#commit(text, newIndex, `${pointerOf([...this.path, to])}#Move${way}`);
  }

  /**
   * @param {string} text
   * @param {(index: number) => number | undefined} newIndex where each item has gone
   * @param {string} [focus]
   * @param {string} [opening] the pointer of a section to open
   */
  #commit(text, newIndex, focus, opening) {
    const { form, path } = this;
    form.opened = renumbered(form.opened, path, newIndex);
    if (opening) form.opened[opening] = true;
    form.restructure({ text, shelf: renumbered(form.draft.shelf, path, newIndex) }, focus);
  }
}

/**
 * @param {Form} form
 * @param {Schema} schema
 * @param {Path} path
 * @returns {HTMLElement[]}
 */
export function listRows(form, schema, path) {
  const list = new List(form, schema, path);
  // The server refuses a longer list, and thousands of cards would stall the page.
  const cards = list.items.slice(0, 2 * schema.maxItems).map((_, index) => list.card(index));
  return cards.length < schema.maxItems ? [...cards, list.adder()] : cards;
}
