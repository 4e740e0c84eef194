// A study's items as one flat table, for a spreadsheet or a data frame.
import type { RatedItem } from '../core/label-table.js';
import { FAILED } from '../core/task.js';
import { conclusionWeights } from '../estimate/conclusion.js';
import type { Part } from '../estimate/part.js';
import { type CsvValue, toCsv, withOwnColumns } from '../formats/csv.js';

/** Further columns, such as the user's own fields. One whose name is taken gets the prefix `own_`. */
export interface OwnColumns {
  names: string[];
  of(item: RatedItem): CsvValue[];
}

const labelColumn = (annotator: string): string => `label: ${annotator}`;
export const verdictColumn = (judge: string): string => `verdict: ${judge}`;

/**
 * `weight` is the item's weight in the first judge's conclusion, and is empty if that conclusion leaves the item
 * out.
 */
export function itemsTable(run: Part, own: OwnColumns = { names: [], of: () => [] }): string {
  const { annotators, judges, fields } = run.table;
  const weights = conclusionWeights(run, judges.at(0));
  const columns = [
    'item',
    'source_id',
    ...fields,
    ...annotators.map(labelColumn),
    'reference',
    ...judges.map(verdictColumn),
    'weight',
    'held_out',
    'tuning',
    'mined',
  ];
  const rows = run.items.map((item) => [
    item.id,
    item.source ?? item.id,
    ...fields.map((field) => item.fields[field]),
    ...annotators.map((name) => asNumberOrText(item.ratings.get(name))),
    asNumberOrText(item.reference),
    ...judges.map((judge) =>
      item.failed.includes(judge) ? FAILED : asNumberOrText(item.verdicts.get(judge)),
    ),
    weights.get(item.id),
    ...[item.heldOut, item.tuned, item.mined].map((flag) => String(Boolean(flag))),
    ...own.of(item),
  ]);
  return toCsv(withOwnColumns(columns, own.names), rows);
}

/** A number is written as one, since the CSV writer would escape the text "-1" as a spreadsheet formula. */
const asNumberOrText = (answer: string | null | undefined): CsvValue =>
  answer && String(Number(answer)) === answer ? Number(answer) : answer;
