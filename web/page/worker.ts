// Runs the engine. The first message is its compiled module, and each later one a request in JSON.

import type { Reply } from "./protocol";

interface Exports {
  memory: WebAssembly.Memory;
  reserve(length: number): number;
  answer(): void;
}

let engine: Promise<Exports>;

// An address past 2 GB arrives as a negative number.
const bytes = ({ memory }: Exports, start: number, length: number) =>
  new Uint8Array(memory.buffer, start >>> 0, length);

async function instantiate(module: WebAssembly.Module): Promise<Exports> {
  const host = {
    milliseconds: () => performance.now(),
    reply(start: number, length: number) {
      postMessage(JSON.parse(new TextDecoder().decode(bytes(exports, start, length))));
    },
  };
  const exports = (await WebAssembly.instantiate(module, { host })).exports as unknown as Exports;
  return exports;
}

async function answer(json: string) {
  try {
    const [exports, request] = [await engine, new TextEncoder().encode(json)];
    bytes(exports, exports.reserve(request.length), request.length).set(request);
    exports.answer();
  } catch (error) {
    postMessage({ panic: String(error) } satisfies Reply);
  }
}

onmessage = ({ data }: MessageEvent<WebAssembly.Module | string>) => {
  if (typeof data === "string") void answer(data);
  else engine = instantiate(data);
};
