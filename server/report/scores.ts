import { sumBy, unique } from '../core/collections.js';
import { matches, type Where } from '../core/fields.js';
import { noFigure } from '../core/figure.js';
import { designOf, type LabelTable, type RatedItem } from '../core/label-table.js';
import { byName } from '../core/text.js';
import { bootstrap, type Observation } from '../stats/bootstrap.js';
import { MISSING, tabulate } from '../stats/confusion.js';
import {
  judgeAgainstPeople,
  judgeOnLabel,
  positiveRate,
  type JudgeKind,
  type Scoring,
} from '../stats/statistics.js';
import type { BothScopes, FullScores, Rates, Scope, Scores } from './types.js';
import { observe, type View, type WeightedItem } from './weighting.js';

/** Stray answers get a column each up to this many, and share the last one beyond. */
const MOST_STRAY_ANSWERS = 20;

/** How a table's labels and its judges' answers are numbered for the statistics. */
export interface Coding extends Scoring {
  names: string[];
  code(answer: string | null | undefined): number;
}

export function codingOf({ labels, positive, items }: LabelTable, judges: readonly string[] = []): Coding {
  const given = unique(items.flatMap(({ verdicts }) => judges.flatMap((judge) => verdicts.get(judge) ?? [])));
  const strays = given.filter((answer) => !labels.includes(answer)).sort(byName);
  const names = [...labels, ...(strays.length > MOST_STRAY_ANSWERS ? ['(other answers)'] : strays)];
  const codes = new Map(names.map((name, code) => [name, code]));
  return {
    names,
    labels: labels.length,
    answers: names.length,
    positive: positive.map((label) => labels.indexOf(label)),
    code: (answer) =>
      answer === null || answer === undefined ? MISSING : (codes.get(answer) ?? names.length - 1),
  };
}

export function kindOf(table: LabelTable, judge: string): JudgeKind {
  return judge === table.judges[0] && designOf(table)?.drawnByJudge !== false ? 'sampling' : 'other';
}

/** Without strata, nothing shows that a judge who gave only one side here would never give the other. */
function kindOn(
  table: LabelTable,
  judge: string,
  observations: Observation[],
  positive: readonly number[],
): JudgeKind {
  const sides = unique(
    observations.flatMap(({ codes }) => (codes[1] === MISSING ? [] : positive.includes(codes[1]))),
  );
  return designOf(table) || positive.length === 0 || sides.length === 2 ? kindOf(table, judge) : 'other';
}

export function inBothScopes<Value>(
  view: View,
  measure: (items: WeightedItem[], scope: Scope) => Value,
): BothScopes<Value> {
  return {
    sample: measure(view.sample, 'sample'),
    population: view.population && measure(view.population, 'population'),
  };
}

function againstReference(coding: Coding, judge: string, items: WeightedItem[]): Observation[] {
  return observe(items, ({ reference, verdicts }: RatedItem) => [
    coding.code(reference),
    coding.code(verdicts.get(judge)),
  ]);
}

export function scoresOf(table: LabelTable, judge: string, items: WeightedItem[], scope: Scope): Scores {
  const coding = codingOf(table, [judge]);
  const observations = againstReference(coding, judge, items);
  const cells = tabulate(
    observations.map(({ codes }) => codes),
    observations.map(({ weight }) => weight),
    coding,
  );
  const rows = cells.map(
    (row, reference) =>
      [
        coding.names[reference],
        Object.fromEntries(row.map((amount, answer) => [coding.names[answer], amount])),
      ] as const,
  );
  return {
    ...bootstrap(
      observations,
      judgeAgainstPeople(coding, kindOn(table, judge, observations, coding.positive)),
      { scope },
    ),
    confusion: Object.fromEntries(rows),
  };
}

export function fullScoresOf(
  table: LabelTable,
  judge: string,
  items: WeightedItem[],
  scope: Scope,
): FullScores {
  const coding = codingOf(table, [judge]);
  const observations = againstReference(coding, judge, items);
  const perLabel = table.labels.map(
    (label, code) =>
      [
        label,
        bootstrap(observations, judgeOnLabel(coding, kindOn(table, judge, observations, [code]), code), {
          scope,
        }),
      ] as const,
  );
  return { ...scoresOf(table, judge, items, scope), perLabel: Object.fromEntries(perLabel) };
}

export function scoreJudge(table: LabelTable, judge: string, view: View): BothScopes {
  return inBothScopes(view, (items, scope) => scoresOf(table, judge, items, scope));
}

/** The corrected rate takes every item with a reference, whether or not the judge answered. */
export function ratesOf(table: LabelTable, view: View, where: Where = {}): Rates {
  const design = designOf(table);
  if (!design) return { judgeRate: null, correctedRate: null };
  const judged = design.parts.filter(({ fields, verdict }) => verdict !== null && matches(fields, where));
  const size = (parts: typeof judged): number => sumBy(parts, ({ population }) => population);
  const coding = codingOf(table);
  return {
    judgeRate:
      judged.length > 0
        ? size(judged.filter(({ verdict }) => table.positive.includes(verdict ?? ''))) / size(judged)
        : null,
    correctedRate: view.population
      ? bootstrap(
          observe(view.population, ({ reference }) => [coding.code(reference)]),
          positiveRate(coding),
          { scope: 'population' },
        ).rate
      : noFigure(view.reason ?? '', view.labelled.length),
  };
}
