// The tabs beside the editor.

import { part } from "./dom";

const TABS = ["solutions", "worksheet", "play", "guide"] as const;
export type Tab = (typeof TABS)[number];

export const current = () => document.body.dataset.tab as Tab;

/** Gives the function that selects a tab. */
export function connect(selected: (tab: Tab) => void): (tab: Tab) => void {
  const select = (chosen: Tab) => {
    document.body.dataset.tab = chosen;
    for (const tab of TABS) {
      Object.assign(part(`${tab}-tab`), { ariaSelected: String(tab === chosen), tabIndex: tab === chosen ? 0 : -1 });
      part(tab).hidden = tab !== chosen;
    }
    selected(chosen);
  };
  TABS.forEach((tab, place) => {
    const handle = part(`${tab}-tab`);
    handle.onclick = () => select(tab);
    handle.onkeydown = ({ key }) => {
      const index = { ArrowLeft: place - 1, ArrowRight: (place + 1) % TABS.length, Home: 0, End: -1 }[key];
      const next = index === undefined ? undefined : TABS.at(index);
      if (!next) return;
      select(next);
      part(`${next}-tab`).focus();
    };
  });
  return select;
}
