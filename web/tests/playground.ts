// The page as a visitor uses it, served from a folder that is not the root.

import { readFile } from "node:fs/promises";
import { test as base, expect, type Page } from "@playwright/test";
import { fragment } from "../scripts/browser.js";
import { serve } from "../scripts/serve.js";

/** One statement that keeps the engine busy for many seconds. */
export const SLOW = "derive sum(i^1000, i = 1..n) by recurrence";

export class Playground {
  readonly editor;
  readonly solutions;
  readonly verdicts;

  constructor(
    readonly page: Page,
    readonly address: string,
  ) {
    this.editor = page.getByRole("textbox", { name: "Problems" });
    this.solutions = page.locator("#solutions");
    this.verdicts = this.solutions.locator("article:not(.stale) h2 .verdict");
  }

  async visit(source: string) {
    await this.page.goto(this.address + fragment(source));
  }

  button(name: string | RegExp) {
    return this.page.getByRole("button", { name, exact: true });
  }

  async tab(name: string) {
    await this.page.getByRole("tab", { name }).click();
  }

  async write(source: string) {
    await this.editor.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(source);
    // The editor has taken a change in once the page has stored it.
    await expect.poll(() => this.page.evaluate(() => Object.values(localStorage).join())).toContain(source);
  }

  async expectVerdicts(...verdicts: string[]) {
    await expect(this.verdicts).toHaveText(verdicts);
    await expect(this.page.locator("#status")).toHaveAttribute("data-state", "done");
  }

  async open(name: string, contents: string | Buffer) {
    const chooser = this.page.waitForEvent("filechooser");
    await this.button("Open").click();
    await (await chooser).setFiles({ name, mimeType: "text/plain", buffer: Buffer.from(contents) });
  }

  async download(label: RegExp) {
    const download = this.page.waitForEvent("download");
    await this.button("Download").click();
    await this.page.locator("#downloads").getByRole("button", { name: label }).click();
    return { name: (await download).suggestedFilename(), text: await readFile(await (await download).path(), "utf8") };
  }
}

export const test = base.extend<{ playground: Playground }>({
  async playground({ page }, use) {
    const { server, address } = await serve(0, "/some/folder/");
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => request.url().includes(new URL(address).origin) || faults.push(request.url()));
    await use(new Playground(page, address));
    server.close();
    expect(faults).toEqual([]);
  },
});
