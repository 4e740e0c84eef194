import { diffWords } from 'diff';
import { count } from './text.js';

export interface TextChange {
  text: string;
  change: 'added' | 'removed' | null;
}

export function changesBetween(before: string, after: string): TextChange[] {
  // A rewrite can take long to align word by word; it is then shown as all new.
  const pieces = diffWords(before, after, { timeout: 50 });
  if (!pieces) return [{ text: after, change: 'added' }];
  return pieces.map(({ value, added, removed }) => ({
    text: value,
    change: added ? 'added' : removed ? 'removed' : null,
  }));
}

/** The items that a version fixed, or that it broke. */
export interface Changes {
  items: number;
  /** The commonest first. */
  kinds: { kind: string | null; items: number }[];
}

export function describeChanges({ items, kinds }: Changes): string {
  const named = kinds.some(({ kind }) => kind !== null)
    ? kinds.map((one) => `${one.items} ${one.kind ?? 'of no kind'}`)
    : [];
  return `${count(items, 'item')}${named.length > 0 ? ` (${named.join(', ')})` : ''}`;
}
