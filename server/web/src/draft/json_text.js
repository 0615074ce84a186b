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

/** No key of a world lies deeper than this, and a hostile text may nest without end. */
const deepestPath = 12;

/**
 * @param {Node | undefined} node
 * @returns {[string | number, Node | undefined][]} each key as it is spelt, or each index
 */
function entriesOf(node) {
  if (node?.type === 'array') return [...(node.children ?? []).entries()];
  return (node?.children ?? []).map(({ children = [] }) => [children[0].value, children[1]]);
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
   * The keys of an object as they are spelt.
   * @param {Path} path
   */
  keys(path) {
    const node = this.node(path);
    return node?.type === 'object' ? entriesOf(node).map(([key]) => String(key)) : [];
  }

  /**
   * Where a key is used, at any depth, in the order of the text.
   * @param {string} wanted in lower case
   * @returns {Path[]}
   */
  find(wanted) {
    /** @type {(node: Node | undefined, path: Path) => Path[]} */
    const search = (node, path) =>
      entriesOf(path.length < deepestPath ? node : undefined).flatMap(([step, child]) =>
        String(step).toLowerCase() === wanted ? [[...path, step]] : search(child, [...path, step]),
      );
    return search(this.#root, []);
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
