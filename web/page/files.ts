// Texts that come from files and from the clipboard, and files that go out.

import { element } from "./dom";
import type { Syntax } from "./protocol";

export const EXTENSIONS: Record<Syntax, string> = { gnomon: "gnomon", latex: "tex", markdown: "md" };
/** The engine's limit on a problem. */
export const TEXT_BYTES = 10_000_000;
const CERTIFICATE_BYTES = 200_000_000;

export const stem = (name: string) => name.replace(/\.\w+$/, "");

/** What a text with no file name looks like. */
export function guessSyntax(text: string): Syntax {
  const environment = /enumerate|document|questions|exercise|problem|theorem/.source;
  if (new RegExp(String.raw`^\s*\\(documentclass|item\b|question\b|begin\{(${environment}))`, "m").test(text)) {
    return "latex";
  }
  const hasStatement = /^\s*(let|derive|prove|compute|solve|game|exercise|find|table) /m.test(text);
  return !hasStatement && /^ {0,3}\d+[.)] /m.test(text) ? "markdown" : "gnomon";
}

export function syntaxOf(name: string, text: string): Syntax {
  if (/\.(tex|ltx)$/i.test(name)) return "latex";
  if (/\.(md|markdown)$/i.test(name)) return "markdown";
  return /\.gnomon$/i.test(name) ? "gnomon" : guessSyntax(text);
}

export const isCertificate = (name: string, text: string) => /\.json$/i.test(name) || /^\s*\{\s*"format"/.test(text);

/** As on the command line: UTF-8, or UTF-16 with its mark. */
export async function read(file: File): Promise<string> {
  const limit = isCertificate(file.name, "") ? CERTIFICATE_BYTES : TEXT_BYTES;
  if (file.size > limit) throw new Error(`it is past the limit of ${limit / 1e6} MB`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()] ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Error("it is not text in UTF-8; open a .gnomon, .tex or .md file that is saved so, or a certificate");
  }
}

export function download(name: string, text: string) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
