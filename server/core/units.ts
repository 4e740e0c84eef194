// What an item can be: a turn, a whole conversation, or a pair of replies.
import { FIRST, MODEL_A, MODEL_B, SECOND, WITH_A_FIRST, WITH_B_FIRST } from './pair.js';

export const UNIT_NAMES = ['turn', 'conversation', 'pair'] as const;
export type UnitName = (typeof UNIT_NAMES)[number];

interface UnitRules {
  /** Follows "Answer this question about". */
  subject: string;
  /** Follows "Import". */
  source: string;
  /** The roles of a table's columns that hold the replies, and the others that not every unit has. */
  replyRoles: ('response' | 'a' | 'b')[];
  otherRoles: string[];
  /** The positions in which a pair's replies are shown. People answer with one, and never learn if it is A or B. */
  positions: { name: string; title: string }[];
  /** A judge is asked once in each order of the replies. */
  orders: number[];
  /** The fields that name the models behind A and B. The report isn't broken down by them, but a win rate needs them. */
  modelFields: string[];
  /** An item is one model's work, so each model has a rate. Otherwise the report has their win rates. */
  hasRates: boolean;
}

const ONE_MODEL: Omit<UnitRules, 'subject'> = {
  source: 'logs',
  replyRoles: ['response'],
  otherRoles: ['model'],
  positions: [],
  orders: [0],
  modelFields: [],
  hasRates: true,
};

export const UNITS: Record<UnitName, UnitRules> = {
  turn: { ...ONE_MODEL, subject: 'the last assistant message of a conversation' },
  conversation: { ...ONE_MODEL, subject: 'a conversation' },
  pair: {
    subject: 'two replies in a conversation',
    source: 'pairs',
    replyRoles: ['a', 'b'],
    otherRoles: [MODEL_A, MODEL_B, 'swapped', 'swapped_by_place'],
    positions: [
      { name: FIRST, title: 'First reply' },
      { name: SECOND, title: 'Second reply' },
    ],
    orders: [WITH_A_FIRST, WITH_B_FIRST],
    modelFields: [MODEL_A, MODEL_B],
    hasRates: false,
  },
};
