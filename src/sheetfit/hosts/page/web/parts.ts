/** The file holds each of its parts gzipped, in base64. */

export type Parts = Record<string, string>;

export async function unpacked(parts: Parts, name: string): Promise<Uint8Array<ArrayBuffer>> {
  const text = atob(parts[name] ?? "");
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  const stream = new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}
