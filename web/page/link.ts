// A problem in the fragment of an address, which browsers send to no server: `#SYNTAX=TEXT`, deflated, in base64url.

import { button, element } from "./dom";
import { EXTENSIONS, TEXT_BYTES } from "./files";
import { showDialog } from "./notices";
import type { Syntax, Text } from "./protocol";

/** Some mail and chat programs cut an address about here. */
const SAFE_LENGTH = 2000;

async function address({ source, syntax }: Text): Promise<string> {
  const packed = new Response(new Blob([source]).stream().pipeThrough(new CompressionStream("deflate")));
  const bytes = Array.from(new Uint8Array(await packed.arrayBuffer()), (byte) => String.fromCharCode(byte));
  const code = btoa(bytes.join("")).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return new URL(`#${syntax}=${code}`, location.href).href;
}

/** The text that the page's address carries, if any. Fails if it is damaged or too long. */
export async function carried(): Promise<Text | undefined> {
  const [, name = "", code = ""] = /^#(\w+)=(.*)/.exec(location.hash) ?? [];
  if (!Object.hasOwn(EXTENSIONS, name)) return undefined;
  const bytes = Uint8Array.from(atob(code.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, out) {
      if ((size += chunk.length) > TEXT_BYTES) throw new RangeError();
      out.enqueue(chunk);
    },
  });
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit);
  const syntax = name as Syntax;
  return { name: `shared.${EXTENSIONS[syntax]}`, source: await new Response(unpacked).text(), syntax };
}

export function forget() {
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
}

export async function share(text: Text) {
  const field = element("input", { value: await address(text), readOnly: true, ariaLabel: "Link" });
  const outcome = element("p", { role: "status" });
  if (field.value.length > SAFE_LENGTH) outcome.append("This link is long, and some programs cut such links short.");
  // A page that is not served securely has no clipboard.
  const copy = async () => navigator.clipboard.writeText(field.value);
  const copier = button("Copy", () => {
    field.select();
    copy().then(
      () => (outcome.textContent = "Copied."),
      () => (outcome.textContent = "The link is selected: copy it from there."),
    );
  });
  showDialog(
    "Share this text",
    element("p", {}, "The link holds the text itself, so nothing is uploaded. Whoever opens it keeps their own work."),
    element("div", { className: "row" }, field, copier),
    outcome,
  );
  field.select();
}
