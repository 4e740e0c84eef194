import { mix } from '../core/hash.js';
import type { Annotator } from '../store/annotators.js';
import {
  candidatesFor,
  lease,
  listLeases,
  renewLease,
  setState,
  type Candidate,
  type Lease,
} from '../store/assignments.js';
import type { Db } from '../store/database.js';

/** The item on the screen, and two fetched ahead. */
export const ITEMS_HELD = 3;
export const DEFAULT_LEASE_MS = 15 * 60_000;

/**
 * Everyone follows one order, so that items get all their labels. Each block of this many items is shuffled for
 * each person, so that people don't tire on the same items.
 */
const BLOCK = 8;

export interface Clock {
  now: number;
  leaseMs: number;
}

export type Offer = Pick<Lease, 'item' | 'unit'>;

/** How a person's items are chosen from those that they could get. */
export interface Choice {
  /** How many more they may label. */
  most: number;
  /** How many more they may be sent. */
  mostNew: number;
  /** The items to send instead of `fresh`, perhaps with hidden checks among them. The person already holds `held` items. */
  among(fresh: Offer[], held: number): Offer[];
}

const ALL_IN_ORDER: Choice = { most: Infinity, mostNew: Infinity, among: (fresh) => fresh };

/**
 * The items that this person should label next: those they hold, then new ones. An item is leased only while
 * its labels and live leases number fewer than it wants. Call it inside a write transaction.
 */
export function holdItems(
  db: Db,
  annotator: Annotator,
  { now, leaseMs }: Clock,
  choice = ALL_IN_ORDER,
): Offer[] {
  const most = Math.min(ITEMS_HELD, choice.most);
  const held: Offer[] = [];
  let sequence = now * ITEMS_HELD;
  for (const current of listLeases(db, annotator, now)) {
    if (!current.stillOpen || held.length === most) {
      setState(db, current.assignment, 'released');
      continue;
    }
    if (current.leaseUntil < now + 0.9 * leaseMs) renewLease(db, current.assignment, now + leaseMs);
    sequence = Math.max(sequence, current.sequence + 1);
    held.push(current);
  }
  const wanted = Math.min(most - held.length, choice.mostNew);
  if (wanted <= 0) return held;

  const salt = mix(annotator.id, 0);
  const findBlock = ({ position }: Candidate): number => Math.floor(position / BLOCK);
  // Tiebreaks go first: until a split vote is settled, its two labels give the judge's figures nothing.
  const tiebreaks = candidatesFor(db, annotator, now, wanted, 'open_tiebreaks');
  const others = candidatesFor(db, annotator, now, wanted + BLOCK - 1)
    .filter(({ item }) => !tiebreaks.some((tiebreak) => tiebreak.item === item))
    .sort((a, b) => findBlock(a) - findBlock(b) || mix(a.position, salt) - mix(b.position, salt));
  const fresh = [...tiebreaks, ...others].slice(0, wanted);
  const chosen = choice.among(fresh, held.length);
  for (const { item } of chosen) lease(db, item, annotator, sequence++, now + leaseMs);
  return [...held, ...chosen];
}
