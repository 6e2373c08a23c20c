// The editor.

import { acceptCompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { lintKeymap } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, Prec } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { LANGUAGES } from "./language";
import { margin, mark } from "./marks";
import type { Finding, Syntax, Text } from "./protocol";

export interface Listener {
  edited(source: string): void;
  moved(): void;
  /** Whether the text was dealt with, and is not to be put in. */
  pasted(text: string, replacesAll: boolean): boolean;
}

export class Editor {
  readonly #view: EditorView;
  readonly #parent: HTMLElement;
  readonly #listener: Listener;
  readonly #language = new Compartment();

  constructor(parent: HTMLElement, listener: Listener) {
    this.#view = new EditorView({ parent });
    this.#parent = parent;
    this.#listener = listener;
  }

  get source() {
    return this.#view.state.doc.toString();
  }

  get cursor() {
    return this.#view.state.selection.main.head;
  }

  /** Starts afresh, so that Undo cannot bring in another text. */
  open({ source, syntax }: Text) {
    const extensions = [
      lineNumbers(),
      margin,
      history(),
      highlightSpecialChars(),
      indentOnInput(),
      bracketMatching(),
      closeBrackets(),
      placeholder("prove 6 | n^3 - n"),
      this.#language.of(LANGUAGES[syntax]),
      // Ctrl-Enter is the page's, and Tab otherwise leaves the editor.
      Prec.high(keymap.of([{ key: "Mod-Enter", run: () => true }])),
      keymap.of([{ key: "Tab", run: acceptCompletion }, ...closeBracketsKeymap, ...defaultKeymap]),
      keymap.of([...historyKeymap, ...searchKeymap, ...lintKeymap]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Problems" }),
      EditorView.updateListener.of(({ docChanged, selectionSet }) => {
        if (docChanged) this.#listener.edited(this.source);
        else if (selectionSet) this.#listener.moved();
      }),
      EditorView.domEventHandlers({
        // The page opens a file, whole.
        drop: ({ dataTransfer }) => Boolean(dataTransfer?.files.length),
        paste: ({ clipboardData }, { state }) => {
          const { from, to } = state.selection.main;
          const replacesAll = (state.sliceDoc(0, from) + state.sliceDoc(to)).trim() === "";
          const text = clipboardData?.getData("text/plain") ?? "";
          return Boolean(clipboardData?.files.length && !text) || this.#listener.pasted(text, replacesAll);
        },
      }),
    ];
    this.#view.setState(EditorState.create({ doc: source, extensions }));
    this.#view.scrollDOM.scrollTop = 0;
  }

  setSyntax(syntax: Syntax) {
    this.#view.dispatch({ effects: this.#language.reconfigure(LANGUAGES[syntax]) });
  }

  outdate() {
    this.#parent.classList.add("stale");
  }

  mark(findings: Finding[], syntax: Syntax) {
    this.#parent.classList.remove("stale");
    mark(this.#view, findings, syntax === "gnomon");
  }

  focus(anchor = this.cursor) {
    this.#view.dispatch({ selection: { anchor }, scrollIntoView: true });
    this.#view.focus();
  }
}
