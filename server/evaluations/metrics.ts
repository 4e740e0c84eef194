// Each metric gives a conversation one value, or none, so that conversations are the unit of every interval.
import { noFigure, type Figure } from '../core/figure.js';
import { meanWithin } from '../stats/means.js';
import type { ConversationOutcome, TurnVerdict } from '../store/outcomes.js';
import type { Layout } from './rates/rate-types.js';

export interface Metric {
  /** Null leaves the conversation out. Undefined says that its value is unknown, and so is the figure. */
  of(outcome: ConversationOutcome): number | null | undefined;
  /** A row in which no conversation passes this has no figure, whatever its values. */
  isMeasured?(outcome: ConversationOutcome): boolean;
  /** Why a value or the figure can be unknown. */
  unknown?: string;
  /** The least and the greatest value, where it isn't a share. */
  range?: [number, number];
}

export interface Metrics extends Layout {
  metrics: Record<string, Metric>;
}

export function measure(
  { of, isMeasured, unknown = '', range = [0, 1] }: Metric,
  outcomes: ConversationOutcome[],
): Figure {
  if (isMeasured && !outcomes.some(isMeasured)) return noFigure(unknown);
  const values = outcomes.map(of);
  const known = values.filter((value) => typeof value === 'number');
  if (values.includes(undefined)) return noFigure(unknown, known.length);
  if (known.length === 0) return noFigure('no conversation has a value for it');
  return meanWithin(known, range);
}

/** The other task's verdict that counts on a turn: the first that didn't fail. */
export function otherVerdict({ others }: ConversationOutcome, turn: number): TurnVerdict | undefined {
  return others.find((other) => other.turn === turn && other.label !== null);
}

/** Null where the check failed or is missing. */
export function otherLabel(outcome: ConversationOutcome, turn: number): string | null {
  return otherVerdict(outcome, turn)?.label ?? null;
}

/** The mean of some value over a conversation's readable verdicts, on one turn or on all. */
export function average(
  value: (verdict: TurnVerdict, outcome: ConversationOutcome) => number,
  turn?: number,
): Metric {
  return {
    of(outcome) {
      let readable = 0;
      let sum = 0;
      for (const verdict of outcome.verdicts) {
        if (verdict.label === null || verdict.turn !== (turn ?? verdict.turn)) continue;
        readable++;
        sum += value(verdict, outcome);
      }
      return readable > 0 ? sum / readable : null;
    },
  };
}

export function share(
  test: (verdict: TurnVerdict, outcome: ConversationOutcome) => boolean,
  turn?: number,
): Metric {
  return average((verdict, outcome) => Number(test(verdict, outcome)), turn);
}

/** 1, 2, … up to the longest conversation's last turn. */
export function turnsIn(outcomes: ConversationOutcome[]): number[] {
  const longest = outcomes.reduce((most, { turns }) => Math.max(most, turns), 0);
  return Array.from({ length: longest }, (_, index) => index + 1);
}
