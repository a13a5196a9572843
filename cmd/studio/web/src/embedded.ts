// What the build tool puts in the page.

function contentOf(id: string): string {
  return document.getElementById(id)?.textContent ?? "";
}

export const embedded = JSON.parse(contentOf("data")) as { worker: string; manual: Record<string, string> };

export function packedEngine(): string {
  return contentOf("engine");
}
