// Simulations, checked against the command line.
import { expect } from "@playwright/test";
import { join } from "node:path";
import { examples, games, rounded, test } from "./studio";

test("balance a fight in a game of one's own", async ({ studio, page }) => {
  const brawl = join(examples, "brawl");
  const findings = studio.region("Findings");
  await studio.openFolder(brawl);
  await page.getByLabel("Trait").selectOption("Thorns");
  await studio.button("Appraise").click();
  await expect(studio.region("Trials").getByRole("table").first()).toBeVisible();
  await studio.button("Try").click();
  await expect(studio.region("Trials")).toContainText("no faults");

  await studio.go("Balance");
  await page.getByLabel("Add to one side").selectOption("Ace");
  await page.getByLabel("Add to the other").selectOption("Brick");
  await studio.button("Run the fights").click();
  await expect(findings).toContainText("1000 fights");
  const expected = studio.cowl(["sim", "-r", brawl, "--seed", "1", "-n", "1000", "--csv", "Ace vs Brick"]);
  expect(rounded(await studio.download("Download CSV"))).toBe(rounded(expected));
  await studio.button("Read it").first().click();
  const told = studio.cowl(["sim", "-r", brawl, "--seed", "1", "-n", "1000", "Ace vs Brick"]);
  const seed = /A win for Ace.*--seed (\d+)/.exec(told)?.[1] ?? "?";
  const ending = /Winner: Ace.*/.exec(studio.cowl(["fight", "-r", brawl, "--seed", seed, "Ace vs Brick"]));
  await expect(page.getByRole("dialog")).toContainText(ending?.[0] ?? "an ending");
  await page.keyboard.press("Escape");

  await page.getByLabel("Fights", { exact: true }).fill("900000000");
  await studio.button("Run the fights").click();
  await expect(findings).toContainText(/12500 fights/);
  await studio.button("Stop").click();
  await expect(findings.getByRole("progressbar")).toBeHidden();
  await expect(findings).toContainText(/\d{5,} fights/);

  await page.getByLabel("Fights", { exact: true }).fill("200");
  await studio.go("Write");
  await studio.pick("Open files", studio.put("house.cowl", "patch power Weapon { cost = 9 }\n"));
  await expect(page.getByText("Opened house.cowl")).toBeVisible();
  await studio.button("brawl/rules.cowl").click();
  await studio.go("Balance");
  await page.getByLabel("House rule").selectOption("house.cowl");
  await studio.button("Compare").click();
  await expect(findings).toContainText("cost = 9");

  await studio.button("Find the best builds").click();
  const best = studio.cowl(["minmax", "-r", brawl, "--seed", "1", "--effort", "1", "-n", "200"]);
  await expect(findings).toContainText(/^character .*\{\n[^}]*/m.exec(best)?.[0] ?? "a sheet");
  await studio.button("Open in Build").first().click();
  await expect(page.getByLabel("Spent")).toHaveText(`${/and spends (\d+)/.exec(best)?.[1]} spent`);
});

test("run a round robin, and search for tactics", async ({ studio, page }) => {
  const brawl = join(examples, "brawl");
  const findings = studio.region("Findings");
  await studio.openFolder(brawl);
  await studio.go("Balance");
  await studio.button("Round robin").click();
  await expect(findings.getByRole("row", { name: /Brick/ }).first()).toContainText("%");

  await page.getByLabel("Add to one side").selectOption("Ace");
  await page.getByLabel("Add to the other").selectOption("Brick");
  await page.getByLabel("Search for better tactics first").check();
  await studio.button("Run the fights").click();
  await expect(findings).toContainText("1000 fights");
  const flags = ["--seed", "1", "-n", "1000", "--search", "all", "--csv"];
  const expected = studio.cowl(["sim", "-r", brawl, ...flags, "Ace vs Brick"]);
  expect(rounded(await studio.download("Download CSV"))).toBe(rounded(expected));
});

test("simulate the Showdown of each built-in game", async ({ studio, page }) => {
  await studio.go("Balance");
  await page.getByLabel("Fights", { exact: true }).fill("20");
  for (const game of games) {
    await studio.use(game);
    await studio.button("Showdown").click();
    await studio.button("Run the fights").click();
    await expect(studio.region("Findings")).toContainText("20 fights");
    const expected = studio.cowl(["sim", "-r", game, "--seed", "1", "-n", "20", "--csv", "Showdown"]);
    await expect.poll(async () => rounded(await studio.download("Download CSV"))).toBe(rounded(expected));
  }
});

test("compare a house rule with a built-in game, and then run its tests", async ({ studio, page }) => {
  const findings = studio.region("Findings");
  await studio.go("Write");
  await studio.write("use pool25d6\npatch descriptor Strongest { cost = 2 * level }\n");
  await studio.download("Download");
  await studio.go("Balance");
  await page.getByLabel("Fights", { exact: true }).fill("20");
  await studio.button(/^Compare this file with plain/).click();
  await expect(findings).toContainText("+ cost = 2 * level");
  await expect(findings).not.toContainText("Passed under");
  await studio.button(/^Run the tests of/).click();
  const summary = /Passed under.*/.exec(studio.cowl(["diff", "pool25d6", "night-owl.cowl"]));
  await expect(findings).toContainText(summary?.[0] ?? "a summary");
});
