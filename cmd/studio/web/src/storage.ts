// Keeps the user's work in the browser. It never writes over what it cannot read, or what another tab has written.
import type { Files } from "./protocol";

/** A stored format: raise the version, and migrate in parseWork, to change it. */
export interface Work {
  version: 1;
  files: Files;
  /** The game in play, as the command line saves it, or "". */
  game: string;
}

export type Trouble = "blocked" | "full" | "unreadable" | "other tab";

export const workKey = "cowl-studio.work";
const viewKey = "cowl-studio.view";
const storyKey = "cowl-studio.story";

/** A sum that shows whether a text has been changed. Links hold it, so it must stay as it is. */
export function checksum(text: string): number {
  return new TextEncoder().encode(text).reduce((sum, byte) => (sum * 31 + byte) % 1_000_000_007, 0);
}

export function isFiles(value: unknown): value is Files {
  const isRecord = typeof value === "object" && value !== null && !Array.isArray(value);
  return isRecord && Object.values(value).every((text) => typeof text === "string");
}

function parseWork(text: string): Work | undefined {
  try {
    const work = JSON.parse(text) as Partial<Work>;
    return work.version === 1 && isFiles(work.files) && typeof work.game === "string" ? (work as Work) : undefined;
  } catch {
    return undefined;
  }
}

/** What this tab last read or wrote. */
let lastSeen: string | null = null;
let isUnreadable = false;

export function storedText(): string {
  return lastSeen ?? "";
}

export function readWork(): { work?: Work; trouble?: Trouble } {
  try {
    lastSeen = localStorage.getItem(workKey);
  } catch {
    return { trouble: "blocked" };
  }
  const work = lastSeen === null ? undefined : parseWork(lastSeen);
  isUnreadable = lastSeen !== null && !work;
  return isUnreadable ? { trouble: "unreadable" } : { work };
}

/** Lets the next write replace what could not be read. */
export function giveUpUnreadable(): void {
  isUnreadable = false;
}

export function writeWork(work: Work): Trouble | undefined {
  if (isUnreadable) return "unreadable";
  try {
    if (localStorage.getItem(workKey) !== lastSeen) return "other tab";
    const text = JSON.stringify(work);
    localStorage.setItem(workKey, text);
    lastSeen = text;
    return undefined;
  } catch (error) {
    if (!(error instanceof DOMException && error.name === "QuotaExceededError")) return "blocked";
    if (localStorage.getItem(storyKey) === null) return "full";
    localStorage.removeItem(storyKey);
    return writeWork(work);
  }
}

/** Returns the story that was stored with a game, if it is whole. It gives way to work, so it may be lost without a word. */
export function readStory(game: string): string | undefined {
  try {
    const { version, sum, story } = JSON.parse(localStorage.getItem(storyKey) ?? "") as Record<string, unknown>;
    return version === 1 && typeof story === "string" && sum === checksum(game + story) ? story : undefined;
  } catch {
    return undefined;
  }
}

export function writeStory(game: string, story: string): void {
  try {
    localStorage.setItem(storyKey, JSON.stringify({ version: 1, sum: checksum(game + story), story }));
  } catch {
    // writeWork reports storage that is full or blocked.
  }
}

/** Returns what was last in view and typed in the forms. None of it is work, so it may be lost without a word. */
export function readView(): Record<string, string> {
  try {
    const view = JSON.parse(localStorage.getItem(viewKey) ?? "{}") as unknown;
    return isFiles(view) && view.version === "1" ? view : {};
  } catch {
    return {};
  }
}

export function writeView(name: string, value: string): void {
  try {
    localStorage.setItem(viewKey, JSON.stringify({ ...readView(), version: "1", [name]: value }));
  } catch {
    // writeWork reports storage that is full or blocked.
  }
}
