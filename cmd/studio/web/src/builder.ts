// The builder's edits. Each is made to the open file's text, so Build and Write may be used in any order.
import { batch, signal } from "@preact/signals";
import { ask, reasonOf } from "./engine";
import type { Edit, Listing, Offer } from "./protocol";
import { files, notice, openFile, project, setFile } from "./workspace";

/** The text before and after each edit, for undoing. */
const history = signal<{ file: string; before: string; after: string }[]>([]);
export const editsUnderWay = signal(0);
/** An entry is found by its place, which a removal or an undo may change. These count those asked for, and those made. */
export const shiftsAsked = signal(0);
export const shiftsMade = signal(0);
let queue = Promise.resolve();

let refusal: typeof notice.value;

/** Makes a change once those before it are done. */
export function edit(change: Edit, ifRefused?: () => void): void {
  const file = openFile.value;
  const shifts = change.do === "remove" ? 1 : 0;
  editsUnderWay.value++;
  shiftsAsked.value += shifts;
  queue = queue.then(async () => {
    const before = files.value[file] ?? "";
    let after = before;
    try {
      after = await ask("edit", { ...change, ...project.value, file });
      if (notice.value === refusal) notice.value = undefined;
    } catch (error) {
      refusal = { text: reasonOf(error), isError: true };
      notice.value = refusal;
      ifRefused?.();
    }
    batch(() => {
      if (after !== before && files.value[file] === before) {
        history.value = [...history.value, { file, before, after }];
        setFile(file, after);
      }
      shiftsMade.value += shifts;
      editsUnderWay.value--;
    });
  });
}

export function canUndo(): boolean {
  const last = history.value.at(-1);
  return editsUnderWay.value === 0 && last?.file === openFile.value && last.after === files.value[last.file];
}

export function undo(): void {
  const last = history.value.at(-1);
  if (!last || !canUndo()) return;
  batch(() => {
    history.value = history.value.slice(0, -1);
    setFile(last.file, last.before);
    shiftsAsked.value++;
    shiftsMade.value++;
  });
}

/** Adds a trait at its lowest level. */
export function take(path: number[], { noun, name, listing }: Offer): void {
  const [lowest = ""] = listing.levels;
  const showsLevel = listing.levels.length > 1 || lowest !== "1";
  edit({ path, do: "add", noun, name, value: showsLevel && /^-?\d+$/.test(lowest) ? lowest : "" });
}

/** Returns the level above or below one, if there is any. Without a listing, any number will do. */
export function nextLevel(level: number, direction: 1 | -1, listing?: Listing): number | undefined {
  const levels =
    listing?.levels
      .map(Number)
      .filter(Number.isInteger)
      .sort((a, b) => a - b) ?? [];
  if (!listing || (listing.anyLevel && level + direction >= (levels[0] ?? 1))) return level + direction;
  return direction === 1 ? levels.find((other) => other > level) : levels.findLast((other) => other < level);
}

export function pricesOf({ listing }: Offer, costs = listing.costs): string {
  const mostShown = 5;
  if (costs.includes("")) return "price varies";
  if (costs.every((cost) => cost === "0")) return "free";
  const hasMore = listing.anyLevel || costs.length > mostShown;
  return costs.slice(0, mostShown).join(" · ") + (hasMore ? " …" : "");
}
