// What scripts/bundle.js puts in at build time.

declare const BUILT: {
  /** The address of the engine, which is WebAssembly in Brotli. */
  engine: string;
  worker: string;
  examples: { name: string; title: string; source: string }[];
  /** The words of the grammar that begin a statement, and its other keywords. */
  starters: string[];
  keywords: string[];
};

declare module "brotli-dec-wasm/web/bg.wasm" {
  const address: string;
  export default address;
}

declare module "*.gnomon" {
  const source: string;
  export default source;
}
