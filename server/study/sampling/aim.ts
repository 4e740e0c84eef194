// What an aimed draw needs of the study: the judges' verdicts on the whole run, and the references so far.
import { sumBy } from '../../core/collections.js';
import type { Aim, Cell } from '../../core/design.js';
import { InputError, UsageError } from '../../core/errors.js';
import type { Step } from '../../core/step.js';
import { answerRules, labelNames, type Task } from '../../core/task.js';
import { count, listed } from '../../core/text.js';
import type { AimRequest, JudgedCell } from '../../sampling/aimed.js';
import { cutCell } from '../../sampling/earlier-draws.js';
import type { PlannedStratum } from '../../sampling/strata.js';
import type { Db } from '../../store/database.js';
import { labelsByUnit } from '../../store/judge-pairs.js';
import { listJudges, type Judge } from '../../store/judges.js';
import type { Sample } from '../../store/samples.js';
import { requireJudge } from '../judge-choice.js';
import { blindEntry, readLedger } from '../ledger.js';
import { firstTask } from '../questions/asked.js';

export interface AimOptions {
  /** Left out, the draw is balanced. */
  aim?: Aim;
  /** A second judge. Each group is split by whether it agrees with the sampling judge. */
  second?: string;
}

const CHOOSE_ANOTHER_AIM = 'Choose something else under “What you want to know”.';
const MINE_INSTEAD: Step = {
  text: 'Or draw items on which judges differ',
  action: { kind: 'visit', page: 'compare', words: ['mine'] },
};

export function checkAim(task: Task, { aim, second }: AimOptions): void {
  if (!answerRules(task).aimsByVerdict && (aim === 'difference' || second !== undefined)) {
    throw new UsageError({
      problem: `The task "${task.name}" has scores, and a draw on scores can't be aimed with a second judge.`,
      fix: { terminal: 'Use --aim kappa without --second.', page: CHOOSE_ANOTHER_AIM },
      step: MINE_INSTEAD,
    });
  }
  if (aim === 'rate' && second !== undefined && task.positive.length === 0)
    throw new UsageError({
      problem: `The task "${task.name}" has no positive label, so a draw for its rate can't use a second judge.`,
      fix: { terminal: 'Leave out --second.', page: 'Leave out the second judge.' },
    });
  if (aim === 'difference' && second === undefined)
    throw new UsageError({
      problem: 'A draw that is aimed at a difference compares two judges.',
      fix: { terminal: 'Name the other with --second.', page: 'Choose the other.' },
    });
  if (aim === undefined && second !== undefined)
    throw new UsageError({
      problem: 'A second judge is for an aimed draw.',
      fix: {
        terminal: 'Add --aim difference, kappa or rate, or leave out --second.',
        page: CHOOSE_ANOTHER_AIM,
      },
    });
}

/** The sampling judge, if there is one, and then the second. */
export function aimJudges(db: Db, task: Task, sample: Sample, second: string | undefined): Judge[] {
  const first = listJudges(db, task.name).find(({ id }) => id === sample.judge);
  if (second === undefined) return first ? [first] : [];
  const other = requireJudge(db, task, second);
  if (!first) {
    throw new InputError({
      problem: 'No judge had run at the first draw, so there is none to set against a second.',
      fix: { terminal: 'Start another study with --study.', page: CHOOSE_ANOTHER_AIM },
      step: MINE_INSTEAD,
    });
  }
  if (other.id !== first.id) return [first, other];
  throw new InputError({
    problem: `"${other.name}" is the judge that the sample is drawn by.`,
    fix: { terminal: 'Name another with --second.', page: 'Choose another as the second judge.' },
  });
}

/** The `--second` with which a draw can be aimed at the difference of two judges that both cover the run, if any. */
export function secondForDifference(
  db: Db,
  task: Task,
  sample: Sample,
  pair: [string, string],
): string | undefined {
  if (!answerRules(task).aimsByVerdict || firstTask(db, task).name !== task.name) return undefined;
  const named = listJudges(db, task.name).filter(({ name }) => pair.includes(name));
  const others = named.filter(({ id }) => id !== sample.judge);
  return named.length === 2 && others.length === 1 ? others[0].name : undefined;
}

export function readAiming(
  db: Db,
  task: Task,
  cells: Cell[],
  aim: Aim,
  judges: Judge[],
): Pick<AimRequest, 'cells' | 'target' | 'references'> {
  const plain = cells.map((cell): JudgedCell => ({ ...cell, verdicts: [] }));
  const isForMean = aim === 'rate' && task.positive.length === 0;
  // With scores, for a win rate, or with no judge, only the groups' sizes can decide their allotments.
  if (!answerRules(task).aimsByVerdict || isForMean || judges.length === 0)
    return { cells: plain, target: null, references: new Map() };
  const references = readLedger(db, task)
    .map(blindEntry)
    .flatMap(({ unit, reference }): [number, string][] => (reference === null ? [] : [[unit, reference]]));
  return {
    cells: judges.reduce((cut, judge) => cutByVerdict(db, task, cut, judge), plain),
    target: { aim, labels: labelNames(task), positive: task.positive },
    references: new Map(references),
  };
}

function cutByVerdict(db: Db, task: Task, cells: JudgedCell[], judge: Judge): JudgedCell[] {
  const labels = labelsByUnit(db, judge.id);
  const unjudged = sumBy(cells, ({ units }) => units.filter((unit) => !labels.has(unit)).length);
  if (unjudged > 0) {
    throw new InputError({
      problem: `"${judge.name}" has no verdict on ${count(unjudged, task.unit)}, and a second judge must cover the whole run.`,
      fix: 'Import its verdicts on all of them.',
      step: {
        text: 'Or run it on them',
        action: { kind: 'run', words: ['judge', '--all', '--name', judge.name] },
      },
    });
  }
  return cells.flatMap((cell) =>
    cutCell(cell, (unit) => labels.get(unit) ?? null).map(([verdict, piece]) => ({
      ...piece,
      verdicts: [...cell.verdicts, verdict],
    })),
  );
}

/** Warns that an aimed draw thins the breakdowns, and names the field value that is left with the fewest items. */
export function thinnerBreakdowns(cells: Cell[], strata: PlannedStratum[], fields: string[]): string[] {
  const sampled = new Set(strata.flatMap(({ kept, picked }) => [...kept, ...picked]));
  const items = new Map<string, number>();
  for (const cell of cells) {
    const own = cell.units.filter((unit) => sampled.has(unit)).length;
    for (const part of fields.map((field) => `${field}=${cell.fields[field]}`))
      items.set(part, (items.get(part) ?? 0) + own);
  }
  const [thinnest] = [...items].sort(([a, few], [b, more]) => few - more || (a < b ? -1 : 1));
  if (!thinnest || thinnest[1] === sampled.size) return [];
  const [part, fewest] = thinnest;
  return [
    `An aimed draw isn't balanced by ${listed(fields)}, so breakdowns are thinner: ${part} has ${fewest} of the ${count(sampled.size, 'item')}.`,
  ];
}
