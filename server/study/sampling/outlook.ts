// What a preview says of the sample once it is labelled.
import { sumBy, unique } from '../../core/collections.js';
import { describeWhere } from '../../core/fields.js';
import { UNLABELLED, type LabelTable, type RatedItem } from '../../core/label-table.js';
import { answerRules, scaleSpec, type Task } from '../../core/task.js';
import { count } from '../../core/text.js';
import {
  FEWEST_REFERENCES,
  forecastWidth,
  SUPPOSED_ERRORS,
  type Goal,
  type WidthForecast,
} from '../../estimate/forecast.js';
import { countUnfinished } from '../../store/assignments.js';
import type { Db } from '../../store/database.js';
import { describeUnit } from '../../store/items.js';
import { listJudges, type Judge } from '../../store/judges.js';
import type { Sample } from '../../store/samples.js';
import { blindEntry, labelsAnItem, readLedger, type Entry } from '../ledger.js';
import { readDesign } from '../read-design.js';
import { ratedItem } from '../read-table.js';
import { aimJudges, type AimOptions } from './aim.js';
import { isGiven } from './given.js';
import type { Growth } from './growth.js';

export interface Forecast {
  /** The figure's key in a report or a comparison. */
  figure: string;
  /** Of its 95% interval, once every item is labelled. Null where nothing can be said. */
  width: number | null;
  /** The labels that people have yet to give by then. */
  labels: number;
}

const FIGURE_NAMES: Record<string, string> = {
  cohenKappa: "the judge's kappa",
  correctedRate: 'the corrected rate',
  kappaDifference: 'the difference in kappa',
  spearman: "the judge's Spearman correlation",
  correctedMean: 'the corrected mean',
  winRate: 'the corrected win rate',
};

/** The forecast, and the same in words. */
export function forecastSample(
  db: Db,
  task: Task,
  sample: Sample,
  growth: Growth | undefined,
  { aim: asked, second, addsQuestions }: AimOptions & { addsQuestions: boolean },
): { forecast: Forecast; outlook: string } {
  const judges = aimJudges(db, task, sample, second).map(({ name }) => name);
  const aim = judges.length === 0 ? 'rate' : (asked ?? 'kappa');
  const goal = {
    aim,
    judges: aim === 'difference' ? judges : judges.slice(0, 1),
    where: growth?.draw?.where ?? {},
  };
  const ledger = readLedger(db, task, Object.keys(goal.where));
  const expected = forecastWidth(tableAfter(db, task, sample, ledger, growth, judges), goal);
  const canSuppose = answerRules(task).aimsByVerdict && judges.length > 0;
  const askedAgain = sumBy(countUnfinished(db, task.name, { all: addsQuestions }).values(), Number);
  const labels = labelsToCome(db, task, sample, ledger, growth) + askedAgain;
  return {
    forecast: { figure: expected.figure, width: expected.isSupposed ? null : expected.width, labels },
    outlook: `That takes ${sample.thirdOnDisagreement ? 'about ' : ''}${count(labels, ledger.length > 0 ? 'more label' : 'label')}. ${describeWidth(expected, goal, canSuppose)}`,
  };
}

function describeWidth(
  { figure, width, isSupposed }: WidthForecast,
  { where }: Goal,
  canSuppose: boolean,
): string {
  const part = describeWhere(where);
  const interval = `95% interval of ${FIGURE_NAMES[figure]}${part && ` where ${part}`}`;
  if (!isSupposed && width === null) return `Nothing can be said of the ${interval}.`;
  const expected = `${interval} should then be about ${width?.toFixed(2)} wide`;
  if (!isSupposed) return `The ${expected}.`;
  const tooEarly = `A forecast of the interval needs ${FEWEST_REFERENCES} labelled items.`;
  if (width === null || !canSuppose) return tooEarly;
  return `${tooEarly} If the judge errs on one item in ${1 / SUPPOSED_ERRORS}, the ${expected}.`;
}

/** The drawn items as they would be just after the draw. */
function tableAfter(
  db: Db,
  task: Task,
  sample: Sample,
  ledger: Entry[],
  growth: Growth | undefined,
  judges: string[],
): LabelTable {
  const spec = {
    ...scaleSpec(task),
    judges,
    annotators: [],
    fields: [],
    facts: null,
    sources: [],
    warnings: [],
  };
  if (!growth && isGiven(db, task))
    return { ...spec, items: [], design: { unknown: 'they were chosen elsewhere' } };

  const drawn = ledger.filter(({ draw }) => draw !== null);
  const added = growth?.items ?? [];
  const planned = growth?.draw ? [{ ...growth.draw, strata: growth.strata }] : [];
  const fields = Object.keys(growth?.draw?.where ?? {});
  const { design, sliceByUnit } = readDesign(db, task, sample, [...drawn, ...added], fields, planned);
  const named = unique([...judges, ...design.draws.flatMap(({ pair }) => pair ?? [])]);
  const judgesOfDraws = listJudges(db, task.name).filter(({ name }) => named.includes(name));
  const items = [
    ...drawn.map((entry) => ({ ...ratedItem(task, blindEntry(entry)), slice: sliceByUnit.get(entry.unit) })),
    ...added.map(({ id, unit }): RatedItem => {
      const slice = sliceByUnit.get(unit);
      const verdicts = verdictsOn(db, unit, judgesOfDraws);
      return { ...UNLABELLED, id, verdicts, slice, fields: slice?.fields ?? {} };
    }),
  ];
  return { ...spec, items, design };
}

function verdictsOn(db: Db, unit: number, judges: Judge[]): Map<string, string> {
  const verdicts = judges.flatMap(({ id, name }): [string, string][] => {
    const { judgeLabel } = describeUnit(db, unit, id);
    return judgeLabel === null ? [] : [[name, judgeLabel]];
  });
  return new Map(verdicts);
}

function labelsToCome(
  db: Db,
  task: Task,
  sample: Sample,
  ledger: Entry[],
  growth: Growth | undefined,
): number {
  const each = labelsAnItem(db, task, sample, ledger);
  const lacking = sumBy(ledger, ({ answers, places, closedShort }) => {
    if (closedShort !== null) return 0;
    const ordinary = answers < sample.raters ? each : sample.raters;
    return Math.max(0, ordinary + places.tiebreak + places.asked - answers);
  });
  const known = new Set(ledger.map(({ unit }) => unit));
  const added = growth?.items.filter(({ unit }) => !known.has(unit)).length ?? 0;
  return Math.round(lacking + added * each);
}
