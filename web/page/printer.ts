// The Print button, which waits for work that is under way.

import { button } from "./dom";
import { dismiss, notify } from "./notices";
import * as status from "./status";

let isWaiting = false;

/** What was stopped is printed as far as it got. */
export function request() {
  isWaiting = status.state() === "working";
  if (isWaiting) notify("Printing waits until the work is done.", button("Cancel", cancel));
  else print();
}

/** The work is complete. */
export function release() {
  if (!isWaiting) return;
  dismiss();
  request();
}

export function cancel() {
  if (isWaiting) notify("Printing is cancelled.");
  isWaiting = false;
}
