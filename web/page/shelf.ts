// The visitor's own texts, kept in the browser, and the examples.

import type { Text } from "./protocol";
import welcome from "./welcome.gnomon";

/** A text from a link or from the guide has no key until it is edited. */
export interface Item extends Text {
  key?: string;
}

const [OWN, EXAMPLE, LAST] = ["gnomon:text:", "example:", "gnomon:last"];

export const EXAMPLES = [{ name: "welcome", title: "A first look", source: welcome }, ...BUILT.examples].map(
  ({ name, title, source }) => ({ key: EXAMPLE + name, name: `${name}.gnomon`, title, source, syntax: "gnomon" }),
) as [Item & { title: string }, ...(Item & { title: string })[]];

/** Holds the work for this visit where the browser will not. */
const unsaved = new Map<string, Item>();

/** A browser may refuse storage, or have no room in it. */
function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

export const isOwn = (item: Item): item is Required<Item> => item.key?.startsWith(OWN) ?? false;

export function find(key: string): Item | undefined {
  const stored = () => {
    const text = JSON.parse(localStorage.getItem(key) ?? "") as Text;
    return typeof text.source === "string" ? { ...text, key } : undefined;
  };
  return EXAMPLES.find((example) => example.key === key) ?? unsaved.get(key) ?? attempt(stored);
}

/** The newest first. */
export function own(): Item[] {
  const keys = new Set([...(attempt(() => Object.keys(localStorage)) ?? []), ...unsaved.keys()]);
  const sorted = [...keys].filter((key) => key.startsWith(OWN)).sort();
  return sorted.reverse().flatMap((key) => find(key) ?? []);
}

/** A copy that is the visitor's own, under a name that no other has. */
export function adopt({ name, source, syntax }: Text): Required<Item> {
  const taken = new Set(own().map((item) => item.name));
  let free = name;
  for (let copy = 2; taken.has(free); copy++) free = name.replace(/(-\d+)?(\.\w+)?$/, `-${copy}$2`);
  return { key: `${OWN}${Date.now()}:${Math.random().toString(36).slice(2)}`, name: free, source, syntax };
}

/** Whether it will outlast the visit. */
export function save(item: Required<Item>): boolean {
  unsaved.set(item.key, item);
  const store = () => {
    localStorage.setItem(item.key, JSON.stringify(item));
    return unsaved.delete(item.key);
  };
  return attempt(store) ?? false;
}

export function remove(key: string) {
  unsaved.delete(key);
  attempt(() => localStorage.removeItem(key));
}

/** Each tab comes back to its own text, and a new one to the last that was open. */
export function remember(key: string) {
  attempt(() => [sessionStorage, localStorage].forEach((storage) => storage.setItem(LAST, key)));
}

export function last(): Item {
  return (
    find(attempt(() => sessionStorage.getItem(LAST) ?? localStorage.getItem(LAST)) ?? "") ?? own()[0] ?? EXAMPLES[0]
  );
}
