// Verdicts on all items and labels on some make a run with a sample, though nobody recorded the draw.
import { countBy, groupBy, sumBy, unique } from '../core/collections.js';
import type { Design, Slice } from '../core/design.js';
import { isLabelled, type LabelTable, type RatedItem } from '../core/label-table.js';
import { groupFinder } from '../core/scales/bins.js';
import { rulesFor } from '../core/scales/scales.js';
import { FAILED } from '../core/task.js';
import { byName } from '../core/text.js';

const OTHER_ANSWERS = 'other answers';

/**
 * Takes the labelled items to have been picked at random within each verdict of the first judge. `table.items` must
 * hold the whole run. It stays as it is unless that judge has a verdict on some item that has no label.
 */
export function asPartlyLabelled(table: LabelTable, judge = table.judges.at(0)): LabelTable {
  const unlabelled = table.items.filter((item) => !isLabelled(item));
  const answersUnlabelled = (name: string): boolean => unlabelled.some(({ verdicts }) => verdicts.has(name));
  if (judge === undefined || !answersUnlabelled(judge)) return table;

  // A judge's column that is filled in on labelled rows alone was never asked about the others.
  const judgedAll = table.judges.filter(answersUnlabelled);
  const asked = table.items.map((item) =>
    isLabelled(item) ? item : { ...item, failed: item.failed.filter((name) => judgedAll.includes(name)) },
  );
  const findGroup = verdictGrouper(table, judge);
  const groups = unique(asked.map(findGroup)).sort(byName);
  const cells = groupBy(asked, (item) => JSON.stringify([findGroup(item), item.fields]));
  const slices = new Map<RatedItem, Slice>();
  for (const own of cells.values()) {
    const group = findGroup(own[0]);
    const slice = {
      size: own.length,
      fields: own[0].fields,
      group,
      verdict: group === FAILED ? null : group,
      strata: [groups.indexOf(group)],
      takenBy: 0,
      judged: sumOfVerdicts(table, judgedAll.includes(table.judges[0]) ? own : []),
      failed: new Map(
        judgedAll.map((name) => [name, own.filter(({ failed }) => failed.includes(name)).length]),
      ),
    };
    for (const item of own) slices.set(item, slice);
  }
  const design: Design = {
    draws: [
      { kind: 'balanced', strata: groups.map((group) => ({ group, fixed: [], qualifiers: [] })), pair: null },
    ],
    slices: unique(slices.values()),
    samplingJudge: judge,
    setApart: null,
    outside: [],
    isAssumed: true,
  };
  return { ...table, design, items: asked.map((item) => ({ ...item, slice: slices.get(item) })) };
}

function verdictGrouper(table: LabelTable, judge: string): (item: RatedItem) => string {
  const { read, chooseCuts, position } = rulesFor(table);
  const onScale = table.items.flatMap(({ verdicts }) => read(verdicts.get(judge) ?? '') ?? []);
  const findBin = groupFinder(chooseCuts(countBy(onScale, String)), position);
  return ({ verdicts }) => {
    const verdict = verdicts.get(judge);
    if (verdict === undefined) return FAILED;
    return read(verdict) === undefined ? OTHER_ANSWERS : findBin(verdict);
  };
}

/** The count and sum of readable verdicts from the first judge, which the report is about. */
function sumOfVerdicts(table: LabelTable, items: RatedItem[]): Slice['judged'] {
  const { read, value } = rulesFor(table);
  const onScale = items.flatMap(({ verdicts }) => read(verdicts.get(table.judges[0]) ?? '') ?? []);
  return { verdicts: onScale.length, sum: sumBy(onScale, value) };
}
