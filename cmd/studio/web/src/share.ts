// Work on its way in and out of the page: files, folders and links.
import { deflateSync, inflateSync, strFromU8, strToU8, unzipSync, zipSync, type UnzipFileInfo } from "fflate";
import { ask, reasonOf } from "./engine";
import type { Files } from "./protocol";
import { checksum, isFiles } from "./storage";
import { addFiles, files, layer, notice, openFile, tab } from "./workspace";

const mostBytes = 2_000_000;
const mostFiles = 500;
const linkStart = "#cowl1=";
export const endings = [".cowl", ".lua", ".csv", ".tsv", ".md", ".txt"];

export function isUsable(path: string): boolean {
  const isPlain = path.split("/").every((part) => /^[^.\\\p{C}][^\\\p{C}]*$/u.test(part));
  return isPlain && path.length <= 300 && [...endings, ".starter"].some((end) => path.toLowerCase().endsWith(end));
}

function toBase64(bytes: Uint8Array): string {
  return btoa(strFromU8(bytes, true));
}

export function download(name: string, content: BlobPart): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = name.slice(name.lastIndexOf("/") + 1);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function downloadAll(): void {
  const entries = Object.entries(files.value).map(([name, text]) => [name, strToU8(text)] as const);
  download("cowl-files.zip", new Uint8Array(zipSync(Object.fromEntries(entries))));
}

export async function readText(file: File): Promise<string> {
  if (file.size > mostBytes) throw new Error(`${file.name} is larger than 2 MB, which is the most that can be opened`);
  return ask("decode", { name: file.name, data: toBase64(new Uint8Array(await file.arrayBuffer())) });
}

/** Returns the files in a zip, or else the file itself. */
async function unzipped(file: File): Promise<File[]> {
  if (file.webkitRelativePath || !/\.zip$/i.test(file.name)) return [file];
  let room = 10 * mostBytes;
  const filter = ({ name, originalSize }: UnzipFileInfo): boolean => {
    room -= originalSize;
    if (room < 0) throw new Error("too large");
    return !name.endsWith("/");
  };
  const entries = unzipSync(new Uint8Array(await file.arrayBuffer()), { filter });
  return Object.entries(entries).map(([name, bytes]) => new File([new Uint8Array(bytes)], name));
}

/** Adds the files that the user picked, and says which were left out. */
export async function openFiles(chosen: File[]): Promise<void> {
  const pathOf = (file: File): string => file.webkitRelativePath || file.name;
  let picked: File[];
  try {
    picked = (await Promise.all(chosen.map(unzipped))).flat();
  } catch {
    notice.value = { text: "That zip is damaged or too large. Unpack it, and open its folder.", isError: true };
    return;
  }
  const usable = picked.filter((file) => isUsable(pathOf(file)));
  if (usable.length > mostFiles) {
    notice.value = { text: `That is more than ${mostFiles} files. Open a smaller folder.`, isError: true };
    return;
  }
  const opened: Files = {};
  const faults: string[] = [];
  for (const file of usable) {
    try {
      opened[pathOf(file)] = await readText(file);
    } catch (error) {
      faults.push(`${reasonOf(error)}.`);
    }
  }
  if (usable.length < picked.length) {
    faults.push(
      `Left out ${picked.length - usable.length}: rules end in ${endings.join(", ")}, and a save opens in Play.`,
    );
  }
  const names = addFiles(opened);
  const what = names.length === 1 ? names[0] : `${names.length} files`;
  notice.value = { text: [`Opened ${what}.`, ...faults].join(" "), isError: faults.length > 0 };
}

/** Returns the files of a layer, and whatever files and folders those name. */
export function filesOf(layers: string[], from = files.value): Files {
  const all = Object.entries(from);
  const isUnder = (name: string, path: string): boolean => `${name}/`.startsWith(`${path}/`);
  const used: Files = {};
  const paths = new Set(layers);
  for (const path of paths) {
    for (const [name, text] of all.filter(([name]) => isUnder(name, path))) {
      used[name] = text;
      for (const [, target = ""] of text.matchAll(/^[^#\n]*\b(?:use|from|lua)\s+["“]([^"”#\n]+)/gm)) {
        paths.add(relativeTo(name, target));
      }
    }
  }
  return used;
}

/** Returns the path that one file means by a relative one. */
export function relativeTo(file: string, target: string): string {
  const parts = file.split("/").slice(0, -1);
  for (const part of target.split("/")) {
    if (part === "..") parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  return parts.join("/");
}

export function makeLink(): { link: string; names: string[] } {
  const shared = filesOf([openFile.value, layer.value]);
  const packed = deflateSync(strToU8(JSON.stringify({ files: shared, sum: checksum(JSON.stringify(shared)) })));
  const fragment = toBase64(packed).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return { link: location.href.replace(/#.*/, "") + linkStart + fragment, names: Object.keys(shared) };
}

function readLink(fragment: string): Files | undefined {
  try {
    const packed = strToU8(atob(fragment.replaceAll("-", "+").replaceAll("_", "/")), true);
    // A fixed buffer keeps a small link from unpacking into a huge text.
    const text = strFromU8(inflateSync(packed, { out: new Uint8Array(mostBytes) }));
    const { files: shared, sum } = JSON.parse(text) as { files: unknown; sum: unknown };
    if (!isFiles(shared) || sum !== checksum(JSON.stringify(shared))) return undefined;
    const names = Object.keys(shared);
    return names.length > 0 && names.length <= mostFiles && names.every(isUsable) ? shared : undefined;
  } catch {
    return undefined;
  }
}

/** Adds the files of the link that the page was opened with, if there is one. */
export function openLink(): void {
  const hash = location.hash;
  if (!hash.startsWith("#cowl")) return;
  history.replaceState(null, "", location.href.replace(/#.*/, ""));
  const shared = hash.startsWith(linkStart) ? readLink(hash.slice(linkStart.length)) : undefined;
  if (!shared) {
    const text =
      "This link is damaged, cut short, too large, or from a newer Cowl Studio. Ask for it again, or for the file.";
    notice.value = { text: `${text} Your own work is as it was.`, isError: true };
    return;
  }
  const names = addFiles(shared);
  tab.value = "Write";
  notice.value = { text: `The link added ${names.join(", ")}. Your own files are as they were.` };
}
