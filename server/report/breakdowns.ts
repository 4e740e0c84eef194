import { unique } from '../core/collections.js';
import { UNKNOWN } from '../core/conversation.js';
import { designOf, type LabelTable } from '../core/label-table.js';
import { byName } from '../core/text.js';
import { agreementAmong } from './humans.js';
import { ratesOf, scoreJudge } from './scores.js';
import type { BreakdownRow } from './types.js';
import { viewOf } from './weighting.js';

/** Below this many labelled items, kappa's interval spans most of its range. */
export const THIN_BELOW = 30;
/** A field with more values than this is an id or a text, and is not broken down. */
export const MOST_ROWS = 100;

export function valuesOfField(table: LabelTable, field: string): string[] {
  return unique((designOf(table)?.parts ?? table.items).map(({ fields }) => fields[field])).sort(byName);
}

export function breakdownsOf(table: LabelTable): Record<string, BreakdownRow[]> {
  return Object.fromEntries(
    table.fields.flatMap((field) => {
      const values = valuesOfField(table, field);
      if (values.length > MOST_ROWS || values.every((value) => value === UNKNOWN)) return [];
      return [[field, values.map((value) => rowOf(table, field, value))]];
    }),
  );
}

function rowOf(table: LabelTable, field: string, value: string): BreakdownRow {
  const where = { [field]: [value] };
  const view = viewOf(table, where);
  const { agreement, fleissKappa } = agreementAmong(table, view.labelled);
  return {
    value,
    n: view.labelled.length,
    thin: view.labelled.length < THIN_BELOW,
    coveredShare: view.coveredShare,
    ...ratesOf(table, view, where),
    humans: { agreement, fleissKappa },
    judges: table.judges.map((name) => ({ name, ...scoreJudge(table, name, view) })),
  };
}
