// The panel's tabs, and folding it away.
import { byId } from '../dom.js';
import { Events } from '../events.js';

/** Emits "change" when another tab is chosen. */
export const tabEvents = new Events();

/** @param {boolean} isFolded */
function fold(isFolded) {
  document.body.classList.toggle('folded', isFolded);
  byId('fold').ariaExpanded = String(!isFolded);
}

/** @param {string} id of a tab's page */
function choose(id) {
  for (const tab of byId('tabs').querySelectorAll('button')) {
    const page = tab.getAttribute('aria-controls') ?? '';
    tab.ariaSelected = String(page === id);
    tab.tabIndex = page === id ? 0 : -1;
    byId(page).hidden = page !== id;
  }
  byId('panel').dataset.tab = id;
  tabEvents.emit('change');
}

/** @param {string} id of a tab's page */
export function showTab(id) {
  choose(id);
  fold(false);
}

/** Folds the panel on a phone, where it covers most of the map. */
export function makeRoomForMap() {
  if (matchMedia('(max-width: 720px)').matches) fold(true);
}

export function mountTabs() {
  const tabs = [...byId('tabs').querySelectorAll('button')];
  tabs.forEach((tab, index) => {
    tab.onclick = () => showTab(tab.getAttribute('aria-controls') ?? '');
    tab.onkeydown = ({ key }) => {
      const to = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[key];
      const next = to === undefined ? undefined : tabs.at(to % tabs.length);
      next?.focus();
      next?.click();
    };
  });
  choose('layers');
  byId('fold').onclick = () => fold(!document.body.classList.contains('folded'));
  makeRoomForMap();
}
