// What the page says over the map: a passing remark, and the notice of an outage.
import { Refusal } from './api.js';
import { byId } from './dom.js';
import { outage } from './outage.js';

let toastTimer = 0;

/** @param {string} message shown for a few seconds */
export function toast(message) {
  byId('toast').textContent = message;
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => byId('toast').replaceChildren(), 2500 + 50 * message.length);
}

/**
 * A handler for a failed request. It reports a refusal, and ignores a request that was dropped.
 * @param {string} lead says what failed, as a sentence with no full stop
 */
export function explain(lead) {
  return (/** @type {Error} */ error) => {
    if (error instanceof Refusal) toast(`${lead}: ${error.message}`);
    else if (error.name !== 'AbortError') reportError(error);
  };
}

export function mountOutageNotice() {
  const notice = 'The server is not answering. Your edits are kept, and the page keeps trying.';
  outage.on('change', () => (byId('outage').textContent = outage.isOn ? notice : ''));
}
