// Whether the judge still holds: a row for each run.
import type { Document } from './document.js';
import { present } from '../core/collections.js';
import type { Figure } from '../core/figure.js';
import type { Target } from '../core/step.js';
import { USUAL_BAR, type Conclusion, type Outcome } from '../estimate/conclusion.js';
import { marksExplained, type Chart, type Section } from './document.js';
import { TITLES } from './figure-titles.js';
import { markedCell, NOT_AVAILABLE, whole } from './numbers.js';
import { obstacleClause } from './sentences.js';

export interface HistoryRow {
  run: string;
  /** When the run was first imported. */
  date: string;
  judge: string | null;
  figure: Figure;
  outcome: Outcome;
  /** The figure is clearly below that judge's in the run before. */
  fell: boolean;
}

export interface JudgeHistory {
  rows: HistoryRow[];
  /** Each row's conclusion, where its run has one. */
  conclusions: (Conclusion | undefined)[];
}

export function historySection({ rows, conclusions }: JudgeHistory): Section {
  const { name, minimum } = present(conclusions).at(0) ?? { name: 'cohenKappa', minimum: USUAL_BAR };
  const figures = rows.map(({ figure }) => figure);
  const lowest = Math.min(0, ...figures.map(({ low }) => low ?? 0));
  const chart: Chart = {
    id: 'history',
    title: 'The judge in each run',
    kind: 'intervals',
    axis: { title: TITLES[name].short, range: [lowest, 1] },
    rows: rows.map(({ run, judge, figure, fell }) => ({
      name: `${run}${judge ? `: ${judge}` : ''}${fell ? ' (fell)' : ''}`,
      full: figure,
      run: figure.value === null ? undefined : run,
    })),
    keys: {},
    bar: minimum,
  };
  return {
    id: 'history',
    title: chart.title,
    table: {
      columns: ['Run', 'Date', 'Judge', `${TITLES[name].short} [95% interval]`, 'n', 'Outcome'],
      rows: rows.map(({ run, date, judge, figure, outcome, fell }, index) => ({
        cells: [
          run,
          date.slice(0, 10),
          judge ?? NOT_AVAILABLE,
          markedCell(figure),
          whole(figure.n),
          fell ? `${outcome}, fell` : outcome,
        ],
        meaning: reservation(conclusions[index]),
      })),
      notes: present([
        `It holds if the interval lies at or above ${minimum}.`,
        rows.some(({ fell }) => fell) && "Fell: clearly below the same judge's figure in the run before.",
        ...marksExplained(figures),
      ]),
    },
    charts: figures.some(({ value }) => value !== null) ? [chart] : [],
  };
}

function reservation(conclusion: Conclusion | undefined): string | undefined {
  if (conclusion?.outcome !== 'undecided' || conclusion.figure.value === null) return undefined;
  const obstacle = conclusion.obstacles.at(0);
  return obstacle && `Undecided, as ${obstacleClause(obstacle, 'the bar', conclusion.basis)}.`;
}

export function historyDocument(history: JudgeHistory, target: Target): Document {
  const { run, judge, outcome, fell, figure } = history.rows[history.rows.length - 1];
  const latest = `the latest run, "${run}"`;
  const opening = {
    holds: `${judge} holds in ${latest}.`,
    fails: `${judge} fails in ${latest}.`,
    undecided: `It is too early to tell whether ${judge ?? 'a judge'} holds in ${latest}${figure.value === null ? `, as ${figure.reason}` : ''}.`,
  }[outcome];
  const earlierFalls = history.rows.slice(0, -1).filter((row) => row.fell);
  const sentences = present([
    opening,
    fell && 'It has clearly fallen since the run before.',
    ...earlierFalls.map((row) => `${row.judge} fell in "${row.run}".`),
  ]);
  const hasReport = judge !== null && history.conclusions.at(-1) !== undefined;
  return {
    title: 'History',
    target,
    sections: [{ id: 'opening', tone: outcome, sentences }, historySection(history)],
    next: hasReport
      ? { text: 'Read that run’s report', action: { kind: 'run', words: ['report', '--judge', judge] } }
      : {
          text: 'Draw and label a sample of that run, and have the judge run on it',
          action: { kind: 'visit', page: 'label' },
        },
  };
}
