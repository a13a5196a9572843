// The game being played by hand. The engine holds it, and a save of it is stored after every step.
import { signal } from "@preact/signals";
import { ask, engineStarts } from "./engine";
import { Job } from "./hooks";
import type { Block, Files, Position } from "./protocol";
import { files, project, savedGame, setSavedGame } from "./workspace";

export interface LogEntry {
  id: number;
  asked: string;
  blocks: Block[];
  why: Block[];
}

const mostLogEntries = 200;

export const position = signal<Position | undefined>(undefined);
export const log = signal<LogEntry[]>([]);
export const step = new Job<void>();
/** The files as the game last read them. */
export const filesInPlay = signal<Files | undefined>(undefined);

/** Which start of the engine holds the game. */
let holder = -1;
let lastEntry = 0;

function send(asked: string, inputs: string[], start?: { seed: string } | { save: string }): Promise<void> {
  if (step.progress.value) return Promise.resolve();
  const isLost = holder !== engineStarts.value && savedGame.value !== "";
  const opening = start ?? (isLost ? { save: savedGame.value } : undefined);
  const rules = project.value;
  return step.start("Playing", async (options) => {
    const next = await ask("play", { ...rules, ...opening, inputs }, options);
    holder = engineStarts.value;
    const earlier = start ? [] : log.value.slice(-mostLogEntries);
    log.value = [...earlier, { id: ++lastEntry, asked, blocks: next.output, why: next.why }];
    position.value = next;
    if (opening || !filesInPlay.value || (inputs[0] === ":reload" && !next.failed)) filesInPlay.value = rules.files;
    if (next.save && next.save !== savedGame.value) setSavedGame(next.save);
  });
}

/** Takes one input of the prompt. The log shows it as `asked`. */
export function enter(input: string, asked = input): void {
  void send(asked, [input]);
}

export function startGame(inputs: string[], seed: string): Promise<void> {
  return send("", inputs, { seed });
}

export function openSave(save: string): Promise<void> {
  return send("", [], { save });
}

export function resumeGame(): void {
  if (!position.value && savedGame.value) void openSave(savedGame.value);
}

export function haveRulesChanged(): boolean {
  return Object.entries(filesInPlay.value ?? {}).some(([name, text]) => (files.value[name] ?? text) !== text);
}
