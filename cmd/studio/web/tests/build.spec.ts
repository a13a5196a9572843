// The builder, checked against the command line.
import { expect } from "@playwright/test";
import { example, games, test } from "./studio";

test("build a character", async ({ studio, page }) => {
  const sheet = studio.region("Sheet");
  const expectSameTotal = async (): Promise<string> => {
    await expect(sheet).toHaveAttribute("aria-busy", "false");
    const total = await page.getByLabel("Spent").textContent();
    await studio.go("Write");
    const text = await studio.download("Download");
    const { spent } = JSON.parse(studio.cowl(["sheet", "--json", "-r", "night-owl.cowl", "NightOwl"])) as {
      spent: number;
    };
    expect(total).toBe(`${spent} spent`);
    await studio.go("Build");
    return text;
  };
  await studio.go("Build");
  await expect(sheet).toContainText("Night Owl");
  await expectSameTotal();

  await studio.button("Raise Strength").click();
  await page.getByLabel("Search").fill("blaster");
  await studio.button("Add Blaster").click();
  const blaster = sheet.getByRole("article", { name: "Blaster" });
  await studio.button(/power Blaster/, blaster).click();
  await blaster.getByLabel("Label").fill('<b>"Owl" {bolts}</b>');
  await blaster.getByLabel("Label").press("Enter");
  await expect(blaster).toContainText('(<b>"Owl" {bolts}</b>)');
  await studio.button(/^Add /, blaster).first().click();
  await expect(blaster.getByRole("article")).toBeVisible();
  await studio.button("Remove Armor").click();
  await expect(sheet).not.toContainText("Armor");
  await expect(sheet).toContainText("problem");

  const text = await expectSameTotal();
  expect(text).toContain("Strength = +3");
  expect(text.match(/#.*/g)).toEqual(example.match(/#.*/g));
  await studio.button("Print the sheet").click();
  await expect(page.frameLocator("iframe").getByRole("heading", { name: "Night Owl" })).toBeVisible();
  expect(await studio.download("Download")).toBe(studio.cowl(["sheet", "--html", "-r", "night-owl.cowl", "NightOwl"]));

  await page.keyboard.press("Escape");
  await studio.button("New sheet").click();
  await page.getByRole("dialog").getByLabel("Name").fill("Area 51");
  await studio.button("A blank minion").click();
  await expect(sheet.getByRole("heading", { level: 1 })).toHaveText("Area 51 minion");
});

test("quick clicks all count, and a price explains itself", async ({ studio, page }) => {
  const sheet = studio.region("Sheet");
  await studio.go("Build");
  await expect(sheet).toHaveAttribute("aria-busy", "false");
  await studio.button("Raise Mind").click();
  await studio.button("Raise Armor").dblclick();
  await studio.button("Remove Athletics").dblclick();
  await expect(sheet).not.toContainText("Athletics");
  await expect(sheet).toHaveAttribute("aria-busy", "false");
  await expect(sheet.getByRole("article", { name: "Armor" })).toContainText("20 pt");
  await expect(page.getByLabel("Spent")).toHaveText("39 spent");

  await studio.button("20 pt").click();
  await expect(page.locator('.happening[aria-current="true"]')).toContainText("price of Armor 3 = 20");
});

test("build in each game, at the prices that the catalogue gives", async ({ studio, page }) => {
  const sheet = studio.region("Sheet");
  const offers = studio.region("Catalogue").locator('[data-stale="false"] > button');
  const spent = async (): Promise<number> => {
    await expect(sheet).toHaveAttribute("aria-busy", "false");
    return parseInt((await page.getByLabel("Spent").textContent()) ?? "");
  };
  for (const game of games) {
    await studio.use(game);
    await studio.go("Build");
    await studio.button("New sheet").click();
    await page.getByRole("dialog").getByLabel("Name").fill(`Zed ${game}`);
    await expect(page.getByRole("dialog").getByLabel("Game")).toHaveValue(game);
    await studio.button("Character").click();
    await expect(sheet).toContainText(`Zed ${game}`);
    const label = await offers.filter({ hasText: "on the sheet" }).first().getAttribute("aria-label");
    await studio.button(label?.replace("Add", "Remove") ?? "?").click();
    const offer = offers.and(studio.button(label ?? "?")).filter({ hasNotText: "on the sheet" });
    await expect(offer).toBeVisible();
    const before = await spent();
    const price = parseInt(await offer.locator(".price").innerText());
    await offer.click();
    await expect(page.getByLabel("Spent")).toHaveText(`${before + price} spent`);

    await page.getByLabel("Search").fill("Tap Dancing");
    await studio.button(/Make up the/).click();
    await expect(sheet.getByRole("article", { name: "Tap Dancing" })).toBeVisible();
    const total = await spent();
    await studio.go("Write");
    await studio.download("Download");
    const printed = studio.cowl(["sheet", "--json", "-r", `zed-${game}.cowl`, `Zed ${game}`]);
    expect(JSON.parse(printed)).toMatchObject({ spent: total });
  }
});

test("a text needs no quotes, whatever it holds", async ({ studio, page }) => {
  await studio.go("Write");
  await studio.write("use supers3d6\ncharacter Zed { }\n");
  await studio.go("Build");
  await page.getByText("Other values").click();
  for (const text of ['Afraid of "heights" {and} owls', "Rash"]) {
    await page.getByLabel("Negative").fill(text);
    await page.getByLabel("Negative").press("Enter");
    await studio.go("Write");
    await expect(studio.editor).toContainText(text.slice(0, 4));
    await studio.download("Download");
    const printed = studio.cowl(["sheet", "--json", "-r", "night-owl.cowl", "Zed"]);
    expect(JSON.parse(printed)).toMatchObject({ values: { negative: text } });
    await studio.go("Build");
    await expect(page.getByLabel("Negative")).toHaveValue(text);
  }
});

test("a level steps through those that the rules allow, and an option takes words", async ({ studio, page }) => {
  const sheet = studio.region("Sheet");
  await studio.go("Write");
  await studio.write(`unit hero { }
trait power { option theme = none }
power Odd { levels = [1, 3, 5], cost = level }
power Open { cost = 10 * level }
hero Zed { power Odd, power Open }
`);
  await studio.go("Build");
  await studio.button("Raise Open").click();
  await studio.button("Raise Odd").click();
  await expect(page.getByLabel("Spent")).toHaveText("23 spent");
  await studio.button("Raise Odd").click();
  await expect(studio.button("Raise Odd")).toBeDisabled();

  await studio.button("power Odd", sheet).click();
  await page.getByLabel("Theme").fill("cold fire");
  await page.getByLabel("Theme").press("Enter");
  await studio.go("Write");
  await expect(studio.editor).toContainText('power Odd 5 { theme = "cold fire" }');
});
