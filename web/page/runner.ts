// Works the editor's text, one statement at a time, and starts again when it changes.

import { Engine, SECONDS, Stopped } from "./engine";
import type { Finding, Format, Html, Text } from "./protocol";

/** A page is typeset whole. One that takes longer than this is typeset only so often that solving gets most time. */
const CHEAP_MILLISECONDS = 25;
const SOLVING_SHARE = 3;

export interface Listener {
  /** What is shown is no longer known to fit the text. */
  outdated(): void;
  found(findings: Finding[]): void;
  typeset(solutions: Html, worksheet: Html, findings: Finding[]): void;
  /** With no error, the work is complete. */
  ended(findings: Finding[], error?: Error): void;
}

export class Runner {
  readonly #engine = new Engine();
  readonly #listener: Listener;
  #text: Text = { name: "", source: "", syntax: "gnomon" };
  #timer?: number;
  /** The findings of the present run; any other run has been dropped. */
  #findings: Finding[] = [];
  /** Whether that run completes; absent if it has not begun or was cut short. */
  #completes?: Promise<boolean>;

  constructor(listener: Listener) {
    this.#listener = listener;
  }

  /** Begins after a pause, unless another text comes first. */
  take(text: Text, pause = 0) {
    this.#text = text;
    this.#drop();
    this.#listener.outdated();
    this.#timer = window.setTimeout(() => void this.#begin(), pause);
  }

  stop() {
    const findings = this.#findings;
    this.#drop();
    this.#engine.stop();
    this.#listener.ended(findings, new Stopped());
  }

  /** The whole work in some format, once it is complete. */
  async write(format: Format): Promise<string> {
    const completes = this.#completes ?? this.#begin();
    if (!(await completes) || completes !== this.#completes) throw new Stopped();
    try {
      return await this.#engine.call("write", { format });
    } catch (error) {
      // The work went with the worker.
      if (completes === this.#completes) this.#completes = undefined;
      throw error;
    }
  }

  #drop() {
    clearTimeout(this.#timer);
    this.#findings = [];
    this.#completes = undefined;
  }

  #begin(): Promise<boolean> {
    this.#drop();
    this.#engine.stop();
    this.#listener.outdated();
    const findings = this.#findings;
    const end = (error?: Error) => {
      if (findings !== this.#findings) return false;
      if (error) this.#completes = undefined;
      this.#listener.ended(findings, error);
      return !error;
    };
    return (this.#completes = this.#work(findings).then(() => end(), end));
  }

  async #work(findings: Finding[]) {
    const call: Engine["call"] = async (ask, request) => {
      const value = await this.#engine.call(ask, request);
      if (findings !== this.#findings) throw new Stopped();
      return value;
    };
    let due = 0;
    let shown: Html | undefined;
    const typeset = async () => {
      const began = performance.now();
      const page = await call("write", { format: "html" });
      if (page === shown) return;
      shown = page;
      // Stop ends the worker, so the worksheet cannot be asked for later.
      this.#listener.typeset(page, await call("write", { format: "worksheet-html" }), findings);
      const cost = performance.now() - began;
      // The first page also pays for compiling.
      due = cost < CHEAP_MILLISECONDS || findings.length === 1 ? 0 : performance.now() + SOLVING_SHARE * cost;
    };
    await call("begin", { text: this.#text, seconds: SECONDS });
    for (let finding; (finding = await call("next", {}));) {
      findings.push(finding);
      this.#listener.found(findings);
      if (performance.now() >= due) await typeset();
    }
    await typeset();
  }
}
