// One control for each kind of plain value. The server judges what is typed.
import { el } from '../dom.js';
import { kindOf } from './schema.js';
import { sliderScale } from './slider.js';
import { choiceOf, colorOf, flagOf, numberOf, textOf } from './spellings.js';

/** @typedef {import('./schema.js').Schema} Schema */
/** @typedef {(value: any, gesture?: object) => void} Change undefined removes the key */

let fieldCount = 0;

/**
 * A box whose text counts once it is entered or left.
 * @param {unknown} value
 * @param {unknown} placeholder
 * @param {(text: string) => void} enter
 */
function textBox(value, placeholder, enter) {
  const box = el('input', { placeholder, autocomplete: 'off', spellcheck: false });
  box.defaultValue = textOf(value);
  const commit = () => {
    if (box.value === box.defaultValue) return;
    box.defaultValue = box.value;
    enter(box.value);
  };
  box.onchange = commit;
  box.addEventListener('input', (event) => {
    if (event instanceof InputEvent && event.inputType.startsWith('history')) commit();
  });
  return box;
}

/**
 * @param {unknown} value
 * @param {unknown} fallback
 * @param {(value: number | string | undefined) => void} enter
 */
function numberBox(value, fallback, enter) {
  const box = textBox(value, fallback ?? 'none', (text) => enter(numberOf(text)));
  return Object.assign(box, { className: 'number' });
}

/**
 * A box and a slider that follow each other.
 * @param {Schema} schema
 * @param {any} value
 * @param {Change} change
 */
function numberControls(schema, value, change) {
  const slider = el('input', { type: 'range', min: 0, max: 1 });
  let scale = sliderScale(schema, 0);
  /** @param {unknown} given */
  const place = (given) => {
    const number =
      typeof given === 'number' ? given : (schema.default ?? Math.max(schema.minimum, 0));
    scale = sliderScale(schema, number);
    slider.step = String(1 / scale.steps);
    slider.value = String(scale.position(number));
    slider.ariaValueText = String(number);
  };
  place(numberOf(textOf(value)));
  const box = numberBox(value, schema.default, (entered) => {
    place(entered);
    change(entered);
  });

  let drag = {};
  slider.oninput = () => {
    const number = scale.value(slider.valueAsNumber);
    box.value = box.defaultValue = slider.ariaValueText = String(number);
    change(number, drag);
  };
  slider.onpointerdown = slider.onblur = () => (drag = {});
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
  const enter = () => {
    const parts = boxes.map((box) => numberOf(box.value));
    if (parts.every((number) => number === undefined)) return change(undefined);
    const filled = parts.map((number, i) => number ?? part(schema.default, i) ?? 0);
    // A blank box beside a filled one stands for its default, or for 0.
    boxes.forEach((box, i) => (box.placeholder = String(part(schema.default, i) ?? 0)));
    change(filled);
  };
  const boxes = Array.from({ length: schema.maxItems }, (_, i) =>
    numberBox(part(value, i), part(schema.default, i), enter),
  );
  return boxes;
}

/**
 * A name that is not allowed is offered too, so that the menu shows what the draft holds.
 * @param {Schema} schema
 * @param {any} value
 * @param {Change} change
 */
function choiceControl(schema, value, change) {
  const chosen = choiceOf(value ?? schema.default, schema.enum);
  const names = new Set([...schema.enum, chosen]);
  const options = [...names].map((name) => el('option', { value: name }, name));
  const select = el('select', { value: chosen }, ...options);
  select.onchange = () => change(select.value || undefined);
  return select;
}

/**
 * @param {Schema} schema
 * @param {any} value
 * @param {Change} change
 * @returns {HTMLElement[]}
 */
function controls(schema, value, change) {
  switch (kindOf(schema)) {
    case 'number':
      return numberControls(schema, value, change);
    case 'numbers':
      return numbersControls(schema, value, change);
    case 'choice':
      return [choiceControl(schema, value, change)];
    case 'flag': {
      const input = el('input', { type: 'checkbox', checked: flagOf(value ?? schema.default) });
      input.onchange = () => change(input.checked);
      return [input];
    }
    case 'color': {
      const input = el('input', { type: 'color', value: colorOf(value ?? schema.default) });
      let pick = {};
      input.oninput = () => change(input.value, pick);
      input.onchange = () => (pick = {});
      return [input];
    }
    default:
      return [textBox(value, schema.default ?? '', (text) => change(text || undefined))];
  }
}

/**
 * A labelled row with its unit. Its help is for the help line and for screen readers.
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
    input.setAttribute('aria-description', schema.description?.replaceAll('`', '') ?? '');
  });
  inputs[inputs.length - 1].id = id;
  const unit = schema['x-unit']?.replace('degrees', '°');
  return el(
    'div',
    { className: 'field', 'data-pointer': pointer, 'data-help': schema.description },
    el('label', { htmlFor: id }, label, unit && el('small', {}, unit)),
    el('div', { className: 'controls' }, ...inputs),
  );
}

/**
 * Shows reasons under a row or a section, in place of any that it had.
 * @param {Element} row
 * @param {string[]} reasons
 */
export function markRow(row, reasons) {
  for (const old of row.querySelectorAll(':scope > .fault')) old.remove();
  const messages = reasons.map((reason) => el('p', { className: 'fault' }, reason));
  if (row instanceof HTMLDetailsElement) return row.firstElementChild?.after(...messages);
  row.append(...messages);
  for (const input of row.querySelectorAll('input, select')) {
    input.ariaInvalid = reasons.length > 0 ? 'true' : null;
  }
}
