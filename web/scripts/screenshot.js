// Takes docs/playground.png from web/dist. Usage: node web/scripts/screenshot.js

import { join } from "node:path";
import { finished, withPlayground } from "./browser.js";

await withPlayground(async (browser, address) => {
  const page = await browser.newPage({ viewport: { width: 1180, height: 645 } });
  await page.goto(address);
  await finished(page);
  await page.evaluate(() => document.fonts.ready);
  await page.screenshot({ path: join(import.meta.dirname, "../../docs/playground.png") });
});
