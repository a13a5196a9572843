import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Builds the page and the command line, unless STUDIO_PAGE and STUDIO_COWL name ones to use. */
export default function setup(): () => void {
  const folder = mkdtempSync(join(tmpdir(), "cowl-studio-"));
  const go = (...args: string[]): void => {
    execFileSync("go", args, { cwd: join(import.meta.dirname, "../../../.."), stdio: "inherit" });
  };
  if (!process.env.STUDIO_PAGE) {
    process.env.STUDIO_PAGE = join(folder, "cowl.html");
    go("run", "./cmd/studio", "-o", process.env.STUDIO_PAGE);
  }
  if (!process.env.STUDIO_COWL) {
    process.env.STUDIO_COWL = join(folder, "cowl");
    go("build", "-o", process.env.STUDIO_COWL, "./cmd/cowl");
  }
  return () => rmSync(folder, { recursive: true });
}
