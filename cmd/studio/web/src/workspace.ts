// The user's files, the rules in use, and the saving of both.
import { batch, computed, signal, type Signal } from "@preact/signals";
import example from "./example.cowl";
import type { Files, Project } from "./protocol";
import { giveUpUnreadable, readView, readWork, workKey, writeView, writeWork } from "./storage";

export const games: Record<string, string> = {
  supers3d6: "3D6 Supers",
  roughmagic: "Rough Magic",
  pool25d6: "The 25d6 System",
  supersred: "SUPERS! RED",
  murpg: "MURPG 2.0",
};

/** Returns a choice that lasts over a reload. */
export function remembered(name: string, first: string): Signal<string> {
  const choice = signal(readView()[name] ?? first);
  choice.subscribe((value) => writeView(name, value));
  return choice;
}

const stored = readWork();
const clashFolder = "opened";
const firstFile = "night-owl.cowl";

export const files = signal<Files>(stored.work?.files ?? { [firstFile]: example });
export const savedGame = signal(stored.work?.game ?? "");
export const trouble = signal(stored.trouble);
export const notice = signal<{ text: string; isError?: boolean; undo?: () => void; undoLabel?: string } | undefined>(
  undefined,
);
export const tab = remembered("tab", "Odds");

/** A file, or a built-in game. */
const chosen = remembered("chosen", firstFile);

export function has(name: string): boolean {
  return Object.hasOwn(files.value, name);
}

export function isRules(name: string): boolean {
  return /\.cowl$/i.test(name);
}

/** The file that Write and Build work on, or "". */
export const openFile = computed(() => (has(chosen.value) ? chosen.value : ""));

/** Returns the rules that a file is part of: a ruleset's whole folder, the file alone, or one that reads it. */
function layerOf(file: string): string | undefined {
  const all = Object.entries(files.value).filter(([name]) => isRules(name));
  const folder = file.slice(0, file.lastIndexOf("/") + 1);
  const isBeside = (name: string): boolean => name.startsWith(folder) && !name.slice(folder.length).includes("/");
  // Files that were only put in a folder to keep their names apart load as they did outside it.
  const isOwnFolder = folder !== "" && !new RegExp(`^${clashFolder}(-\\d+)?/$`).test(folder);
  const isInRuleset = isOwnFolder && all.some(([name, text]) => isBeside(name) && /^ruleset\s/m.test(text));
  if (isInRuleset && !/^use\s/m.test(files.value[file] ?? "")) return folder.slice(0, -1);
  if (isRules(file)) return file;
  return all.find(([, text]) => text.includes(`"${file.slice(folder.length)}`))?.[0];
}

export const layer = computed(() => {
  if (openFile.value) return layerOf(openFile.value) ?? "supers3d6";
  return Object.hasOwn(games, chosen.value) ? chosen.value : "supers3d6";
});

export const project = computed<Project>(() => ({ files: files.value, layer: layer.value }));

/** Returns the line that brings a layer into a file that is in no folder. */
export function useLine(name: string): string {
  return Object.hasOwn(games, name) ? `use ${name}` : `use "./${name}"`;
}

export function choose(fileOrGame: string): void {
  chosen.value = fileOrGame;
}

/** Where the editor should put its cursor, once it shows that file. */
export const wantedPlace = signal<{ file: string; line: number; from?: number } | undefined>(undefined);

export function showInEditor(place: { file: string; line: number; from?: number }): void {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  batch(() => {
    choose(place.file);
    tab.value = "Write";
    wantedPlace.value = place;
  });
}

let hasUnsavedWork = false;

function save(): void {
  trouble.value = writeWork({ version: 1, files: files.value, game: savedGame.value });
  hasUnsavedWork = trouble.value !== undefined;
}

export function setFile(name: string, text: string): void {
  files.value = { ...files.value, [name]: text };
  save();
}

export function setSavedGame(game: string): void {
  savedGame.value = game;
  save();
}

export function removeFile(name: string): void {
  const text = files.value[name] ?? "";
  batch(() => {
    files.value = Object.fromEntries(Object.entries(files.value).filter(([other]) => other !== name));
    choose(Object.keys(files.value)[0] ?? "");
  });
  save();
  notice.value = { text: `Deleted ${name}.`, undo: () => addFiles({ [name]: text }) };
}

export function renameFile(old: string, name: string): void {
  batch(() => {
    files.value = Object.fromEntries(
      Object.entries(files.value).map(([key, text]) => [key === old ? name : key, text]),
    );
    choose(name);
  });
  save();
}

export function isTaken(name: string): boolean {
  const overlaps = (other: string): boolean => `${other}/`.startsWith(`${name}/`) || name.startsWith(`${other}/`);
  return Object.hasOwn(games, name) || Object.keys(files.value).some(overlaps);
}

export function freeName(name: string): string {
  const [, stem = name, ending = ""] = /^(.*)(\.[^./]*)$/.exec(name) ?? [];
  let free = name;
  for (let n = 2; isTaken(free); n++) free = `${stem}-${n}${ending}`;
  return free;
}

/**
 * Adds files beside the user's own, and opens the first that has rules. If a name is taken by another text, a lone
 * file gets a new name. Several go in a new folder, so that they still find each other.
 */
export function addFiles(added: Files): string[] {
  const names = Object.keys(added);
  const isBlocked = (name: string): boolean => {
    const folders = name.split("/").slice(0, -1);
    return Object.hasOwn(games, folders[0] ?? "") || folders.some((_, i) => has(folders.slice(0, i + 1).join("/")));
  };
  const clashes = names.some((name) => isBlocked(name) || (isTaken(name) && files.value[name] !== added[name]));
  const folder = freeName(clashFolder);
  const place = (name: string): string => {
    if (!clashes) return name;
    return names.length === 1 && !isBlocked(name) ? freeName(name) : `${folder}/${name}`;
  };
  const placed = Object.fromEntries(Object.entries(added).map(([name, text]) => [place(name), text]));
  const placedNames = Object.keys(placed);
  batch(() => {
    files.value = { ...files.value, ...placed };
    choose(placedNames.find(isRules) ?? placedNames[0] ?? chosen.value);
  });
  save();
  return placedNames;
}

/** Takes in what another tab has stored. Where a file differs, this tab's is kept as a copy. */
export function keepBothTabs(): void {
  const theirs = readWork().work;
  const ours = files.value;
  files.value = { ...ours, ...theirs?.files };
  for (const [name, text] of Object.entries(ours)) {
    if (files.value[name] === text) continue;
    const copy = freeName(name);
    files.value = { ...files.value, [copy]: text };
    if (chosen.value === name) choose(copy);
  }
  if (theirs?.game && theirs.game !== savedGame.value) {
    if (savedGame.value) {
      const name = freeName("other-tab.json");
      files.value = { ...files.value, [name]: theirs.game };
      notice.value = { text: `The other tab's game is kept in Write, as ${name}.` };
    } else {
      savedGame.value = theirs.game;
    }
  }
  save();
}

export function replaceUnreadable(): void {
  giveUpUnreadable();
  save();
}

addEventListener("storage", (event) => {
  if (event.key === workKey || event.key === null) trouble.value = "other tab";
});

addEventListener("beforeunload", (event) => {
  if (hasUnsavedWork) event.preventDefault();
});
