// The panel's tabs, and folding it away.
import { byId } from '../dom.js';

/** @param {boolean} isFolded */
function fold(isFolded) {
  document.body.classList.toggle('folded', isFolded);
  byId('fold').ariaExpanded = String(!isFolded);
}

export function mountTabs() {
  const tabs = [...byId('tabs').querySelectorAll('button')];
  /** @param {HTMLElement} chosen */
  const choose = (chosen) => {
    for (const tab of tabs) {
      tab.ariaSelected = String(tab === chosen);
      tab.tabIndex = tab === chosen ? 0 : -1;
      byId(tab.getAttribute('aria-controls') ?? '').hidden = tab !== chosen;
    }
  };
  tabs.forEach((tab, index) => {
    tab.onclick = () => {
      choose(tab);
      fold(false);
    };
    tab.onkeydown = ({ key }) => {
      const to = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[key];
      const next = to === undefined ? undefined : tabs.at(to % tabs.length);
      next?.focus();
      next?.click();
    };
  });
  choose(tabs[0]);
  byId('fold').onclick = () => fold(!document.body.classList.contains('folded'));
  fold(matchMedia('(max-width: 720px)').matches);
}
