// A typeset page that is renewed in place: what is unchanged stays, with its open folds and the scroll position.

import type { Finding, Html, Span } from "./protocol";

/** The headings that the engine gives to a sheet with no title. Only print shows them. */
const UNTITLED = ["Solutions", "Exercises"];

export class Paper {
  readonly #root: HTMLElement;
  readonly #markup = new WeakMap<Element, string>();
  /** The statement of each solution, in order. */
  #spans: Span[] = [];

  constructor(root: HTMLElement, choose?: (span: Span) => void) {
    this.#root = root;
    root.addEventListener("click", ({ target }) => {
      const article = (target as Element).closest("h2")?.closest("article");
      const span = article && this.#spans[this.#solutions().indexOf(article)];
      if (span) choose?.(span);
    });
  }

  outdate() {
    this.#spans = [];
    for (const child of this.#root.children) child.classList.add("stale");
  }

  /** What an older page had beyond the end of this one stays, marked as stale, until `trim`. */
  show(page: Html, findings: Finding[] = []) {
    const parsed = new DOMParser().parseFromString(page, "text/html");
    const olds = [...this.#root.children];
    parsed.querySelectorAll("main > :not(nav)").forEach((fresh, place) => {
      const [old, markup] = [olds[place], fresh.outerHTML];
      if (old && this.#markup.get(old) === markup) return old.classList.remove("stale");
      this.#markup.set(fresh, markup);
      if (fresh.matches("h1") && UNTITLED.includes(fresh.textContent)) fresh.classList.add("untitled");
      const folds = old?.querySelectorAll("details");
      fresh.querySelectorAll("details").forEach((fold, index) => (fold.open = folds?.[index]?.open ?? false));
      if (old) old.replaceWith(fresh);
      else this.#root.append(fresh);
    });
    // The rows of a table share one solution.
    const starts = findings.filter(({ isRow, span }, place) => !isRow || findings[place - 1]?.span.from !== span.from);
    this.#spans = starts.map(({ span }) => span);
  }

  trim() {
    for (const child of this.#root.querySelectorAll(":scope > .stale")) child.remove();
  }

  clear() {
    this.#spans = [];
    this.#root.replaceChildren();
  }

  /** Scrolls to the solution of the statement at this place in the text; false if there is none yet. */
  reveal(place: number): boolean {
    const article = this.#solutions()[this.#spans.findIndex(({ from, to }) => from <= place && place <= to + 1)];
    const pane = this.#root.parentElement;
    if (!article || !pane) return false;
    const [box, frame] = [article.getBoundingClientRect(), pane.getBoundingClientRect()];
    const margin = Math.min(100, frame.height / 3);
    if (box.bottom < frame.top + margin || box.top > frame.bottom - margin) pane.scrollTop += box.top - frame.top - 16;
    return true;
  }

  #solutions() {
    return [...this.#root.querySelectorAll<HTMLElement>(":scope > article:has(h2 .verdict)")];
  }
}
