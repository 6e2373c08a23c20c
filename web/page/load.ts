// Fetches and compiles the engine. It comes in Brotli, since few servers compress WebAssembly well, and not every
// browser lets a page undo that.

import prepare, { decompress } from "brotli-dec-wasm/web";
import decoder from "brotli-dec-wasm/web/bg.wasm";

async function fetched(address: string): Promise<Uint8Array> {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

export async function compile(): Promise<WebAssembly.Module> {
  const [packed] = await Promise.all([fetched(BUILT.engine), prepare({ module_or_path: fetched(decoder) })]);
  return WebAssembly.compile(decompress(packed) as BufferSource);
}
