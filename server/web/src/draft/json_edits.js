// Changes to JSON with comments that leave the rest of the text as it was written.
//
// jsonc-parser finds the places and applies the edits. Its own modify() is not used, because it
// deletes the comments of a removed member's neighbours, and either reflows a line or adds no
// space to it. Each function takes a text with "\n" line ends, and returns the changed one.
import { applyEdits } from 'jsonc-parser';
import { membersOf } from './json_members.js';
import { JsonText } from './json_text.js';
import { oneLine, wrapped } from './world_text.js';

/** @typedef {import('./json_text.js').Node} Node */
/** @typedef {import('./json_text.js').Path} Path */

const lineWidth = 100;

/** @type {(from: number, to: number, content?: string) => import('jsonc-parser').Edit} */
const edit = (from, to, content = '') => ({ offset: from, length: to - from, content });

/** @type {(text: string, at: number) => string} what precedes an offset on its line */
const before = (text, at) => text.slice(text.slice(0, at).lastIndexOf('\n') + 1, at);

/** @type {(text: string, at: number) => string} what follows an offset on its line */
const after = (text, at) => text.slice(at).split('\n', 1)[0];

/** @type {(text: string, at: number) => string} */
const indentAt = (text, at) => /^\s*/.exec(before(text, at))?.[0] ?? '';

/** @param {string} text */
const isBlank = (text) => text.trim() === '';

/**
 * @param {string} text
 * @param {Node} container an empty one
 * @param {string} source
 */
function addFirst(text, { type, offset, length }, source) {
  const inside = text.slice(offset + 1, offset + length - 1).trimEnd();
  const indent = indentAt(text, offset);
  const isInline = inside === '' && (type === 'object' || !source.startsWith('{'));
  const content = isInline ? source : `${inside}\n${indent}  ${source}\n${indent}`;
  return applyEdits(text, [edit(offset + 1, offset + length - 1, content)]);
}

/**
 * Adds a member in the layout of its neighbour: on a line of its own, or on the same line.
 * @param {string} text
 * @param {Node} container
 * @param {string} source
 * @param {number} [index] by default, after the last member
 */
function add(text, container, source, index = Infinity) {
  const members = membersOf(text, container);
  if (members.length === 0) return addFirst(text, container, source);
  if (index < members.length) {
    const { lead } = members[index];
    const gap = isBlank(before(text, lead)) ? `\n${before(text, lead)}` : ' ';
    return applyEdits(text, [edit(lead, lead, `${source},${gap}`)]);
  }
  const { start, end, trail } = members[members.length - 1];
  const isTooLong = before(text, end).length + source.length + 4 > lineWidth;
  if (!isBlank(before(text, start)) && !isTooLong) {
    return applyEdits(text, [edit(end, end, `, ${source}`)]);
  }
  const leader = members.filter((member) => isBlank(before(text, member.start))).at(-1);
  const indent = before(text, (leader ?? members[0]).start).replace(/\S/g, ' ');
  return applyEdits(text, [edit(end, trail, `,${text.slice(end, trail)}\n${indent}${source}`)]);
}

/**
 * Puts JSON text at a path, and makes any objects that are missing on the way there.
 * @param {string} text
 * @param {Path} path
 * @param {string} source
 * @param {number} [index] where a new member goes among the others; by default, last
 * @returns {string}
 */
export function setSource(text, path, source, index) {
  const json = new JsonText(text);
  const node = json.node(path);
  if (node) return applyEdits(text, [edit(node.offset, node.offset + node.length, source)]);
  const parentPath = path.slice(0, -1);
  const parent = json.node(parentPath);
  const step = path[path.length - 1];
  const isItem = typeof step === 'number';
  const member = isItem ? source : `${JSON.stringify(step)}: ${source}`;
  if (parent?.type === (isItem ? 'array' : 'object')) return add(text, parent, member, index);
  return setSource(setSource(text, parentPath, isItem ? '[]' : '{}'), path, source);
}

