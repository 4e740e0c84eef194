// Two replies to the same messages. A study speaks of them as A and B. Whoever answers sees them as the first
// and the second, in an order of which they know nothing.
import { UNKNOWN, type Conversation, type Two } from './conversation.js';
import { splitReasoning } from './reasoning.js';
import { byName } from './text.js';

export const [A, B, TIE] = ['A', 'B', 'tie'];
export const SIDES = [A, B, TIE];
export const [FIRST, SECOND] = ['first', 'second'];
export const POSITIONS = [FIRST, SECOND, TIE];

/** A judge answers once in each order. These are the indexes of the two answers. */
export const WITH_A_FIRST = 0;
export const WITH_B_FIRST = 1;

/** The fields that name the models behind A and B. */
export const MODEL_A = 'model_a';
export const MODEL_B = 'model_b';

/** A for B, and B for A. */
export function otherSide(label: string): string {
  if (label === A) return B;
  return label === B ? A : label;
}

/** A or B, as `first` or `second`. */
export function toPosition(label: string, isBFirst: boolean): string {
  return POSITIONS[SIDES.indexOf(isBFirst ? otherSide(label) : label)] ?? label;
}

/** `first` or `second`, as A or B. */
export function toSide(position: string, isBFirst: boolean): string {
  const index = POSITIONS.indexOf(position);
  if (index < 0) return position;
  return isBFirst ? otherSide(SIDES[index]) : SIDES[index];
}

/** The replies as people and judges read them: in this order, and without the models' reasoning. */
export function shownReplies(pair: Two, isBFirst = false): Two {
  const [a, b] = pair.map((reply) => splitReasoning(reply).content);
  return isBFirst ? [b, a] : [a, b];
}

/** A judge's verdict from its answers with A first and with B first. As in MT-Bench, answers that differ are a tie. */
export function combineOrders([withAFirst, withBFirst]: Two): string {
  return withAFirst === withBFirst ? withAFirst : TIE;
}

/** The side with more characters, or a tie. */
export function longerSide(pair: Two): string {
  const [a, b] = shownReplies(pair).map((reply) => [...reply.trim()].length);
  if (a === b) return TIE;
  return a > b ? A : B;
}

/** The names of the models behind A and B, where they are known. */
export function pairModels({ metadata }: Pick<Conversation, 'metadata'>): (string | null)[] {
  return [metadata[MODEL_A], metadata[MODEL_B]].map((name) => (typeof name === 'string' ? name : null));
}

/** A pair's `model`: "alpha vs beta", whichever of the two is A. */
export function matchupName(models: (string | null)[]): string | null {
  if (models.every((name) => name === null)) return null;
  const names = models.map((name) => name ?? UNKNOWN);
  return names.sort(byName).join(' vs ');
}
