// Prints the page's size and speed beside their targets: npm run benchmark
import { statSync } from "node:fs";
import { example, test } from "./studio";

test("speed", async ({ studio, page }) => {
  const report = (what: string, figure: number, target: string): void =>
    console.log(`${what}: ${figure.toFixed(1)} (target ${target})`);
  const median = (times: number[]): number => times.toSorted((a, b) => a - b)[times.length >> 1] ?? NaN;

  /** Returns the page's clock at the first frame in which an element has some text. */
  const timeOf = async (selector: string, text: string): Promise<number> => {
    const seen = await page.waitForFunction(
      ({ selector, text }) => document.querySelector(selector)?.outerHTML.includes(text) && performance.now(),
      { selector, text },
    );
    return Number(await seen.jsonValue());
  };
  const sinceInput = async (selector: string, text: string): Promise<number> =>
    (await timeOf(selector, text)) - Number(await page.evaluate(() => document.body.dataset.lastInput));

  report("size, MB", statSync(process.env.STUDIO_PAGE ?? "").size / 1e6, "8");
  report("first chart, ms", await timeOf(".chart svg", "Odds of"), "3000");
  report("ready, with the rules read, ms", await timeOf('main[aria-busy="false"] h1', ""), "3000");
  const firstPaint = await page.evaluate(() => performance.getEntriesByName("first-contentful-paint")[0]?.startTime);
  report("something to read, ms", firstPaint ?? NaN, "at once");
  await page.evaluate(() =>
    addEventListener("beforeinput", () => (document.body.dataset.lastInput = `${performance.now()}`), true),
  );

  const charts: number[] = [];
  for (let count = 2; count <= 8; count++) {
    await page.getByLabel("Roll or question").fill(`${count}d6`);
    charts.push(await sinceInput(".chart svg", `Odds of ${count}d6"`));
  }
  report("key to chart, median ms", median(charts), "150");

  await studio.go("Write");
  const messages: number[] = [];
  for (let i = 0; i < 5; i++) {
    await studio.write(example.replace("cost = level", `cost = missing${i}`));
    messages.push(await sinceInput('[aria-label="Messages"]', `missing${i}`));
  }
  report("edit to message, slowest ms", Math.max(...messages), "1000");
  report("edit to message, median ms", median(messages), "1000");
});
