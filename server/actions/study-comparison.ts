import { InputError } from '../core/errors.js';
import type { Action, Step } from '../core/step.js';
import type { Task } from '../core/task.js';
import { UNITS } from '../core/units.js';
import { compareJudges, UNSURE, type Grounds } from '../estimate/compare/comparison.js';
import { headlineChange } from '../estimate/compare/headline.js';
import { judgeOverview, PANEL, withPanel, type JudgeOverview } from '../estimate/compare/overview.js';
import { wholeRun } from '../estimate/part.js';
import {
  comparisonSections,
  comparisonSummary,
  ON_TUNING_ITEMS,
  overviewSections,
  type Comparison,
} from '../report/comparison-sections.js';
import type { Document } from '../report/document.js';
import { openStep } from '../report/steps.js';
import { snapshot, type Db } from '../store/database.js';
import { countVerdictPairs } from '../store/judge-pairs.js';
import { listFieldValues } from '../store/population.js';
import { requireJudge } from '../study/judge-choice.js';
import { recordLook } from '../study/tuning.js';
import { readLabelTable } from '../study/read-table.js';
import { flippedItems } from '../study/review.js';
import { secondForDifference, type AimOptions } from '../study/sampling/aim.js';
import { requireSample } from '../study/sampling/stored-sample.js';
import { requireTuning, targetOf } from './report.js';

const MORE_TO_COMPARE = 100;

export interface CompareOptions {
  margin?: number;
  epsilon?: number;
  /** The judges that vote in the panel; all of them by default. */
  panel?: string[];
  /** Score the tuning items. */
  tuning?: boolean;
  /** Show the alt-test too. */
  full?: boolean;
  /** List the items on which the two judges differ. This is recorded as a look at their errors. */
  flipped?: boolean;
  warn?(text: string): void;
}

export interface StudyComparison extends Comparison {
  /** The draw to suggest. Null unless the conclusion needs more labels and no drawn item is waiting for one. */
  nextDraw: ({ add: number } & AimOptions) | null;
}

/** The drawn items with the panel's votes. For tuning, all others are dropped before anything is scored. */
function readCompared(db: Db, task: Task, { panel, tuning }: CompareOptions): ReturnType<typeof withPanel> {
  const table = readLabelTable(db, task);

  const members = panel?.map((name) => requireJudge(db, task, name).name);
  return withPanel(tuning ? requireTuning(table) : table, members);
}

export function studyOverview(
  db: Db,
  task: Task,
  options: CompareOptions = {},
): { result: JudgeOverview; document: Document } {
  const { tuning = false, epsilon } = options;
  const result = structuredClone({ ...judgeOverview(readCompared(db, task, options), epsilon), tuning });
  const names = result.judges.slice(0, 2).map(({ name }) => name);
  const next: Step =
    names.length > 1
      ? {
          text: 'Ask whether one judge can replace another',
          action: { kind: 'run', words: ['compare', ...names, ...(tuning ? ['--tuning'] : [])] },
        }
      : { text: 'Run a second judge, to compare it with the first' };
  return {
    result,
    document: {
      title: 'All judges',
      target: targetOf(db, task),
      sections: overviewSections(result, options),
      next,
    },
  };
}

/** Whether the second judge can replace the first. */
export function studyComparison(
  db: Db,
  task: Task,
  names: [string, string],
  options: CompareOptions = {},
): { result: StudyComparison; document: Document } {
  const compared = snapshot(db, () => {
    const table = readCompared(db, task, options);
    const { tuning = false } = options;
    const [first, second] = names.map((name) =>
      name === PANEL && table.panel ? { name, id: null } : requireJudge(db, task, name),
    );
    if (first.name === second.name) throw new InputError({ problem: 'Name two different judges.' });
    const judges: [string, string] = [first.name, second.name];
    const { figures, grounds } = compareJudges(wholeRun(table), judges, {
      ...options,
      models: listFieldValues(db, task, 'model'),
    });
    const sample = requireSample(db, task);
    const sampling = sample.judge;
    const counts = countVerdictPairs(db, task, { first: first.id, second: second.id, sampling });
    const verdictOn = new Map(table.items.map(({ id, verdicts }) => [id, verdicts]));
    const open =
      figures.conclusion === UNSURE && !tuning ? openStep(grounds, second.name, table.facts) : undefined;
    const lacksLabels = figures.conclusion === UNSURE && grounds.basis.isDrawn && !open;
    const bothCoverRun = counts.every(({ verdicts }) => !verdicts.includes(undefined));
    const other = bothCoverRun ? secondForDifference(db, task, sample, judges) : undefined;
    const aimed: AimOptions = other === undefined ? {} : { aim: 'difference', second: other };
    const result: StudyComparison = structuredClone({
      ...figures,
      nextDraw: lacksLabels ? { add: MORE_TO_COMPARE, ...aimed } : null,
      tuning,
      safeToSwitch: figures.safeToSwitch && !tuning,
      summary: [...comparisonSummary(figures, grounds, table), ...(tuning ? [ON_TUNING_ITEMS] : [])],
      headline: headlineChange(table, judges, UNITS[task.unit].hasRates ? counts : []),
      flipped: flippedItems(db, task, (entry) =>
        [first, second].map(
          ({ name }) =>
            verdictOn.get(entry.id)?.get(name) ??
            entry.verdicts.find(({ judge }) => judge === name)?.label ??
            null,
        ),
      ),
    });
    const next = open ?? stepAfter(result, grounds, options);
    return {
      result,
      document: {
        title: 'Comparison',
        target: targetOf(db, task),
        sections: comparisonSections(result, options),
        next,
      },
    };
  });
  if (options.flipped) recordLook(db, task, 'flipped', options.warn);
  return compared;
}

function stepAfter(
  { tuning, nextDraw, judges }: StudyComparison,
  { finding, basis }: Grounds,
  { flipped }: CompareOptions,
): Step {
  const names = judges.map(({ name }) => name);
  const readFlips: Action | undefined = flipped
    ? undefined
    : {
        kind: 'visit',
        page: 'compare',
        words: ['compare', ...names, '--flipped', ...(tuning ? ['--tuning'] : [])],
      };
  if (tuning)
    return {
      text: 'Once the prompt is final, compare on unseen items. Until then, read the items that flipped and reword it',
      action: readFlips,
    };
  if (nextDraw) {
    const aimed = nextDraw.aim ? ', aimed at the difference, label them' : ', label and judge them';
    return { text: `Draw more items${aimed}, and compare again`, action: { kind: 'draw', ...nextDraw } };
  }
  if (basis.scope === 'sample')
    return {
      text: 'For a conclusion on the whole run, import its logs into a new study and label a sample that is drawn there',
    };
  if (finding === UNSURE)
    return { text: 'Label more rows, picked at random within each verdict, and compare again' };
  return { text: 'Read the items that flipped', action: readFlips };
}