/**
 * @param {string} text
 * @param {Path} path
 * @param {any} value undefined removes the member
 * @returns {string}
 */
export function setValue(text, path, value) {
  if (value === undefined) return remove(text, path);
  const old = new JsonText(text).value(path);
  if (oneLine(old) === oneLine(value)) return text;
  if (Array.isArray(value) && Array.isArray(old) && old.length === value.length) {
    return value.reduce((changed, item, i) => setValue(changed, [...path, i], item), text);
  }
  return setSource(text, path, oneLine(value));
}

/**
 * @param {string} text
 * @param {Path} path of a member of an object
 * @param {string} name
 */
export function renameKey(text, path, name) {
  const key = new JsonText(text).node(path)?.parent?.children?.[0];
  if (!key) return text;
  return applyEdits(text, [edit(key.offset, key.offset + key.length, JSON.stringify(name))]);
}

/**
 * Adds an item to a list, which need not exist yet.
 * @param {string} text
 * @param {Path} path of the list
 * @param {number} index
 * @param {any} value
 */
export function insertItem(text, path, index, value) {
  const source = wrapped(value, '  '.repeat(path.length + 1));
  return setSource(text, [...path, Infinity], source, index);
}

/**
 * Removes a member. An item of a list takes its own comments with it, while a key leaves them.
 * @param {string} text
 * @param {Path} path
 */
export function remove(text, path) {
  const node = new JsonText(text).node(path);
  const isItem = node?.parent?.type === 'array';
  const child = isItem ? node : node?.parent;
  const container = child?.parent;
  if (!child || !container?.children) return text;
  const members = membersOf(text, container);
  const index = container.children.indexOf(child);
  const { lead, start, end, comma, next, trail } = members[index];
  let [from, to] = isItem ? [lead, trail] : [start, next];

  const closer = container.offset + container.length - 1;
  const previous = members[index - 1];
  const gapStart = previous?.next ?? container.offset + 1;
  const [left, right] = [before(text, from), after(text, to)];
  const beforeComma = text.slice(end, comma ?? end);
  const kept = isItem || isBlank(beforeComma) ? '' : beforeComma;
  const isBare = isBlank(text.slice(gapStart, from)) && isBlank(text.slice(to, closer));
  if (isBare && (!previous || to === closer)) {
    [from, to] = [gapStart, closer];
  } else if (isBlank(left) && isBlank(right) && !kept) {
    [from, to] = [from - left.length, to + right.length + 1];
  } else if (isBlank(left) || (comma !== undefined && !isBlank(right))) {
    to += right.length - right.trimStart().length;
  } else {
    from -= left.length - left.trimEnd().length;
  }
  const edits = [edit(from, to, kept)];
  if (comma === undefined && previous?.comma) edits.push(edit(previous.comma, previous.next));
  return applyEdits(text, edits);
}

/**
 * Exchanges two items of a list, each with its own comments.
 * @param {string} text
 * @param {Path} path of the list
 * @param {number} first
 * @param {number} second
 */
export function swapItems(text, path, first, second) {
  const members = membersOf(text, /** @type {Node} */ (new JsonText(text).node(path)));
  /** @type {(place: (typeof members)[0], item: (typeof members)[0]) => ReturnType<edit>} */
  const put = (place, item) => {
    const remark = text.slice(item.next, item.trail);
    // A line comment would swallow whatever follows its new place.
    const needsBreak = remark.includes('//') && !isBlank(after(text, place.trail));
    const tail = remark + (needsBreak ? `\n${indentAt(text, place.start)}` : '');
    const content = text.slice(item.lead, item.end) + text.slice(place.end, place.next) + tail;
    return edit(place.lead, place.trail, content);
  };
  const [a, b] = [members[first], members[second]];
  return applyEdits(text, [put(a, b), put(b, a)]);
}
