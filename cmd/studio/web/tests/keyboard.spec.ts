// The page without a mouse, and on a phone.
import { expect, type Locator, type Page } from "@playwright/test";
import { example, test } from "./studio";

/** Presses Tab until a control has the focus, and then some other key. */
async function press(page: Page, control: Locator, key = "Enter"): Promise<void> {
  await expect(control).toBeEnabled();
  for (let presses = 0; !(await control.evaluate((element) => element === document.activeElement)); presses++) {
    expect(presses, "presses of Tab").toBeLessThan(250);
    if (await page.evaluate(() => document.activeElement?.closest(".cm-editor"))) await page.keyboard.press("Escape");
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press(key);
}

test("do each job with the keyboard alone", async ({ studio, page }) => {
  const use = (name: string | RegExp): Promise<void> => press(page, studio.button(name).first());
  const type = async (label: string, text: string): Promise<void> => {
    await press(page, page.getByLabel(label, { exact: true }), "ControlOrMeta+a");
    await page.keyboard.type(text);
  };
  await type("Roll or question", "2d6");
  await use("At least");
  await expect(studio.region("Odds").locator("svg desc").nth(8)).toHaveText("10: 16.67%");

  await use("Build");
  await use("Remove Armor");
  await type("Search", "flight");
  await use("Add Flight");
  await expect(studio.region("Sheet").getByRole("article", { name: "Flight" })).toBeVisible();

  await use("Write");
  await use("Run the tests");
  await expect(studio.region("Trials")).toContainText("1 passed");

  await use("Balance");
  await type("Fights", "20");
  await page.keyboard.press("Enter");
  await use("Read it");
  await expect(page.getByRole("dialog")).toContainText("Winner: heroes");
  await page.keyboard.press("Escape");
  await expect(studio.button("Read it").first()).toBeFocused();

  await use("Play");
  await type("Seed", "3");
  await use("Start the fight");
  await use(/^Leave it to Cowl/);
  await expect(page.getByRole("log")).toContainText("Keep which card?");
  await use("Why?");
  await expect(page.getByRole("dialog", { name: "Why?" })).toBeVisible();
});

test("no view is wider than a phone", async ({ studio, page }) => {
  const expectToFit = async (): Promise<void> => {
    await expect(page.locator('[aria-busy="true"]')).toHaveCount(0);
    const overflow = (element: Element): number => element.scrollWidth - element.clientWidth;
    expect(await page.locator("main").evaluate(overflow)).toBe(0);
    expect(await page.locator("html").evaluate(overflow)).toBe(0);
  };
  await page.setViewportSize({ width: 360, height: 740 });
  for (const view of ["Odds", "Build", "Write", "Manual", "Balance"]) {
    await studio.go(view);
    await expectToFit();
  }
  await page.getByLabel("Fights", { exact: true }).fill("20");
  await studio.button("Run the fights").click();
  await expect(studio.region("Findings")).toContainText("20 fights");
  await expectToFit();
  await studio.go("Play");
  await studio.button("Start the fight").click();
  await expect(studio.region("Turn")).toBeInViewport();
  await expectToFit();
});

test("lines that a phone's keyboard types at once change nothing else", async ({ studio, page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await studio.go("Write");
  await studio.editor.press("ControlOrMeta+End");
  await expect(page.locator(".cm-gap")).toBeAttached();
  await page.keyboard.insertText("\n# one\n# two\n");
  expect(await studio.download("Download")).toBe(`${example}\n# one\n# two\n`);
});
