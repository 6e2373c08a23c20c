// The messages of src/lib.rs. Each `Html` was written by the engine, which escapes the user's text.

export type Html = string;
export type Syntax = "gnomon" | "latex" | "markdown";
export type Verdict = "proved" | "refuted" | "flawed" | "unknown" | "skipped" | "error";
export type Format = "html" | "latex" | "worksheet-html" | "worksheet-latex" | "certificate" | "lean";
export type Player = "person" | "gnomon";

export interface Text {
  name: string;
  source: string;
  syntax: Syntax;
}

export interface Span {
  from: number;
  to: number;
}

export interface Finding {
  verdict: Verdict;
  span: Span;
  isRow: boolean;
  faults: Span[];
  message: string | null;
  help: string[];
  suggestions: string[];
}

export interface Audit {
  accepted: number;
  unsettled: number;
  rejected: number;
  /** What `gnomon check` prints. */
  text: string;
}

export interface Game {
  name: string;
  coordinates: string[];
  exercise: string | null;
  starts: string[];
}

export interface GameRecord {
  source: string;
  position: string;
  exercise: string | null;
  first: Player;
  moves: string[];
}

export interface Move {
  typed: string;
  within: Html;
  target: Html;
}

export interface Choices {
  kind: "open";
  moves: Move[];
  hasMore: boolean;
  hint: Html;
  best: Move | null;
}

export interface Board {
  rules: string;
  method: Html;
  state: Html;
  piles: { name: Html; size: string }[];
  history: { isYours: boolean; words: Html }[];
  standing: Choices | { kind: "over"; youWin: boolean; words: Html } | { kind: "refused"; words: Html };
}

export interface Calls {
  functions: (request: object) => string[];
  begin: (request: { text: Text; seconds: number }) => null;
  next: (request: object) => Finding | null;
  write: (request: { format: Format }) => string;
  check: (request: { certificate: string }) => Audit;
  games: (request: { source: string }) => Game[];
  play: (request: GameRecord) => Board;
}

export type Reply = { value: unknown } | { refusal: string } | { panic: string };
