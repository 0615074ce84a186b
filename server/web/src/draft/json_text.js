// Reading JSON with comments as the server does, in which a key may have any letter case.
import { parseTree } from 'jsonc-parser';

/** @typedef {import('jsonc-parser').Node} Node */
/** @typedef {(string | number)[]} Path */

/** @param {Path} path */
export function pointerOf(path) {
  const escaped = path.map((step) => String(step).replaceAll('~', '~0').replaceAll('/', '~1'));
  return escaped.map((step) => `/${step}`).join('');
}

/**
 * @param {string} pointer
 * @returns {Path}
 */
export function pathOf(pointer) {
  const steps = pointer.split('/').slice(1);
  return steps.map((step) =>
    /^\d+$/.test(step) ? Number(step) : step.replaceAll('~1', '/').replaceAll('~0', '~'),
  );
}

/**
 * @param {Node | undefined} node
 * @param {string | number} step
 */
function childOf(node, step) {
  if (node?.type === 'array' && typeof step === 'number') return node.children?.[step];
  if (node?.type !== 'object') return undefined;
  const key = String(step).toLowerCase();
  return node.children?.find(({ children }) => children?.[0].value.toLowerCase() === key)
    ?.children?.[1];
}

/**
 * @param {Node | undefined} node
 * @returns {any}
 */
function valueOf(node) {
  if (node?.type === 'array') return node.children?.map(valueOf);
  if (node?.type !== 'object') return node?.value;
  const pairs = (node.children ?? []).map(({ children = [] }) => children);
  return Object.fromEntries(pairs.map(([key, value]) => [key.value.toLowerCase(), valueOf(value)]));
}

/** A text and its syntax tree. Of a broken text, the tree holds what could be made out. */
export class JsonText {
  /** @type {Node | undefined} */
  #root;
  /** @type {number | undefined} the line from which the text is not a JSON object */
  brokenLine;

  /** @param {string} text */
  constructor(text) {
    this.text = text;
    /** @type {import('jsonc-parser').ParseError[]} */
    const errors = [];
    try {
      this.#root = parseTree(text, errors);
    } catch (error) {
      // Thousands of open brackets overflow the parser's stack. Browsers differ in what they throw.
      if (!/stack|recursion/i.test(String(error))) throw error;
    }
    if (errors.length > 0 || this.#root?.type !== 'object') {
      this.brokenLine = text.slice(0, errors[0]?.offset ?? 0).split('\n').length;
    }
  }

  /** @param {Path} path */
  node(path) {
    return path.reduce(childOf, this.#root);
  }

  /**
   * @param {Path} path
   * @returns {any} with its keys in lower case
   */
  value(path) {
    return valueOf(this.node(path));
  }

  /**
   * A value as it is spelt, with the comments inside it.
   * @param {Path} path
   */
  source(path) {
    const node = this.node(path);
    return node && this.text.slice(node.offset, node.offset + node.length);
  }
}
