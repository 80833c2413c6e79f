/** Reads and writes the line `/w name text`. A name with spaces stands in quotes, so none can be mistaken. */

const COMMAND = /^\/(?:w|whisper|r)(?: +|$)/i;
const ADDRESSED = /^(?:["„“”«»]([^"„“”«»]+)["„“”«»]|([^\s"„“”«»:,]+))[:,]? +(.+)$/;

/** Null if the line is no whisper. Its text is empty if it lacks a part. */
export function readWhisper(line: string): { name: string; text: string } | null {
  if (!COMMAND.test(line)) return null;
  // An `/r` is still there only if there was nobody to reply to.
  const [, quoted, bare, text] = (!/^\/r/i.test(line) && ADDRESSED.exec(line.replace(COMMAND, ""))) || [];
  return { name: quoted ?? bare ?? "", text: text ?? "" };
}

export function whisperTo(name: string): string {
  return name.includes(" ") ? `/w "${name}" ` : `/w ${name} `;
}
