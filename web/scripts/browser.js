// The playground in the Chromium that is on the PATH, for the tests, the screenshot and the benchmark.

import { execFileSync } from "node:child_process";
import { deflateSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { serve } from "./serve.js";

export const launchOptions = {
  executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
};

/** @param {string} source */
export const fragment = (source, syntax = "gnomon") => `#${syntax}=${deflateSync(source).toString("base64url")}`;

/** Hands a browser and the page's address to `work`. */
export async function withPlayground(work) {
  const [{ server, address }, browser] = [await serve(0), await chromium.launch(launchOptions)];
  try {
    await work(browser, address);
  } finally {
    await browser.close();
    server.close();
  }
}

export const finished = (page) =>
  page.locator("#status:not([data-state=working])").waitFor({ state: "attached", timeout: 0 });
