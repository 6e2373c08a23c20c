// Highlighting and completion. The keywords come from the grammar, and the functions from the engine.

import { autocompletion, type CompletionContext, snippetCompletion } from "@codemirror/autocomplete";
import { StreamLanguage, syntaxHighlighting, syntaxTree } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tagHighlighter, tags } from "@lezer/highlight";
import type { Syntax } from "./protocol";

const [starters, keywords, functions] = [new Set(BUILT.starters), new Set(BUILT.keywords), new Set<string>()];

/** What a word is completed to, where that is more than itself. Tab goes from field to field. */
const TEMPLATES = new Map([
  ["sum", "sum(${1:i^2}, ${2:i} = ${3:1}..${4:n})${0}"],
  ["prod", "prod(${1:i}, ${2:i} = ${3:1}..${4:n})${0}"],
  ["limit", "limit(${1:1/n}, ${2:n} -> inf)${0}"],
  ["exercise", "exercise ${1:1} {\n\t${0}\n}"],
  ["game", "game ${1:Take}(n) {\n\tmove ${2:n - k for 1 <= k <= 3}\n}\nsolve ${1:Take}${0}"],
]);

export function learnFunctions(names: string[]) {
  for (const name of names) functions.add(name);
}

const problem = StreamLanguage.define({
  startState: () => ({ depth: 0 }),
  token(stream, state) {
    if (stream.match(/^#.*/)) return "comment";
    if (stream.match(/^["“][^"”]*["”]?/)) return "string";
    if (stream.match(/^\d+(\.\d+)?/)) return "number";
    if (stream.match(/^\\[a-zA-Z]+/)) return "macroName";
    if (stream.match(/^[a-zA-Z][a-zA-Z\d]*/)) {
      const word = stream.current().toLowerCase();
      const isCall = stream.peek() === "(";
      if (starters.has(word) && !isCall) return "definitionKeyword";
      if (keywords.has(word)) return "keyword";
      return isCall && word.length > 1 ? "macroName" : null;
    }
    const sign = stream.next();
    if (sign === "{" || sign === "}") state.depth = Math.max(0, state.depth + (sign === "{" ? 1 : -1));
    return null;
  },
  indent: ({ depth }, after, { unit }) => Math.max(0, depth - Number(after.startsWith("}"))) * unit,
  languageData: { commentTokens: { line: "#" }, indentOnInput: /^\s*\}$/, closeBrackets: { brackets: ["(", "{"] } },
});

function sheet(aside: RegExp, kind: string) {
  return StreamLanguage.define({
    token(stream) {
      if (stream.match(aside)) return kind;
      if (stream.match(/^\\([a-zA-Z]+|.)/)) return "keyword";
      if (stream.match(/^\$+[^$]*\$*/)) return "macroName";
      stream.next();
      return null;
    },
  });
}

function complete(context: CompletionContext) {
  const typed = context.matchBefore(/[a-zA-Z]\w*/);
  const inside = syntaxTree(context.state).resolveInner(context.pos, -1).name;
  const word = typed?.text ?? "";
  // Short words are variables, and after a whole keyword Enter must still start a line.
  const isWanted = context.explicit || (word.length >= 3 && (!keywords.has(word) || TEMPLATES.has(word)));
  if (!isWanted || inside === "comment" || inside === "string") return null;
  const defined = context.state.doc.toString().matchAll(/\b(?:let|game|board|sequence)\s+([a-zA-Z]\w+)/g);
  const offer = (names: Iterable<string>, detail: string, template: (name: string) => string, boost: number) =>
    [...names]
      .filter((label) => label.startsWith(word) && (label !== word || TEMPLATES.has(word)))
      .map((label) => snippetCompletion(TEMPLATES.get(label) ?? template(label), { label, detail, boost }));
  const options = [
    ...offer(starters, "statement", (name) => `${name} `, 2),
    ...offer(new Set([...defined].map((match) => match[1] ?? "")), "yours", (name) => name, 1),
    ...offer(functions.difference(keywords), "function", (name) => `${name}(\${1})\${0}`, 1),
    ...offer(keywords.difference(starters), "keyword", (name) => name, 0),
  ];
  return { from: typed?.from ?? context.pos, options };
}

const colours = syntaxHighlighting(
  tagHighlighter([
    { tag: tags.definitionKeyword, class: "starter" },
    { tag: tags.keyword, class: "keyword" },
    { tag: tags.macroName, class: "function" },
    { tag: tags.number, class: "number" },
    { tag: tags.string, class: "string" },
    { tag: tags.comment, class: "remark" },
  ]),
);

export const LANGUAGES: Record<Syntax, Extension> = {
  gnomon: [problem, colours, autocompletion({ override: [complete], icons: false })],
  latex: [sheet(/^%.*/, "comment"), colours],
  markdown: [sheet(/^#+ .*/, "definitionKeyword"), colours],
};
