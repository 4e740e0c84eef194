import { hash } from 'node:crypto';

/** SHA-256, in hexadecimal, of the parts as JSON. */
export function digest(...parts: unknown[]): string {
  return hash('sha256', JSON.stringify(parts));
}

/** A lot: a 32-bit number that is as good as random, but always the same for the same parts. */
export function hashToLot(...parts: unknown[]): number {
  return parseInt(digest(...parts).slice(0, 8), 16);
}

/** Scrambles a lot with a salt (MurmurHash3's finaliser). Cheap enough for a million turns. */
export function mix(lot: number, salt: number): number {
  let bits = lot ^ salt;
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}

/** The values in a random order that the seed and their keys fix, whatever order they come in. */
export function shuffled<Value>(
  values: readonly Value[],
  seed: unknown,
  toKey: (value: Value) => unknown,
): Value[] {
  return values
    .map((value) => ({ value, rank: digest(seed, toKey(value)) }))
    .sort((a, b) => (a.rank < b.rank ? -1 : 1))
    .map(({ value }) => value);
}

/** An opaque id. It starts with a letter, so that a spreadsheet never takes it for a number. */
export function opaqueId(...parts: unknown[]): string {
  return `i${digest(...parts).slice(0, 16)}`;
}
