// Findings in the editor: a verdict in the margin, and faults underlined.

import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { RangeSet, StateEffect, StateField } from "@codemirror/state";
import { EditorView, gutter, GutterMarker } from "@codemirror/view";
import { element } from "./dom";
import type { Finding, Verdict } from "./protocol";

/** The gravest comes first. */
export const SIGNS: Record<Verdict, string> = {
  error: "!",
  refuted: "✗",
  flawed: "✗",
  unknown: "?",
  skipped: "–",
  proved: "✓",
};

class Sign extends GutterMarker {
  constructor(readonly verdict: Verdict) {
    super();
  }

  override eq(other: Sign) {
    return other.verdict === this.verdict;
  }

  override toDOM() {
    return element("span", { className: this.verdict, title: this.verdict }, SIGNS[this.verdict]);
  }
}

const setSigns = StateEffect.define<RangeSet<Sign>>();
const signs = StateField.define<RangeSet<Sign>>({
  create: () => RangeSet.of<Sign>([]),
  update: (old, { effects, changes }) => effects.find((effect) => effect.is(setSigns))?.value ?? old.map(changes),
});

export const margin = [signs, gutter({ class: "signs", markers: (view) => view.state.field(signs) })];

/** Adds a statement after the one at `from..to`, and after any comment that ends its line. */
function insertBelow(view: EditorView, from: number, to: number, statement: string) {
  const { doc } = view.state;
  const end = doc.lineAt(to).to;
  const place = /^[\s;.]*(#|$)/.test(doc.sliceString(to, end)) ? end : to;
  const insert = `\n${/^\s*/.exec(doc.lineAt(from).text)?.[0] ?? ""}${statement}`;
  view.dispatch({
    changes: { from: place, insert },
    selection: { anchor: place + insert.length },
    scrollIntoView: true,
  });
}

function diagnostics({ verdict, span, faults, message, help, suggestions }: Finding, canEdit: boolean): Diagnostic[] {
  const words = [message ?? "This part is not read.", ...help].join("\n");
  const severity = verdict === "error" || verdict === "flawed" ? "error" : "warning";
  const correction = (insert: string): Diagnostic => ({
    ...span,
    severity: "info",
    message: `This is false. Proved instead:\n${insert}`,
    actions: canEdit ? [{ name: "Use it", apply: (view, from, to) => insertBelow(view, from, to, insert) }] : [],
  });
  return [
    ...faults.map((fault): Diagnostic => ({ ...fault, severity, message: words })),
    ...suggestions.map(correction),
  ];
}

/** `canEdit` says that a correction in the problem language may go into the text. */
export function mark(view: EditorView, findings: Finding[], canEdit: boolean) {
  const [byLine, order] = [new Map<number, Verdict>(), Object.keys(SIGNS)];
  for (const { span, verdict } of findings) {
    const line = view.state.doc.lineAt(span.from).from;
    if (order.indexOf(verdict) <= order.indexOf(byLine.get(line) ?? verdict)) byLine.set(line, verdict);
  }
  const placed = [...byLine].map(([line, verdict]) => new Sign(verdict).range(line));
  const underlined = findings.flatMap((finding) => diagnostics(finding, canEdit));
  view.dispatch(setDiagnostics(view.state, underlined), { effects: setSigns.of(RangeSet.of(placed, true)) });
}
