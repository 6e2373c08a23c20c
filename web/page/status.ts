// The line that says how the work stands, and the button that stops it or starts it again.

import { counted, element, part } from "./dom";
import { Stopped } from "./engine";
import { SIGNS } from "./marks";
import type { Finding } from "./protocol";

const [line, action, outcome] = [part("status"), part("stop"), part("outcome")];

export type State = "working" | "done" | "halted";
export const state = () => line.dataset.state as State;

function show(now: State, lead: string, findings: Finding[]) {
  const counts = Object.keys(SIGNS)
    .reverse()
    .flatMap((verdict) => {
      const count = findings.filter((finding) => finding.verdict === verdict).length;
      const words = verdict === "error" ? counted(count, verdict) : `${count} ${verdict}`;
      return count > 0 ? [element("span", { className: verdict }, words), " "] : [];
    });
  line.dataset.state = now;
  line.ariaBusy = String(now === "working");
  line.replaceChildren(lead, ...counts);
  part("worksheet-outcome").hidden = now !== "halted";
  part("unfinished").hidden = now === "done";
  action.hidden = now === "done";
  action.textContent = now === "working" ? "Stop" : "Run";
}

export function working(findings: Finding[]) {
  show("working", "Working… ", findings);
  outcome.textContent = "";
}

export function ended(findings: Finding[], error?: Error) {
  show(error ? "halted" : "done", error ? "Stopped " : "", findings);
  const cause = error instanceof Stopped ? "You stopped the work." : error?.message;
  if (cause) outcome.textContent = `${cause} The statements after this point have no verdict. Your text is kept.`;
  else if (findings.length > 0) outcome.textContent = "";
  else outcome.textContent = "Nothing is asked yet. Start a line with prove, derive or compute, or see the Guide.";
}
