// The manual's pages: searching them, and making the tutorial's examples work in this page.
import { marked, type Tokens } from "marked";
import { manualPage } from "./embedded";
import { slug } from "./recipes";
import { addFiles, choose, files, has, setFile } from "./workspace";

export function titleOf(path: string): string {
  return /^# (.*)/m.exec(manualPage(path))?.[1] ?? path;
}

export interface Section {
  path: string;
  heading: string;
  anchor: string;
  /** In lower case. */
  text: string;
}

export function sectionsOf(path: string): Section[] {
  const sections: Section[] = [];
  for (const token of marked.lexer(manualPage(path))) {
    if (token.type === "heading") {
      const heading = (token as Tokens.Heading).text.replaceAll("`", "");
      sections.push({ path, heading, anchor: slug(heading), text: "" });
    }
    const section = sections.at(-1);
    if (section) section.text += token.raw.toLowerCase();
  }
  return sections;
}

/** Returns the sections that have every word, and first those that have one in their heading. */
export function search(sections: Section[], wanted: string): Section[] {
  const words = wanted.toLowerCase().split(/\s+/).filter(Boolean);
  const inHeading = ({ heading }: Section): number =>
    words.filter((word) => heading.toLowerCase().includes(word)).length;
  return sections
    .filter(({ text }) => words.every((word) => text.includes(word)))
    .sort((a, b) => inHeading(b) - inHeading(a));
}

/** A block of rules that the tutorial saves as a file, or adds to one. */
export interface Lesson {
  file: string;
  text: string;
}

/** Returns a lesson for each of a page's blocks of code, or nothing for a block that is not one. */
export function lessonsOf(path: string): (Lesson | undefined)[] {
  const blocks = marked.lexer(manualPage(path)).filter((token) => token.type === "code") as Tokens.Code[];
  return blocks.map(({ lang = "", text }) => {
    const file = /^cowl (?:file|append)=(\S+)/.exec(lang)?.[1];
    return file ? { file, text } : undefined;
  });
}

/** What the user's file is called, where the tutorial's name for it was taken. */
const ownNames = new Map<string, string>();

/**
 * Opens the file of the last of some lessons, and gives it those lessons that it lacks. It only ever adds, so the user's
 * own changes stay. A lesson is known by its first declaration.
 */
export function openLessons(lessons: Lesson[]): void {
  for (const { file, text } of lessons) {
    const name = ownNames.get(file) ?? file;
    const old = files.value[name] ?? "";
    const firstLines = lessons.filter((lesson) => lesson.file === file).map((lesson) => markOf(lesson.text));
    if (!has(name) || !old.includes(firstLines[0] ?? "")) {
      ownNames.set(file, addFiles({ [file]: `${withOwnNames(text)}\n` })[0] ?? file);
    } else if (!old.includes(markOf(text))) {
      setFile(name, `${old.trimEnd()}\n\n${text}\n`);
    }
    choose(ownNames.get(file) ?? file);
  }
}

function markOf(lesson: string): string {
  return /^(?!use )\w[^{=\n]*/m.exec(lesson)?.[0] ?? lesson;
}

function withOwnNames(text: string): string {
  return [...ownNames].reduce((changed, [file, own]) => changed.replaceAll(`"./${file}"`, `"./${own}"`), text);
}
