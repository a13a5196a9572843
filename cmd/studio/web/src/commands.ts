// Runs the prompt's commands for the page's forms.
import { ask, type CallOptions } from "./engine";
import type { Outcome, Project } from "./protocol";
import { project, remembered } from "./workspace";

export const seed = remembered("seed", "1");

export function run(
  input: string,
  options: CallOptions,
  rules: Project = project.value,
  from = seed.value,
): Promise<Outcome> {
  return ask("run", { ...rules, input, seed: from.trim() }, options);
}

/** Quotes a flag's value, or a path, for the prompt. */
export function quoted(text: string): string {
  return text.includes('"') ? `'${text}'` : `"${text}"`;
}

/** Returns the flags for a text like "n = 1..5; size = 2, 4". */
export function sweepFlags(sweeps: string): string {
  return sweeps
    .split(";")
    .filter((sweep) => sweep.trim())
    .map((sweep) => `--for ${quoted(sweep.trim().replace(/\s*=\s*/, "="))} `)
    .join("");
}
