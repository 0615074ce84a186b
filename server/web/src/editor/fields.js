// One control for each kind of plain value. The server judges what is typed.
import { el } from '../dom.js';
import { kindOf } from './schema.js';
import { sliderScale } from './slider.js';

/** @typedef {import('./schema.js').Schema} Schema */
/** @typedef {(value: any, gesture?: object) => void} Change undefined removes the key */

let fieldCount = 0;

/**
 * @param {string} text
 * @returns {number | string | undefined}
 */
function typed(text) {
  if (text.trim() === '') return undefined;
  return Number.isFinite(Number(text)) ? Number(text) : text;
}

/**
 * @param {unknown} value
 * @param {unknown} fallback
 */
function numberBox(value, fallback) {
  return el('input', {
    className: 'number',
    value: value ?? '',
    placeholder: fallback ?? 'none',
    autocomplete: 'off',
    spellcheck: false,
  });
}

/**
 * A box and a slider that follow each other.
 * @param {Schema} schema
 * @param {any} value
 * @param {Change} change
 */
function numberControls(schema, value, change) {
  /** @param {unknown} given */
  const numeric = (given) =>
    typeof given === 'number' ? given : (schema.default ?? Math.max(schema.minimum, 0));
  const box = numberBox(value, schema.default);
  const slider = el('input', { type: 'range', min: 0, max: 1 });
  let scale = sliderScale(schema, 0);
  /** @param {number} number */
  const place = (number) => {
    scale = sliderScale(schema, number);
    slider.step = String(1 / scale.steps);
    slider.value = String(scale.position(number));
    slider.ariaValueText = String(number);
  };
  place(numeric(value));

  let drag = {};
  slider.oninput = () => {
    const number = scale.value(slider.valueAsNumber);
    box.value = slider.ariaValueText = String(number);
    change(number, drag);
  };
  slider.onpointerdown = slider.onblur = () => (drag = {});
  box.onchange = () => {
    place(numeric(typed(box.value)));
    change(typed(box.value));
  };
  return [slider, box];
}

/**
 * @param {Schema} schema
 * @param {any} value
 * @param {Change} change
 */
function numbersControls(schema, value, change) {
  /** @type {(given: any, index: number) => any} */
  const part = (given, index) => (Array.isArray(given) ? (given[index] ?? given[0]) : given);
  const boxes = Array.from({ length: schema.maxItems }, (_, i) =>
    numberBox(part(value, i), part(schema.default, i)),
  );
  const onchange = () => {
    const parts = boxes.map((box) => typed(box.value));
    const isBlank = parts.every((number) => number === undefined);
    change(isBlank ? undefined : parts.map((number, i) => number ?? part(schema.default, i) ?? 0));
  };
  for (const box of boxes) box.onchange = onchange;
  return boxes;
}

/**
 * @param {Schema} schema
 * @param {any} value
 * @param {Change} change
 * @returns {HTMLElement[]}
 */
function controls(schema, value, change) {
  const kind = kindOf(schema);
  const shown = value ?? schema.default;
  if (kind === 'number') return numberControls(schema, value, change);
  if (kind === 'numbers') return numbersControls(schema, value, change);
  if (kind === 'choice') {
    /** @type {string[]} */
    const names = shown === undefined ? ['', ...schema.enum] : schema.enum;
    const options = names.map((name) => el('option', { value: name }, name));
    const select = el('select', { value: shown ?? '' }, ...options);
    select.onchange = () => change(select.value || undefined);
    return [select];
  }
  const input = el('input');
  if (kind === 'flag') {
    Object.assign(input, { type: 'checkbox', checked: shown === true });
    input.onchange = () => change(input.checked);
  } else if (kind === 'color') {
    let pick = {};
    Object.assign(input, { type: 'color', value: shown ?? '#808080' });
    input.oninput = () => change(input.value, pick);
    input.onchange = () => (pick = {});
  } else {
    Object.assign(input, { value: value ?? '', placeholder: schema.default ?? '' });
    input.onchange = () => change(input.value || undefined);
  }
  return [input];
}

/**
 * A labelled row, with its unit and its help.
 * @param {string} label
 * @param {string} pointer
 * @param {Schema} schema
 * @param {any} value
 * @param {Change} change
 */
export function field(label, pointer, schema, value, change) {
  const id = `field-${++fieldCount}`;
  const inputs = controls(schema, value, change);
  inputs.forEach((input, i) => {
    const isSlider = input.getAttribute('type') === 'range';
    const suffix = isSlider ? ' slider' : kindOf(schema) === 'numbers' ? ` ${i + 1}` : '';
    input.ariaLabel = label + suffix;
    input.dataset.focus = `${pointer}#${i}`;
    input.setAttribute('aria-describedby', `${id}-help`);
  });
  inputs[inputs.length - 1].id = id;
  const unit = schema['x-unit']?.replace('degrees', '°');
  return el(
    'div',
    { className: 'field', 'data-pointer': pointer },
    el('label', { htmlFor: id, title: schema.description }, label, unit && el('small', {}, unit)),
    el('div', { className: 'controls' }, ...inputs),
    el('p', { className: 'help', id: `${id}-help` }, schema.description),
  );
}
