// The open text: where it comes from, and how it is kept. Opening one never overwrites another.

import { check } from "./audit";
import { button, byId, element, part, sentence } from "./dom";
import { Editor } from "./editor";
import { EXTENSIONS, guessSyntax, isCertificate, read, stem, syntaxOf } from "./files";
import * as link from "./link";
import { dismiss, notify } from "./notices";
import type { Syntax, Text } from "./protocol";
import * as shelf from "./shelf";

const [menu, syntaxMenu] = [byId("texts", HTMLSelectElement), byId("syntax", HTMLSelectElement)];

export interface Listener {
  opened(text: Text): void;
  edited(text: Text): void;
  moved(): void;
}

export class Desk {
  readonly editor: Editor;
  readonly #listener: Listener;
  #item = shelf.last();

  constructor(listener: Listener) {
    this.#listener = listener;
    this.editor = new Editor(part("editor"), {
      edited: (source) => this.#change({ source }),
      moved: () => listener.moved(),
      pasted: (text, replacesAll) => this.#paste(text, replacesAll),
    });
    menu.onchange = () => this.open(shelf.find(menu.value) ?? this.#item);
    syntaxMenu.onchange = () => this.#setSyntax(syntaxMenu.value as Syntax);
    part("delete").onclick = () => this.#delete();
    addEventListener("hashchange", () => void this.arrive());
    // Another tab has changed the visitor's texts.
    addEventListener("storage", ({ key }) => {
      const changed = key === this.#item.key && shelf.find(key);
      if (changed) return this.#show(changed);
      if (shelf.isOwn(this.#item) && !shelf.find(this.#item.key)) {
        const { name, source, syntax } = this.#item;
        this.#item = { name, source, syntax };
        notify(`Another tab deleted ${name}. Change it here to keep it.`);
      }
      this.#list();
    });
  }

  get text(): Text {
    return this.#item;
  }

  /** Opens what the address carries, or else what was open last. */
  async arrive() {
    try {
      const shared = await link.carried();
      this.#show(shared ?? shelf.last());
      if (shared) notify("This text came from a link. Your own work is untouched, in the menu of texts.");
    } catch {
      this.open(shelf.last());
      notify("This link is damaged, cut short or too long, so its text cannot be shown.");
    }
  }

  open(item: shelf.Item) {
    link.forget();
    dismiss();
    if (item.key) shelf.remember(item.key);
    this.#show(item);
  }

  /** Opens it as a new text of the visitor's own. */
  create(text: Text) {
    this.open(shelf.adopt(text));
    this.#save();
    this.#list();
  }

  async openFile(file: File) {
    try {
      const [name, source] = [file.name, await read(file)];
      if (isCertificate(name, source)) await check(name, source);
      else this.create({ name, source, syntax: syntaxOf(name, source) });
    } catch (error) {
      notify(sentence(`cannot open ${file.name}: ${(error as Error).message}`));
    }
  }

  #show(item: shelf.Item) {
    this.editor.open(item);
    // The editor has one kind of line break, and places are counted in its text.
    this.#item = { ...item, source: this.editor.source };
    this.#list();
    this.#listener.opened(this.#item);
  }

  /** The first change to an example or a link makes a copy. */
  #change(change: Partial<Text>) {
    const wasOwn = shelf.isOwn(this.#item);
    this.#item = { ...this.#item, ...change };
    if (!wasOwn) {
      this.#item = shelf.adopt(this.#item);
      link.forget();
    }
    this.#save();
    if (!wasOwn || change.name) this.#list();
    this.#listener.edited(this.#item);
  }

  #save() {
    if (!shelf.isOwn(this.#item)) return;
    shelf.remember(this.#item.key);
    if (!shelf.save(this.#item)) notify("This browser will not keep the text after a reload. Download it to keep it.");
  }

  #setSyntax(syntax: Syntax) {
    this.editor.setSyntax(syntax);
    this.#change({ syntax, name: `${stem(this.#item.name)}.${EXTENSIONS[syntax]}` });
  }

  /** A whole sheet of another kind becomes a text of its own, and a certificate is checked. */
  #paste(source: string, replacesAll: boolean): boolean {
    if (isCertificate("", source)) {
      void check("the pasted certificate", source);
      return true;
    }
    const syntax = guessSyntax(source);
    const isSheet = syntax !== "gnomon" && this.#item.syntax === "gnomon" && source.trim().includes("\n");
    if (syntax === this.#item.syntax || !(replacesAll || isSheet)) return false;
    if (this.#item.source.trim() === "") {
      queueMicrotask(() => this.#setSyntax(syntax));
      return false;
    }
    this.create({ name: `pasted.${EXTENSIONS[syntax]}`, source, syntax });
    notify(
      "What you pasted is another kind of text, so it is opened on its own. The last one is in the menu of texts.",
    );
    return true;
  }

  #delete() {
    const item = this.#item;
    if (!shelf.isOwn(item)) return;
    shelf.remove(item.key);
    this.open(shelf.last());
    const undo = button("Undo", () => this.create(item));
    notify(`Deleted ${item.name}.`, undo);
    undo.focus();
  }

  #list() {
    const group = (label: string, items: (shelf.Item & { title?: string })[]) => {
      const options = items.map(({ key, name, title }) => new Option(title ?? name, key ?? ""));
      return items.length > 0 ? [element("optgroup", { label }, ...options)] : [];
    };
    menu.replaceChildren(
      ...group("Not saved", this.#item.key ? [] : [this.#item]),
      ...group("Your work", shelf.own()),
      ...group("Examples", shelf.EXAMPLES),
    );
    menu.value = this.#item.key ?? "";
    syntaxMenu.value = this.#item.syntax;
    part("delete").hidden = !shelf.isOwn(this.#item);
  }
}
