// The part of the maths font that solutions use. A browser takes any other sign from a font of its own.

import { readFileSync } from "node:fs";
import subset from "subset-font";

const WHOLE = new URL(import.meta.resolve("@fontsource/stix-two-math/files/stix-two-math-latin-400-normal.woff2"));
const RANGES = {
  latin: [0x20, 0x7e],
  signs: [0xa0, 0xbf],
  greek: [0x391, 0x3c9],
  punctuation: [0x2010, 0x2033],
  operators: [0x2200, 0x2265],
  brackets: [0x2308, 0x230b],
  italic: [0x1d434, 0x1d467],
  italicGreek: [0x1d6fc, 0x1d71b],
};
const OTHERS = "×÷ϕϵℎℕℚℝℤ←→⇒⇔⟨⟩⟹⟺⊕⊂⊆⋅⋮⋯‾\u0338\u2061\u2062";

export function mathsFont() {
  const letters = ([first, last]) => Array.from({ length: last - first + 1 }, (_, place) => first + place);
  const text = String.fromCodePoint(...Object.values(RANGES).flatMap(letters)) + OTHERS;
  return subset(readFileSync(WHOLE), text, { targetFormat: "woff2" });
}
