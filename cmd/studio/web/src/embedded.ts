// What the build tool puts in the page.

declare global {
  interface Window {
    firstWorker?: Worker;
  }
}

function contentOf(id: string): string {
  return document.getElementById(id)?.textContent ?? "";
}

export function newWorker(): Worker {
  const script = new Blob([JSON.parse(contentOf("worker")) as string], { type: "text/javascript" });
  return new Worker(URL.createObjectURL(script));
}

export function packedEngine(): string {
  return contentOf("engine");
}

let manual: Record<string, string> | undefined;

/** Returns the Markdown of a page of the manual, or "". */
export function manualPage(path: string): string {
  manual ??= JSON.parse(contentOf("manual")) as Record<string, string>;
  return manual[path] ?? "";
}
