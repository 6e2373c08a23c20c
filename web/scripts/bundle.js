// Writes dist/ from page/, the problems, the grammar and the engine. Usage: node bundle.js ENGINE.wasm

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { brotliCompressSync, constants, gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { mathsFont } from "./font.js";

const LIMIT_BYTES = 4_000_000;

const wasm = resolve(process.argv[2]);
const isForHosting = basename(dirname(wasm)) !== "debug";
process.chdir(join(import.meta.dirname, ".."));
const read = (path) => readFileSync(path, "utf8");

/** An example goes by its title, or by its file's name if it has no title of its own. */
function examples() {
  const example = (file) => {
    const [name, source] = [basename(file, ".gnomon"), read(`../problems/${file}`)];
    return { name, source, title: /^title "(.*)"/m.exec(source)?.[1] ?? inWords(name) };
  };
  const inWords = (name) =>
    name
      .replaceAll("-", " ")
      .replace("gcd", "GCD")
      .replace(/^./, (first) => first.toUpperCase());
  const all = readdirSync("../problems")
    .filter((file) => file.endsWith(".gnomon"))
    .map(example);
  const isShared = (one) => all.some((other) => other !== one && other.title === one.title);
  return all
    .map((one) => (isShared(one) ? { ...one, title: inWords(one.name) } : one))
    .sort((one, other) => one.title.localeCompare(other.title, "en"));
}

/** A keyword is listed by one of a few rules, or has a rule that is named after it. */
function words() {
  const text = read("../grammar/gnomon.pest").replace(/^\s*\/\/.*/gm, "");
  const rules = [...text.matchAll(/^(\w+) *= ([^]*?)(?=^\w+ *= |$(?![^]))/gm)].map(([, name, body]) => ({
    name,
    literals: [...body.matchAll(/\^"([a-z]{2,})"(?!\?)/g)].map((match) => match[1]),
  }));
  const of = (...names) => names.flatMap((name) => rules.find((rule) => rule.name === name).literals);
  const isNamed = (name) => (word) => [word, `${word}s`].includes(name.toLowerCase());
  const named = rules.flatMap(({ name, literals }) => literals.filter(isNamed(name)));
  const starters = [...new Set([...of("starter", "heading_word"), ...named.filter((word) => word === "sequence")])];
  return { starters, keywords: [...new Set([...starters, ...of("keyword", "parity"), ...named])] };
}

/** The name, version and licence of each crate that is linked into the engine. */
function crates() {
  const command = "tree --locked -p gnomon-web --target wasm32-unknown-unknown -e normal,no-proc-macro --no-dedupe";
  const layout = ["--prefix", "none", "--format", "{p}: {l}"];
  const lines = execFileSync("cargo", [...command.split(" "), ...layout], { encoding: "utf8" })
    .trim()
    .split("\n");
  return [...new Set(lines)]
    .filter((line) => !line.startsWith("gnomon-"))
    .sort()
    .join("\n");
}

function licences() {
  const { packages } = JSON.parse(read("package-lock.json"));
  const shipped = Object.keys(packages).filter((path) => path && !packages[path].dev);
  const texts = shipped.map(
    (path) =>
      `${path.replace("node_modules/", "")}\n\n${read(`${path}/${readdirSync(path).findLast((file) => file.startsWith("LICENSE"))}`)}`,
  );
  const engine = `The Rust crates in the engine\n\n${crates()}\n`;
  return [`gnomon\n\n${read("../LICENSE-MIT")}`, engine, ...texts].join(`\n${"-".repeat(80)}\n`);
}

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");

const params = { [constants.BROTLI_PARAM_QUALITY]: isForHosting ? 11 : 1, [constants.BROTLI_PARAM_LGWIN]: 24 };
const packed = brotliCompressSync(readFileSync(wasm), { params });
// A name changes with its contents, so that a cache cannot mix two builds.
const engine = `engine-${createHash("sha256").update(packed).digest("hex").slice(0, 8)}.bin`;
writeFileSync(`dist/${engine}`, packed);

const common = { absWorkingDir: process.cwd(), bundle: true, minify: true, target: "es2022", logLevel: "warning" };
const worker = buildSync({ ...common, entryPoints: ["page/worker.ts"], write: false }).outputFiles[0].text;
buildSync({
  ...common,
  entryPoints: { main: "page/main.ts", style: "page/styles/style.css" },
  entryNames: "[name]-[hash]",
  outdir: "dist",
  format: "esm",
  external: ["maths.woff2"],
  loader: { ".woff2": "file", ".wasm": "file", ".gnomon": "text" },
  define: { BUILT: JSON.stringify({ engine, worker, examples: examples(), ...words() }) },
});

const fill = (_, name) =>
  name === "guide" ? read("page/guide.html") : readdirSync("dist").find((file) => file.startsWith(`${name}-`));
writeFileSync("dist/index.html", read("page/index.html").replace(/\{\{(\w+)\}\}/g, fill));
writeFileSync("dist/licences.txt", licences());
writeFileSync("dist/maths.woff2", await mathsFont());
copyFileSync("page/icon.svg", "dist/icon.svg");

const size = readdirSync("dist").reduce((sum, file) => sum + gzipSync(readFileSync(`dist/${file}`)).length, 0);
console.log(`web/dist: ${(size / 1e6).toFixed(2)} MB compressed`);
if (size > LIMIT_BYTES && isForHosting) {
  console.error(`That is past the limit of ${LIMIT_BYTES / 1e6} MB.`);
  process.exit(1);
}
