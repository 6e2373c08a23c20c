// A worker with the engine in it, which is replaced whenever it is stopped, crashes or overruns.

import { compile } from "./load";
import type { Calls, Reply } from "./protocol";

/** The time for each statement, after which the engine gives it up and goes on. */
export const SECONDS = 30;
/** One operation on huge numbers can overrun that. */
const GRACE_SECONDS = 5;

/** The work was ended on purpose. */
export class Stopped extends Error {}
/** The request was faulty, and the engine is sound. */
export class Refusal extends Error {}

// Both are kept, so that a restart needs no network.
const module = compile();
const script = URL.createObjectURL(new Blob([BUILT.worker], { type: "text/javascript" }));

interface Call {
  json: string;
  resolve(value: unknown): void;
  reject(error: Error): void;
}

export class Engine {
  #worker?: Worker;
  /** The first is with the worker. */
  #calls: Call[] = [];
  #watchdog?: number;

  call<Ask extends keyof Calls>(ask: Ask, request: Parameters<Calls[Ask]>[0]): Promise<ReturnType<Calls[Ask]>> {
    const json = JSON.stringify({ ask, ...request }, (_, value: unknown) =>
      typeof value === "string" ? value.toWellFormed() : value,
    );
    return new Promise((resolve, reject) => {
      if (this.#calls.push({ json, resolve, reject }) === 1) this.#send();
    });
  }

  /** Ends any work at once. */
  stop() {
    if (this.#calls.length > 0) this.#end(new Stopped());
  }

  #end(error: Error) {
    clearTimeout(this.#watchdog);
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const call of this.#calls.splice(0)) call.reject(error);
  }

  #send() {
    const [call] = this.#calls;
    if (!call) return;
    const send = (compiled: WebAssembly.Module) => {
      if (this.#calls[0] !== call) return;
      (this.#worker ??= this.#start(compiled)).postMessage(call.json);
      const overrun = () => this.#end(new Error(`The work on one step passed the limit of ${SECONDS} seconds.`));
      this.#watchdog = window.setTimeout(overrun, (SECONDS + GRACE_SECONDS) * 1000);
    };
    module.then(send).catch((error: unknown) => {
      this.#end(new Error(`The engine could not be loaded (${String(error)}). Reload the page to try again.`));
    });
  }

  #start(compiled: WebAssembly.Module): Worker {
    const worker = new Worker(script);
    const receive = (reply: Reply) => {
      if (worker !== this.#worker) return;
      if ("panic" in reply) return this.#end(new Error(`The engine crashed (${reply.panic}).`));
      clearTimeout(this.#watchdog);
      const call = this.#calls.shift();
      if ("value" in reply) call?.resolve(reply.value);
      else call?.reject(new Refusal(reply.refusal));
      this.#send();
    };
    worker.onmessage = ({ data }: MessageEvent<Reply>) => receive(data);
    worker.onerror = ({ message }) => receive({ panic: message });
    worker.postMessage(compiled);
    return worker;
  }
}
