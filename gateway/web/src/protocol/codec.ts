/** Turns intents into binary frames, and frames into state. */

import { Decoder, Encoder } from "@msgpack/msgpack";
import { type Intent, LAYOUTS, type State } from "./messages.gen";

const BY_TAG = new Map(Object.entries(LAYOUTS).map(([type, { tag, fields }]) => [tag, { type, fields }]));
const encoder = new Encoder();
const decoder = new Decoder();

export function encodeIntent(intent: Intent): Uint8Array<ArrayBuffer> {
  const { tag, fields } = LAYOUTS[intent.type];
  const body = encoder.encodeSharedRef(fields.map((field) => intent[field as keyof Intent]));
  const frame = new Uint8Array(1 + body.length);
  frame[0] = tag;
  frame.set(body, 1);
  return frame;
}

/** A later server's messages and trailing fields are passed over. */
export function decodeFrame(frame: Uint8Array): State[] {
  const values = [...decoder.decodeMulti(frame)];
  const messages: State[] = [];
  for (let n = 0; n + 1 < values.length; n += 2) {
    const layout = BY_TAG.get(values[n] as number);
    if (!layout) continue;
    const given = values[n + 1] as unknown[];
    const fields = Object.fromEntries(layout.fields.map((field, index) => [field, given[index]]));
    messages.push({ ...fields, type: layout.type } as State);
  }
  return messages;
}
