// The story of the game in play. It is stored beside the game, with enough saves to undo after a reload.
import { signal } from "@preact/signals";
import type { Block, Happening, Position } from "./protocol";
import { checksum, readStory, writeStory } from "./storage";
import { savedGame, trouble } from "./workspace";

export interface Entry {
  id: number;
  asked: string;
  blocks: Block[];
  why: Happening[];
  /** The game after this entry, or "" if there was no room to store that. */
  save: string;
  /** The checksum of that save. */
  sum: number;
  isUndone: boolean;
}

const mostEntries = 200;
/** In characters. Beyond the first, entries are stored without their traces and saves, and beyond the second not at all. */
const roomForWholeEntries = 400_000;
const roomForEntries = 600_000;

export const story = signal(JSON.parse(readStory(savedGame.value) ?? "[]") as Entry[]);

export function restoreStory(entries: Entry[]): void {
  story.value = entries;
  store();
}

function store(): void {
  if (!trouble.value) writeStory(savedGame.value, packed(story.value));
}

export function addEntry(asked: string, { output, why, save }: Position): void {
  const last = story.value.at(-1);
  const sum = checksum(save);
  if (asked || output.length > 0 || sum !== last?.sum) {
    const entry = { id: (last?.id ?? 0) + 1, asked, blocks: output, why, save, sum, isUndone: false };
    story.value = [...story.value.slice(-mostEntries), entry];
  }
  store();
}

/** Marks what has followed a save as taken back. */
export function markUndone(save: string): void {
  const sum = checksum(save);
  const kept = story.value.findLastIndex((entry) => !entry.isUndone && entry.sum === sum);
  // If no entry has that save, it is not known which are still in the past, so none may be gone back to.
  const mark = (entry: Entry, i: number): Entry =>
    kept < 0 ? { ...entry, save: "" } : { ...entry, isUndone: entry.isUndone || i > kept };
  story.value = story.value.map(mark);
}

/** Returns the entry from before the last step. */
export function earlierEntry(): Entry | undefined {
  const now = story.value.at(-1)?.sum;
  return story.value.findLast((entry) => !entry.isUndone && entry.sum !== now);
}

function packed(entries: Entry[]): string {
  const texts: string[] = [];
  let size = 0;
  for (const entry of entries.toReversed()) {
    let text = size < roomForWholeEntries ? JSON.stringify(entry) : "";
    if (!text || size + text.length > roomForWholeEntries) text = JSON.stringify({ ...entry, why: [], save: "" });
    size += text.length;
    if (size > roomForEntries) break;
    texts.unshift(text);
  }
  return `[${texts.join()}]`;
}
