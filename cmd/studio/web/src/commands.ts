// Runs the prompt's commands for the page's forms.
import { ask, type CallOptions } from "./engine";
import type { Outcome, Project } from "./protocol";
import { project } from "./workspace";

/** An outcome, and the rules that it came from. */
export type Finding = Outcome & { rules: Project };

export async function run(
  input: string,
  options: CallOptions,
  rules: Project = project.value,
  from = "1",
): Promise<Finding> {
  return { ...(await ask("run", { ...rules, input, seed: from.trim() }, options)), rules };
}

export function anySeed(): string {
  return `${Math.ceil(Math.random() * 999_999)}`;
}

/** Quotes a flag's value, or a path, for the prompt. That would drop straight quotes inside it, and the language reads curly ones too. */
export function quoted(text: string): string {
  return `"${text.replace(/"([^"]*)"/g, "“$1”")}"`;
}

/** Returns the flags for a text like "n = 1..5; size = 2, 4". */
export function sweepFlags(sweeps: string): string {
  return sweeps
    .split(";")
    .filter((sweep) => sweep.trim())
    .map((sweep) => `--for ${quoted(sweep.trim().replace(/\s*=\s*/, "="))} `)
    .join("");
}
