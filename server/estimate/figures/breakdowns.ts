import { unique, withLazy } from '../../core/collections.js';
import { UNKNOWN } from '../../core/conversation.js';
import { REPLY_LENGTH } from '../../core/fields.js';
import { THIN_BELOW } from '../../core/figure.js';
import { isLabelled, knownDesign } from '../../core/label-table.js';
import { byName } from '../../core/text.js';
import { partFinder, sampledItems, type Part } from '../part.js';
import { coveredShare } from './coverage.js';
import { agreementAmongPeople } from './people-figures.js';
import { ratesIn } from './rates.js';
import { bothScopes, scoreJudge } from './judge-against-people.js';
import type { BreakdownRow } from './figure-types.js';

/** A field with more values than this is an id or a text, and is not broken down. */
export const MOST_ROWS = 100;

export function fieldValues({ table, slices, items }: Part, field: string): string[] {
  const holders = knownDesign(table) ? slices : items;
  return unique(holders.map(({ fields }) => fields[field])).sort(byName);
}

export function breakdownFields(run: Part): string[] {
  return run.table.fields.filter((field) => {
    const values = fieldValues(run, field);
    if (field === REPLY_LENGTH) return values.length > 1;
    return values.length <= MOST_ROWS && values.some((value) => value !== UNKNOWN);
  });
}

export function breakdowns(run: Part): Record<string, BreakdownRow[]> {
  const rowsBy = (field: string): BreakdownRow[] => {
    const findPart = partFinder(run, [field]);
    return fieldValues(run, field).map((value) => breakdownRow(value, findPart({ [field]: value })));
  };
  return withLazy({}, Object.fromEntries(breakdownFields(run).map((field) => [field, () => rowsBy(field)])));
}

function breakdownRow(value: string, part: Part): BreakdownRow {
  const n = sampledItems(part).filter(isLabelled).length;
  const known = { value, n, thin: n < THIN_BELOW, coveredShare: coveredShare(part), ...ratesIn(part) };
  return withLazy(known, {
    humans: () => agreementAmongPeople(part),
    judges: () =>
      part.table.judges.map((name) => Object.assign(bothScopes(scoreJudge(part, name)), { name })),
  });
}
