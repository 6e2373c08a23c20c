// The measurements of benches/playground. Usage: node benchmark.js GNOMON RUNS [--problems]

import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { finished, fragment, withPlayground } from "./browser.js";

const [gnomon, runs] = [process.argv[2], Number(process.argv[3])];
const root = join(import.meta.dirname, "../..");
const read = (path) => readFileSync(join(root, path), "utf8");
const median = (values) => values.toSorted((one, other) => one - other)[values.length >> 1];
const total = (values) => values.reduce((sum, value) => sum + value, 0);
const ms = (time) => `${time.toFixed(0)} ms`;

async function repeated(measure) {
  const times = [];
  while (times.length < runs) times.push(await measure());
  return times;
}

/** The whole process, writing the same web page. */
function native(source) {
  const began = performance.now();
  const { stdout, error } = spawnSync(gnomon, ["run", "-", "--format", "html"], { input: source, maxBuffer: 1 << 30 });
  if (error) throw error;
  const time = performance.now() - began;
  return {
    time,
    verdicts: [...String(stdout).matchAll(/<span class="verdict (\w+)"/g)].map((match) => match[1]).join(),
  };
}

/** From the request to run until the whole solution is in the page. */
async function inPage(page, source) {
  const time = await page.evaluate(
    (hash) =>
      new Promise((resolve) => {
        const status = document.getElementById("status");
        let began;
        const observer = new window.MutationObserver(() => {
          if (status.dataset.state === "working") return (began ??= performance.now());
          observer.disconnect();
          window.history.replaceState(null, "", "#");
          resolve(performance.now() - began);
        });
        observer.observe(status, { attributes: true });
        window.location.hash = hash;
      }),
    fragment(source),
  );
  return { time, verdicts: (await page.locator("#solutions h2 .verdict").allTextContents()).join() };
}

/** Each time in a new profile, with nothing cached. */
async function firstAnswer(browser, address) {
  const page = await browser.newPage();
  await page.goto(address, { waitUntil: "commit" });
  const shown = await page.waitForFunction(() => document.querySelector("#solutions .verdict") && performance.now());
  const time = await shown.jsonValue();
  await page.close();
  return time;
}

async function compare(page, label, sources) {
  const [natives, firsts, laters] = [[], [], []];
  for (const source of sources) {
    const theirs = await repeated(() => native(source));
    const [first, ours] = [await inPage(page, source), await repeated(() => inPage(page, source))];
    if (first.verdicts !== theirs[0].verdicts || !first.verdicts) {
      console.log(`${label}: the page gives ${first.verdicts}, and the program ${theirs[0].verdicts}`);
      process.exitCode = 1;
    }
    natives.push(median(theirs.map(({ time }) => time)));
    firsts.push(first.time);
    laters.push(median(ours.map(({ time }) => time)));
  }
  const against = (times) => `${ms(total(times))} (${(total(times) / total(natives)).toFixed(1)} times)`;
  const worst = Math.max(...laters.map((time, place) => time / natives[place])).toFixed(1);
  const times = `native ${ms(total(natives))}; page at first ${against(firsts)}, then ${against(laters)}`;
  console.log(`${label}: ${times}${sources.length > 1 ? `, worst exercise ${worst} times` : ""}`);
}

await withPlayground(async (browser, address) => {
  const loads = await repeated(() => firstAnswer(browser, address));
  console.log(`From load to the first answer: median ${ms(median(loads))}, slowest ${ms(Math.max(...loads))}`);
  const page = await browser.newPage();
  await page.goto(address);
  await finished(page);
  for (const list of ["induction.tsv", "binomial.tsv"]) {
    const lines = read(`benches/${list}`).trim().split("\n");
    await compare(
      page,
      list,
      lines.map((line) => line.split("\t")[0]),
    );
  }
  if (process.argv[4] !== "--problems") return;
  for (const file of readdirSync(join(root, "problems"))) await compare(page, file, [read(`problems/${file}`)]);
});
