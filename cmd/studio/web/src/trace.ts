// Finds the part of a trace that explains a line of a story, or a figure on a sheet.
import type { Happening, StoryLine } from "./protocol";

/** A happening, after all those that it is inside. */
export type Path = Happening[];

export function pathsWhere(trace: Happening[], fits: (happening: Happening) => boolean): Path[] {
  return trace.flatMap((happening) => [
    ...(fits(happening) ? [[happening]] : []),
    ...pathsWhere(happening.inside, fits).map((path) => [happening, ...path]),
  ]);
}

/**
 * Returns the happening that a line tells of or, for a line that sums several up, the one that it follows.
 * The trace may start before the lines do, so lines that are alike are counted from the end.
 */
export function pathOfLine(trace: Happening[], lines: StoryLine[], index: number): Path {
  for (let i = index; i >= 0; i--) {
    const text = lines[i]?.text;
    const later = lines.slice(i + 1).filter((line) => line.text === text).length;
    const path = pathsWhere(trace, (happening) => [text, `“${text}”`].includes(happening.text)).at(-1 - later);
    if (path) return path;
  }
  // Its action began before these lines.
  return enclosingAction(pathsWhere(trace, ({ kind }) => kind === "roll").at(-1) ?? []);
}

/** Returns the start of a path, as far as its last action that worked out a number. */
export function enclosingAction(path: Path): Path {
  const hasWorking = ({ kind, isMinor }: Happening): boolean => !isMinor && (kind === "step" || kind === "roll");
  return path.slice(0, path.findLastIndex(({ kind, inside }) => kind === "action" && inside.some(hasWorking)) + 1);
}
