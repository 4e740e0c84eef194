// When a hidden check comes, and when the results stop someone. docs/benchmarks.md gives the error rates.
import { hashToLot } from '../../core/hash.js';

/** Passing this many in a row ends the close watch that a newcomer, or a failed check, starts. */
const PASSES_TO_BE_TRUSTED = 5;
/** Under close watch, this share of the items are not checks. */
const SAMPLE_SHARE_UNDER_WATCH = 1 / 4;

/** How many checks may be held or skipped before a person has given any label: as many items as they hold at once. */
const CHECKS_AT_RISK = 3;
const FAILS_TO_STOP = 4;
const CHECKS_LOOKED_AT = 10;
/** A stricter limit on failures for when the checks have run out, as nothing could catch a guesser later. */
const AT_THE_LAST = { fails: 3, share: 0.27 };

/** Whether each of a person's checks was passed, oldest first. */
export type CheckResults = readonly boolean[];

/** Marks one index in each stretch of 1 / share items. Which one can't be told without the secret. */
function isMarked(index: number, share: number, secret: unknown): boolean {
  const stretch = Math.floor(index * share);
  const start = Math.ceil(stretch / share);
  const length = Math.ceil((stretch + 1) / share) - start;
  return index === start + (hashToLot(secret, stretch) % length);
}

export function isTrusted(results: CheckResults): boolean {
  const latest = results.slice(-PASSES_TO_BE_TRUSTED);
  return latest.length === PASSES_TO_BE_TRUSTED && !latest.includes(false);
}

/** Whether the item at this index in a person's sequence, counted from 0, should be a hidden check. */
export function isCheckDue(index: number, results: CheckResults, share: number, secret: unknown): boolean {
  return isTrusted(results)
    ? isMarked(index, share, secret)
    : !isMarked(index, SAMPLE_SHARE_UNDER_WATCH, secret);
}

/** What a person has been sent so far. An item that they hold counts as answered, and a check as passed. */
export interface Sent {
  results: CheckResults;
  /** The sample's items, without those that they skipped. */
  items: number;
  skippedChecks: number;
  heldChecks: number;
  labels: number;
}

/**
 * Skips must neither use up the checks nor get round them. So checks wait while a person only skips, and a
 * newcomer whose labels have got ahead of their checks gets those first.
 */
export function isCheckNext(index: number, sofar: Sent, share: number, secret: unknown): boolean {
  const { results, items, skippedChecks, heldChecks, labels } = sofar;
  if (skippedChecks + heldChecks >= CHECKS_AT_RISK + 2 * labels) return false;
  const isNewcomer = results.length < CHECKS_LOOKED_AT && !isTrusted(results);
  const isBehind = items > 1 + (items + results.length) * SAMPLE_SHARE_UNDER_WATCH;
  return (isNewcomer && isBehind) || isCheckDue(index, results, share, secret);
}

/** Why these results stop a person, if they do. `areAll` says that no check is left for them. */
export function tooManyFails(results: CheckResults, areAll = false): string | undefined {
  const latest = results.slice(-CHECKS_LOOKED_AT);
  const failed = latest.filter((passed) => !passed).length;
  if (failed >= FAILS_TO_STOP) return `Failed ${failed} of their last ${latest.length} hidden checks.`;
  const inAll = results.filter((passed) => !passed).length;
  const isTooMany = inAll >= AT_THE_LAST.fails && inAll >= AT_THE_LAST.share * results.length;
  return areAll && isTooMany ? `Failed ${inAll} of all their ${results.length} hidden checks.` : undefined;
}
