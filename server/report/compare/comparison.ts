import { unique } from '../../core/collections.js';
import type { Figure } from '../../core/figure.js';
import {
  designOf,
  heldOutPart,
  isLabelled,
  judgesTried,
  type LabelTable,
  type RatedItem,
} from '../../core/label-table.js';
import { altTest, type AltTest } from '../../stats/alt-test.js';
import { bootstrap } from '../../stats/bootstrap.js';
import { mcnemarP } from '../../stats/mcnemar.js';
import { judgeDifference } from '../../stats/statistics.js';
import { labelAgainst } from '../judges.js';
import { codingOf, kindOf, scoreJudge } from '../scores.js';
import type { BothScopes, Scope } from '../types.js';
import { observe, viewOf } from '../weighting.js';
import { conclude, type Conclusion } from './conclusion.js';

const DEFAULT_MARGIN = 0.05;
/** The alt-test's allowance for a judge being cheaper than an annotator. */
const DEFAULT_EPSILON = 0.15;

/** The second judge minus the first, on the items that both labelled. */
export interface Differences extends Record<
  'f1Difference' | 'kappaDifference' | 'accuracyDifference' | 'recallDifference' | 'specificityDifference',
  Figure
> {
  n: number;
  /** Each label's recall. With two labels these are recall and specificity. */
  labelRecallDifferences: Record<string, Figure>;
}

export interface ComparedJudge extends BothScopes {
  name: string;
  /** Labelled items on which it failed, and on which it wasn't run. */
  failed: number;
  unjudged: number;
  /** Its scores if it were wrong on all of those; null if there are none. */
  worstCase: BothScopes | null;
  altTest: AltTest | null;
}

export interface Comparison extends Differences, Conclusion {
  judges: [ComparedJudge, ComparedJudge];
  mcnemarP: number;
  onlyFirstRight: number;
  onlySecondRight: number;
  population: Differences | null;
  populationReason: string | null;
  /** The whole-run differences if the second judge were wrong wherever it gave no label. */
  worstCase: Differences | null;
  margin: number;
  /** Models under test with no labelled item. */
  notValidated: string[];
  /** Set where the sample has a held-out half, which is then all that these figures use. */
  heldOut: { items: number; judgesTried: number } | null;
}

function altTestOf({ items }: LabelTable, judge: string, epsilon = DEFAULT_EPSILON): AltTest | null {
  return altTest(
    items.map(({ ratings, verdicts }) => ({ ratings, verdict: verdicts.get(judge) ?? null })),
    { epsilon },
  );
}

/** The table with a wrong answer wherever this judge has none. */
function withFailuresWrong(table: LabelTable, judge: string): LabelTable {
  const wrong = (item: RatedItem): RatedItem => {
    const label =
      item.reference === null || item.verdicts.has(judge)
        ? undefined
        : labelAgainst(table, item, item.reference);
    return label === undefined ? item : { ...item, verdicts: new Map([...item.verdicts, [judge, label]]) };
  };
  return { ...table, items: table.items.map(wrong) };
}

export function comparedJudge(table: LabelTable, name: string, epsilon?: number): ComparedJudge {
  const view = viewOf(table);
  const without = view.labelled.filter(({ item }) => !item.verdicts.has(name));
  const failed = without.filter(({ item }) => item.failed?.includes(name)).length;
  const worst = withFailuresWrong(table, name);
  return {
    name,
    failed,
    unjudged: without.length - failed,
    ...scoreJudge(table, name, view),
    worstCase: without.length > 0 ? scoreJudge(worst, name, viewOf(worst)) : null,
    altTest: altTestOf({ ...table, items: view.sample.map(({ item }) => item) }, name, epsilon),
  };
}

function differencesOf(table: LabelTable, first: string, second: string, scope: Scope): Differences | null {
  const items = viewOf(table)[scope];
  if (!items) return null;
  const coding = codingOf(table, [first, second]);
  const observations = observe(items, ({ reference, verdicts }) =>
    [reference, verdicts.get(first), verdicts.get(second)].map(coding.code),
  );
  const measure = (positive: readonly number[]) =>
    bootstrap(
      observations,
      judgeDifference({ ...coding, positive }, [kindOf(table, first), kindOf(table, second)]),
      { scope },
    );
  const { f1, cohenKappa, accuracy, recall, specificity } = measure(coding.positive);
  const recallOf = (code: number): Figure => {
    if (coding.labels > 2 || coding.positive.length !== 1) return measure([code]).recall;
    return code === coding.positive[0] ? recall : specificity;
  };
  return {
    n: accuracy.n,
    f1Difference: f1,
    kappaDifference: cohenKappa,
    accuracyDifference: accuracy,
    recallDifference: recall,
    specificityDifference: specificity,
    labelRecallDifferences: Object.fromEntries(table.labels.map((label, code) => [label, recallOf(code)])),
  };
}

/** Both judges keep the sample's original weights: a weight undoes the chance of the draw, whoever judges later. */
export function compareJudges(
  whole: LabelTable,
  first: string,
  second: string,
  options: { margin?: number; epsilon?: number; models?: string[] } = {},
): Comparison {
  const { margin = DEFAULT_MARGIN, epsilon, models = [] } = options;
  const held = heldOutPart(whole);
  const table = held ?? whole;
  const view = viewOf(table);
  const judges: Comparison['judges'] = [
    comparedJudge(table, first, epsilon),
    comparedJudge(table, second, epsilon),
  ];
  const paired = view.sample
    .map(({ item }) => item)
    .filter(({ reference, verdicts }) => reference !== null && verdicts.has(first) && verdicts.has(second));
  const onlyRight = (right: string, wrong: string): number =>
    paired.filter(
      ({ reference, verdicts }) => verdicts.get(right) === reference && verdicts.get(wrong) !== reference,
    ).length;
  const labelledModels = new Set(table.items.filter(isLabelled).map(({ fields }) => fields.model));

  const deciding = designOf(table) ? 'population' : 'sample';
  const differences = {
    sample: differencesOf(table, first, second, 'sample') as Differences,
    population: differencesOf(table, first, second, 'population'),
  };
  const strict =
    judges[1].worstCase && differencesOf(withFailuresWrong(table, second), first, second, deciding);
  const figures = {
    ...differences.sample,
    mcnemarP: mcnemarP(onlyRight(first, second), onlyRight(second, first)),
    onlyFirstRight: onlyRight(first, second),
    onlySecondRight: onlyRight(second, first),
    population: differences.population,
    populationReason: view.reason,
    worstCase: differences.population && strict,
    judges,
    margin,
    notValidated: models.filter((model) => !labelledModels.has(model)),
    heldOut: held ? { items: view.labelled.length, judgesTried: judgesTried(held) } : null,
  };
  const answers = unique(view.labelled.flatMap(({ item }) => item.verdicts.get(second) ?? []));
  const grounds = {
    paired: differences[deciding],
    strict,
    isConstant: answers.length === 1,
    coveredShare: view.coveredShare,
  };
  return { ...figures, ...conclude({ ...figures, ...grounds }, table) };
}
