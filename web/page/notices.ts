// The banner under the header, and the dialog.

import { button, byId, element, part } from "./dom";

const banner = part("notice");
export const dialog = byId("dialog", HTMLDialogElement);

export function notify(words: string, ...actions: HTMLButtonElement[]) {
  banner.replaceChildren(element("span", {}, words), ...actions, button("Dismiss", dismiss));
}

export function dismiss() {
  banner.replaceChildren();
}

export function showDialog(title: string, ...content: Node[]) {
  part("dialog-title").textContent = title;
  part("dialog-body").replaceChildren(...content);
  if (!dialog.open) dialog.showModal();
}
