// Odds, checked against the command line.
import { expect } from "@playwright/test";
import { rounded, test } from "./studio";

test("ask the odds", async ({ studio, page }) => {
  const odds = studio.region("Odds");
  const ask = async (code: string, sweep = ""): Promise<void> => {
    await page.getByLabel("Roll or question").fill(code);
    await page.getByLabel("For each").fill(sweep);
    await expect(odds).toHaveAttribute("aria-busy", "false");
  };
  const expectSameAs = async (...args: string[]): Promise<void> => {
    expect(rounded(await studio.download("Download CSV"))).toBe(rounded(studio.cowl([...args, "--csv"])));
  };
  await expect(odds.getByRole("img", { name: "Odds of 3d6 vs 2d10 vs 4d6kh3" })).toBeVisible();
  await expectSameAs("odds", "3d6 vs 2d10 vs 4d6kh3");

  await ask("2d6");
  await studio.button("At least").click();
  await expect(odds.locator("svg desc").nth(8)).toHaveText("10: 16.67%");
  await studio.button("At most").click();
  await expect(odds.locator("svg desc").nth(8)).toHaveText("10: 91.67%");

  await ask("3d6 + bonus >= target", "bonus = 0..2; target = 12, 13");
  await expectSameAs("odds", "3d6 + bonus >= target", "--for", "bonus=0..2", "--for", "target=12,13");
  await ask('if w == "a b" then d6 else d8', 'w = "a b", "c"');
  await expectSameAs("odds", 'if w == "a b" then d6 else d8', "--for", 'w="a b","c"');
  await ask("melee(NightOwl, Electron).hit");
  await expectSameAs("odds", "-r", "night-owl.cowl", "melee(NightOwl, Electron).hit");
  await ask("3d6 +");
  await expect(odds).toContainText("Error:");

  await ask("1d100000000 > 5");
  await studio.button("Estimate it").click();
  await expect(odds).toContainText("Estimate, from 10000 trials");
  await expectSameAs("sim", "--seed", "1", "1d100000000 > 5");
});

test("compare rolls by the chance of at least each number", async ({ studio, page }) => {
  const odds = studio.region("Odds");
  await page.getByLabel("Roll or question").fill("2d6 vs 2 * 1d6");
  await expect(odds.getByRole("img", { name: "Odds of 2d6 vs 2 * 1d6" })).toBeVisible();
  await studio.button("At least").click();
  await expect(odds.getByRole("row", { name: /^9 / })).toHaveText(["9", "27.78%", "33.33%"].join(""));
  await studio.button("At most").click();
  await expect(odds.getByRole("row", { name: /^9 / })).toHaveText(["9", "83.33%", "66.67%"].join(""));
});

test("roll, and see why", async ({ studio, page }) => {
  await page.getByLabel("Roll or question").fill("NightOwl.Move");
  await expect(studio.region("Odds").getByRole("img", { name: "Odds of NightOwl.Move" })).toBeVisible();
  await studio.button("Roll it").click();
  const trace = studio
    .cowl(["roll", "--why", "-r", "night-owl.cowl", "NightOwl.Move"])
    .trim()
    .split(/\s*\n\s*/);
  await expect(page.getByRole("status", { name: "Roll" })).toContainText(trace.pop() ?? "?");
  await studio.button("Why?").click();
  await expect(page.locator(".happening")).toHaveText(trace);
});

test("plain dice have odds while the rules have an error", async ({ studio, page }) => {
  await studio.go("Write");
  await studio.write("power {");
  await studio.go("Odds");
  await page.getByLabel("Roll or question").fill("1d4 + 1");
  await expect(studio.region("Odds").getByRole("img", { name: "Odds of 1d4 + 1" })).toBeVisible();
  await expect(page.getByRole("alert")).toContainText("The rules in use have an error");
});
