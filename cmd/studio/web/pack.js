// Prints a file compressed, as text that may stand in a script element. src/unpack.ts reads it back.
//
// Each character carries seven bits, since base 64 would make the page a megabyte larger. The three characters that
// HTML would change or act on have 128 added.
import { readFileSync } from "node:fs";
import { brotliCompressSync, constants } from "node:zlib";

const params = { [constants.BROTLI_PARAM_QUALITY]: 7, [constants.BROTLI_PARAM_LGWIN]: 24 };
const bytes = brotliCompressSync(readFileSync(process.argv[2]), { params });

const codes = Buffer.alloc(Math.ceil((bytes.length * 8) / 7));
for (let i = 0; i < codes.length; i++) {
  const bit = i * 7;
  const pair = bytes[bit >> 3] | ((bytes[(bit >> 3) + 1] ?? 0) << 8);
  const code = (pair >> (bit & 7)) & 127;
  codes[i] = "\0\r<".includes(String.fromCharCode(code)) ? code + 128 : code;
}
process.stdout.write(codes.toString("latin1"));
