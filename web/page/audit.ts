// Checks a certificate with the kernel alone, in a dialog.

import { counted, element, sentence } from "./dom";
import { Engine, Stopped } from "./engine";
import { dialog, showDialog } from "./notices";
import type { Audit } from "./protocol";

const engine = new Engine();
dialog.addEventListener("close", () => engine.stop());

const CAUTION = "Read the definitions and assumptions too: each verdict holds only for what is written here.";

function summary({ accepted, unsettled, rejected }: Audit): [string, string] {
  if (rejected > 0) return ["refuted", `The kernel rejects ${counted(rejected, "proof")}.`];
  if (accepted === 0) return ["unknown", "The certificate has no proof."];
  const good = `The kernel accepts ${counted(accepted, "proof")}`;
  if (unsettled === 0) return ["proved", `${good}, and every statement has one.`];
  return ["unknown", `${good}, but there is none for ${counted(unsettled, "statement")}.`];
}

export async function check(name: string, certificate: string) {
  const show = ([className, words]: [string, string], ...details: Node[]) =>
    showDialog(
      `Check of ${name}`,
      element("p", { className: `upshot ${className}`, role: "status" }, words),
      ...details,
    );
  engine.stop();
  show(["", "Checking…"]);
  try {
    const audit = await engine.call("check", { certificate });
    show(summary(audit), element("p", {}, CAUTION), element("pre", { className: "rulings", tabIndex: 0 }, audit.text));
  } catch (error) {
    if (!(error instanceof Stopped)) show(["error", sentence(error)]);
  }
}
