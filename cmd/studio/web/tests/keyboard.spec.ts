// The page without a mouse.
import { expect } from "@playwright/test";
import { test } from "./studio";

test("ask the odds with the keyboard alone", async ({ studio, page }) => {
  const tabTo = async (name: string): Promise<void> => {
    const control = page.getByLabel(name).or(studio.button(name));
    for (let presses = 0; presses < 40; presses++) {
      if (await control.evaluate((element) => element === document.activeElement)) return;
      await page.keyboard.press("Tab");
    }
    throw new Error(`Tab never reaches ${name}`);
  };
  await expect(studio.region("Odds").getByRole("img")).toBeVisible();
  await tabTo("Roll or question");
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.type("2d6");
  await tabTo("At least");
  await page.keyboard.press("Enter");
  await expect(studio.region("Odds").locator("svg title").nth(8)).toHaveText("10: 16.67%");
});
