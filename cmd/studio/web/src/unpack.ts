import { decompress, initSync } from "brotli-dec-wasm/web";
import * as decoder from "brotli-dec-wasm/web/bg.wasm";

/** Returns the file that ../pack.js made a text of. */
export function unpack(text: string): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(Math.floor((text.length * 7) / 8));
  let bits = 0;
  let bitCount = 0;
  let length = 0;
  for (let i = 0; i < text.length; i++) {
    bits |= (text.charCodeAt(i) & 127) << bitCount;
    bitCount += 7;
    if (bitCount >= 8) {
      bytes[length++] = bits;
      bits >>= 8;
      bitCount -= 8;
    }
  }
  initSync({ module: (decoder as unknown as { default: BufferSource }).default }); // the bundler gives its bytes
  return decompress(bytes) as Uint8Array<ArrayBuffer>;
}
