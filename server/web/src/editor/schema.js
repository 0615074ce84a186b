// Reading /world.schema.json, from which every form is made.
import { textOf } from './spellings.js';

/** @typedef {Record<string, any>} Schema */

/**
 * Replaces each reference by what it names.
 * @param {Schema} document
 * @returns {Schema}
 */
export function resolved(document) {
  /** @param {Schema} schema */
  const link = (schema) => {
    for (const [key, child] of Object.entries(schema)) {
      if (typeof child !== 'object' || child === null) continue;
      if (child.$ref) schema[key] = document.definitions[child.$ref.split('/').pop()];
      else link(child);
    }
  };
  link(document);
  return document;
}

/**
 * @param {Schema} schema
 * @returns {'variant' | 'choice' | 'color' | 'object' | 'numbers' | 'list' | 'number' | 'flag'
 *   | 'text'}
 */
export function kindOf(schema) {
  const [type] = [schema.type].flat();
  if (schema.oneOf) return 'variant';
  if (schema.enum) return 'choice';
  if (schema.format === 'color') return 'color';
  if (type === 'object') return 'object';
  if (type === 'array') {
    const isFixed = schema.minItems === schema.maxItems || Array.isArray(schema.type);
    return isFixed && kindOf(schema.items) === 'number' ? 'numbers' : 'list';
  }
  if (type === 'number' || type === 'integer') return 'number';
  return type === 'boolean' ? 'flag' : 'text';
}

/**
 * The object schema that describes a value: for a variant, the one its type names.
 * @param {Schema} schema
 * @param {any} value
 * @returns {Schema}
 */
export function shapeOf(schema, value) {
  /** @type {Schema[] | undefined} */
  const options = schema.oneOf;
  if (!options) return schema;
  const type = textOf(value?.type).trim().toLowerCase();
  return (
    options.find((option) => option.title === type) ??
    options.find((option) => !option.required?.includes('type')) ??
    options[0]
  );
}

/**
 * The types of a variant that can be used at a path. Only objects can be masked by material.
 * @param {Schema} schema
 * @param {import('../draft/json_text.js').Path} path
 * @returns {Schema[]}
 */
export function typesAt({ oneOf }, path) {
  return oneOf.filter(
    (/** @type {Schema} */ { title }) => title !== 'material' || path[0] === 'objects',
  );
}

/**
 * The least value that the schema accepts.
 * @param {Schema} schema
 * @param {number} [index] in a list, so that the items rise
 * @returns {any}
 */
export function minimalValue(schema, index = 0) {
  if ('const' in schema) return schema.const;
  if ('default' in schema) return structuredClone(schema.default);
  switch (kindOf(schema)) {
    case 'variant':
      return minimalValue(schema.oneOf[0]);
    case 'object': {
      /** @type {string[]} */
      const keys = [...(schema.properties.type?.const ? ['type'] : []), ...(schema.required ?? [])];
      return Object.fromEntries(keys.map((key) => [key, minimalValue(schema.properties[key])]));
    }
    case 'numbers':
    case 'list':
      return Array.from({ length: schema.minItems }, (_, i) =>
        minimalValue(schema.items, index + i),
      );
    case 'number':
      return Math.min(Math.max(100 * index, schema.minimum), schema.maximum);
    case 'choice':
      return schema.enum[0];
    case 'color':
      return '#b0a58f';
    case 'flag':
      return false;
    default:
      return 'new';
  }
}

/** @param {string} key */
export function labelOf(key) {
  return key.charAt(0).toUpperCase() + key.slice(1).replaceAll('_', ' ');
}

/**
 * The key that can switch off the rest of its object, as a fractal's type and a warp's mode do.
 * @param {Schema} shape
 */
export function switchOf({ properties }) {
  const [[key, first]] = Object.entries(properties);
  return first.enum && ['single', 'none'].includes(first.default) ? key : undefined;
}
