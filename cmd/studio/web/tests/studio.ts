// Drives the page from file://, and the command line beside it.
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

export const address = pathToFileURL(process.env.STUDIO_PAGE ?? "").href;
export const examples = join(import.meta.dirname, "../../../../examples");
export const example = readFileSync(join(import.meta.dirname, "../src/example.cowl"), "utf8");

export const games = ["supers3d6", "roughmagic", "pool25d6", "supersred", "murpg"];

export class Studio {
  constructor(
    readonly page: Page,
    /** Where downloads go, and where the command line runs. */
    readonly folder: string,
  ) {}

  button(name: string | RegExp, within: Locator | Page = this.page): Locator {
    return within.getByRole("button", { name, exact: true });
  }

  region(name: string): Locator {
    return this.page.getByRole("region", { name, exact: true });
  }

  get editor(): Locator {
    return this.page.getByLabel("Text of the file");
  }

  async go(tab: string): Promise<void> {
    await this.button(tab, this.page.getByRole("navigation", { name: "Views" })).click();
  }

  async use(rules: string): Promise<void> {
    await this.page.getByRole("combobox", { name: "Rules" }).selectOption(rules);
  }

  /** Replaces the text in the editor. */
  async write(text: string): Promise<void> {
    await this.editor.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  /** Clicks a button that downloads a file, and returns that file's text. */
  async download(button: string, within?: Locator): Promise<string> {
    const started = this.page.waitForEvent("download");
    await this.button(button, within).click();
    const file = await started;
    const path = join(this.folder, file.suggestedFilename());
    await file.saveAs(path);
    return readFileSync(path, "utf8");
  }

  async pick(button: string, path: string | string[]): Promise<void> {
    const chooser = this.page.waitForEvent("filechooser");
    await this.button(button).click();
    await (await chooser).setFiles(path);
  }

  async openFolder(path: string): Promise<void> {
    await this.go("Write");
    await this.pick("Open a folder", path);
    await expect(this.page.getByRole("status").first()).toContainText("Opened");
  }

  put(name: string, content: string | Buffer): string {
    const path = join(this.folder, name);
    writeFileSync(path, content);
    return path;
  }

  read(name: string): string {
    return readFileSync(join(this.folder, name), "utf8");
  }

  cowl(args: string[], input = ""): string {
    return execFileSync(process.env.STUDIO_COWL ?? "", args, {
      cwd: this.folder,
      input,
      encoding: "utf8",
      stdio: "pipe",
    });
  }
}

/** Every test also fails if the page throws, or asks the network for anything. */
export const test = base.extend<{ studio: Studio }>({
  studio: async ({ page }, use, info) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => /^(file|blob|data):/.test(request.url()) || faults.push(request.url()));
    page.on("dialog", (dialog) => void dialog.accept());
    mkdirSync(info.outputDir, { recursive: true });
    const studio = new Studio(page, info.outputDir);
    studio.put("night-owl.cowl", example);
    await page.goto(address);
    await use(studio);
    expect(faults).toEqual([]);
  },
});

/** Rounds the fractions in a text, since processors may differ in the last digit. */
export function rounded(text: string): string {
  return text.replace(/\d+\.\d+(e-\d+)?/g, (number) => Number(number).toPrecision(9));
}
