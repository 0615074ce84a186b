// The draft's text in CodeMirror, with its faults in place.
//
// It lives in a shadow root, where CodeMirror styles itself with a constructed style sheet. In the
// page it would add a <style> element, which the Content-Security-Policy forbids. It has no history
// of its own: Undo is the draft's.
import { defaultKeymap } from '@codemirror/commands';
import { bracketMatching, indentOnInput } from '@codemirror/language';
import { lintGutter, nextDiagnostic, setDiagnostics } from '@codemirror/lint';
import { EditorState, Transaction } from '@codemirror/state';
import { EditorView, highlightActiveLine, keymap, lineNumbers } from '@codemirror/view';
import { byId, el } from '../dom.js';
import { pathOf } from '../draft/json_text.js';
import { jsonLook } from './json_look.js';

/** @typedef {import('../api.js').Fault} Fault */

/**
 * The one stretch in which two texts differ.
 * @param {string} old
 * @param {string} text
 */
function difference(old, text) {
  const most = Math.min(old.length, text.length);
  let from = 0;
  while (from < most && old[from] === text[from]) ++from;
  let tail = 0;
  while (tail < most - from && old.at(-1 - tail) === text.at(-1 - tail)) ++tail;
  return { from, to: old.length - tail, insert: text.slice(from, text.length - tail) };
}

/**
 * Left to itself, Chromium keeps the colour of the text that is typed over in an inline style,
 * which the Content-Security-Policy then reports.
 * @param {InputEvent} event
 * @param {EditorView} view
 */
function typeOverSelection({ inputType, data }, view) {
  const { state } = view;
  if (inputType !== 'insertText' || !data || state.selection.main.empty || state.readOnly) {
    return false;
  }
  view.dispatch(state.replaceSelection(data), { userEvent: 'input.type', scrollIntoView: true });
  return true;
}

export class JsonTab {
  #session;
  #view;
  /** A run of typing, or of deleting, in one place is one step of Undo. */
  #run = { kind: '' };

  /**
   * @param {import('../session.js').Session} session
   * @param {boolean} canEdit
   */
  constructor(session, canEdit) {
    this.#session = session;
    const { draft } = session;
    const host = byId('json').appendChild(el('div', { id: 'json-editor' }));
    const root = host.attachShadow({ mode: 'open' });
    this.#view = new EditorView({
      root,
      parent: root,
      doc: draft.text,
      extensions: [
        lineNumbers(),
        lintGutter(),
        highlightActiveLine(),
        bracketMatching(),
        indentOnInput(),
        jsonLook,
        keymap.of([...defaultKeymap, { key: 'F8', run: nextDiagnostic }]),
        EditorView.domEventHandlers({ beforeinput: typeOverSelection }),
        EditorView.lineWrapping,
        EditorState.readOnly.of(!canEdit),
        EditorView.contentAttributes.of({ 'aria-label': 'World file' }),
        EditorView.updateListener.of((update) => this.#onUpdate(update)),
      ],
    });
    draft.on('change', ({ author }) => author === this || this.#follow());
    session.on('faults', () => queueMicrotask(() => this.#markFaults()));
  }

  /** @param {Fault} fault */
  reveal(fault) {
    const { from: anchor } = this.#rangeOf(fault);
    this.#view.dispatch({ selection: { anchor }, scrollIntoView: true });
    this.#view.focus();
  }

  /** @param {import('@codemirror/view').ViewUpdate} update */
  #onUpdate({ docChanged, selectionSet, focusChanged, transactions, state }) {
    if (!docChanged) {
      if (selectionSet || focusChanged) this.#run = { kind: '' };
      return;
    }
    const kind = transactions[0].annotation(Transaction.userEvent) ?? '';
    const isRun = /^(input\.type|delete\.(backward|forward))/.test(kind);
    if (!isRun || kind !== this.#run.kind) this.#run = { kind };
    const how = { gesture: this.#run, author: this, isTyping: true };
    this.#session.draft.edit(state.doc.toString(), how);
  }

  /** Takes on a change that was made elsewhere, and leaves the cursor where it happened. */
  #follow() {
    const changes = difference(this.#view.state.doc.toString(), this.#session.draft.text);
    const selection = { anchor: changes.from + changes.insert.length };
    this.#view.dispatch({ changes, selection, scrollIntoView: this.#view.hasFocus });
  }

  /**
   * A fault's value, or its line if that is an object, a list or absent.
   * @param {Fault} fault
   */
  #rangeOf({ pointer, line = 1 }) {
    const { doc } = this.#view.state;
    const node = pointer.startsWith('/') && this.#session.draft.json.node(pathOf(pointer));
    if (node && !node.children) return { from: node.offset, to: node.offset + node.length };
    const { from, to, text } = node
      ? doc.lineAt(node.offset)
      : doc.line(Math.min(Math.max(line, 1), doc.lines));
    return { from: from + text.length - text.trimStart().length, to };
  }

  #markFaults() {
    const diagnostics = this.#session.faults
      .filter(({ pointer, line }) => line || pointer.startsWith('/'))
      .map((fault) => ({
        ...this.#rangeOf(fault),
        severity: /** @type {const} */ ('error'),
        message: fault.detail,
      }));
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
  }
}
