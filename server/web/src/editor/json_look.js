// The look of the JSON tab. The page's style sheet does not reach into its shadow root, but the
// page's variables do.
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from '@codemirror/language';
import { json } from '@codemirror/legacy-modes/mode/javascript';
import { EditorView } from '@codemirror/view';
import { tags } from '@lezer/highlight';

const frame = {
  '&': { height: '100%', background: 'var(--well)' },
  '&.cm-focused': { outline: '1px solid var(--accent)', outlineOffset: '-1px' },
  '.cm-scroller': { font: 'var(--code-size)/1.55 var(--mono)', scrollbarWidth: 'thin' },
  '.cm-gutters': { border: '0', background: 'var(--back)', color: 'var(--dim)' },
  '.cm-gutter-lint': { width: '1.1em' },
  '.cm-gutter-lint .cm-gutterElement': { padding: '0.35em 0.1em' },
  '.cm-lint-marker': { width: '0.8em', height: '0.8em' },
  // What is left of a long line hangs under it, clear of the next line's start.
  '.cm-line': { paddingLeft: 'calc(8ch + 6px)', textIndent: '-8ch' },
  '.cm-activeLine': { background: '#ffffff0a' },
  '.cm-lintRange-error': { backgroundColor: '#ff9b8a26' },
  '.cm-tooltip': { maxWidth: '320px', background: 'var(--hover)' },
};

const colors = HighlightStyle.define([
  { tag: tags.comment, color: 'var(--dim)', fontStyle: 'italic' },
  { tag: tags.string, color: 'var(--accent)' },
  { tag: tags.propertyName, color: 'var(--text)' },
  { tag: [tags.number, tags.atom, tags.bool], color: '#8cc6ff' },
]);

export const jsonLook = [
  // Unlike CodeMirror's own JSON grammar, this mode knows comments.
  StreamLanguage.define({ ...json, tokenTable: { property: tags.propertyName } }),
  EditorView.theme(frame, { dark: true }),
  syntaxHighlighting(colors),
];
