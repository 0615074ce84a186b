import js from '@eslint/js';
import globals from 'globals';

// Functions given to page.evaluate run in the browser, among the page's own globals.
const inPages = { Cesium: false, snippet: false, viewer: false };

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.node, ...globals.browser, ...inPages } },
    rules: { eqeqeq: 'error', 'prefer-const': 'error', 'max-len': ['error', 100] },
  },
];
