/** The file holds each of its parts gzipped, in Z85 with ~ for <, over several elements. */

export type Parts = Record<string, { text: string; size: number }>;

const DIGITS =
  "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&~>()[]{}@%$#";
const VALUES = Uint8Array.from({ length: 128 }, (_, code) =>
  DIGITS.indexOf(String.fromCharCode(code)),
);

/** Five digits give four bytes. */
function decoded(text: string): ArrayBuffer {
  const words = new DataView(new ArrayBuffer((text.length / 5) * 4));
  for (let start = 0; start < text.length; start += 5) {
    let word = 0;
    for (let index = start; index < start + 5; index++) {
      word = word * 85 + (VALUES[text.charCodeAt(index)] ?? 0);
    }
    words.setUint32((start / 5) * 4, word);
  }
  return words.buffer;
}

export async function unpacked(parts: Parts, name: string): Promise<Uint8Array<ArrayBuffer>> {
  const { text, size } = parts[name] ?? { text: "", size: 0 };
  const bytes = new Uint8Array(decoded(text), 0, size);
  const stream = new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}
