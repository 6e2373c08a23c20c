// Checks a certificate with the kernel alone, in a dialog.

import { counted, element, sentence } from "./dom";
import { Engine, Stopped } from "./engine";
import { dialog, showDialog } from "./notices";
import type { Audit, Ruling } from "./protocol";

const engine = new Engine();
dialog.addEventListener("close", () => engine.stop());

const line = (className: string, label: string, words: string) =>
  element("li", {}, element("strong", { className }, label), element("code", {}, words));

const stated = ({ statement, result }: Ruling) => (result ? `${statement}\n→ ${result}` : statement);

function summary({ accepted, unsettled, rejections }: Audit): [string, string] {
  if (rejections.length > 0) return ["refuted", `The kernel rejects ${counted(rejections.length, "proof")}.`];
  if (accepted.length === 0) return ["unknown", "The certificate has no proof."];
  const good = `The kernel accepts ${counted(accepted.length, "proof")}`;
  if (unsettled.length === 0) return ["proved", `${good}, and every statement has one.`];
  return ["unknown", `${good}, but there is none for ${counted(unsettled.length, "statement")}.`];
}

export async function check(name: string, certificate: string) {
  const show = ([className, words]: [string, string], ...lines: Node[]) =>
    showDialog(
      `Check of ${name}`,
      element("p", { className: `upshot ${className}`, role: "status" }, words),
      element("ul", { className: "rulings" }, ...lines),
    );
  engine.stop();
  show(["", "Checking…"]);
  try {
    const audit = await engine.call("check", { certificate });
    show(
      summary(audit),
      ...audit.rejections.map((reason) => line("refuted", "rejected", reason)),
      ...audit.unsettled.map((ruling) => line("unknown", "no proof", ruling.statement)),
      ...audit.accepted.map((ruling) => line(ruling.verdict, ruling.verdict, stated(ruling))),
    );
  } catch (error) {
    if (!(error instanceof Stopped)) show(["error", sentence(error)]);
  }
}
