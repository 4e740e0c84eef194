import { latestWholeDraw } from '../core/design.js';
import { InputError } from '../core/errors.js';
import { allMatch } from '../core/scales/scales.js';
import { answerRules, type Task } from '../core/task.js';
import { count, listed } from '../core/text.js';
import { PANEL } from '../estimate/compare/overview.js';
import { planMinedDraw } from '../sampling/mined.js';
import { seedForDraw } from '../sampling/seed.js';
import { stratumFinder } from '../sampling/slices.js';
import type { PlannedStratum } from '../sampling/strata.js';
import type { Db } from '../store/database.js';
import { insertDraw, insertStratum, listDraws, readStrata, type StoredDraw } from '../store/draws.js';
import { appendItems, listItems, type NewItem } from '../store/items.js';
import { contestedUnits, judgedUnits } from '../store/judge-pairs.js';
import { firstQuestion } from '../store/questions.js';
import { listJudges, type Judge } from '../store/verdicts.js';
import { requireJudge } from './judges.js';
import { newItems, takenUnits } from './sampling/new-items.js';
import { planThenStore } from './sampling/plan-then-store.js';
import { requireSample } from './sampling/summary.js';

export interface Mining {
  queued: number;
  notes: string[];
}

interface MiningPlan {
  /** Null for a sample that came with the logs, whose mined items count as hand-picked. */
  draw: StoredDraw | null;
  stratum: PlannedStratum;
  items: NewItem[];
  notes: string[];
}

/** Draws items at random among those on which judges disagree. */
export function mineDisagreements(db: Db, task: Task, names: string[], size: number): Mining {
  const first = firstQuestion(db, task.name);
  const makePlan = (): MiningPlan => planMining(db, task, chooseJudges(db, task, names), size);
  const store = ({ draw, stratum, items }: MiningPlan): void => {
    if (draw && items.length > 0) {
      insertDraw(db, first, draw);
      insertStratum(db, first, draw.number, stratum);
    }
    appendItems(db, first, items);
  };
  const { items, notes } = planThenStore(db, task.name, makePlan, store);
  return { queued: items.length, notes };
}

function chooseJudges(db: Db, task: Task, typed: string[]): Judge[] {
  const all = listJudges(db, task.name);
  // The panel is the vote of all the judges, so it can differ from one only where they differ.
  const namesPanel = typed.includes(PANEL) && all.every(({ name }) => name !== PANEL);
  const names = (namesPanel ? [] : typed).map((name) => requireJudge(db, task, name).name);
  const judges = all.filter(({ name }) => names.length === 0 || names.includes(name));
  if (judges.length >= 2) return judges;
  throw new InputError({
    problem: 'Finding disagreements takes two judges.',
    fix: { page: 'Import the verdicts of another first.' },
    step: { text: 'Run another', action: { kind: 'run', words: ['judge', '--all'] } },
  });
}

function whyNoneIsLeft(partial: Judge[]): string {
  if (partial.length === 0)
    return 'No disagreement is left: every one that the sample covers is drawn already.';
  return `No disagreement is left among the items that they have judged. Run ${listed(partial.map(({ name }) => name))} on the whole run to find more.`;
}

function planMining(db: Db, task: Task, judges: Judge[], size: number): MiningPlan {
  const sample = requireSample(db, task);
  const draws = listDraws(db, task.name);
  const items = listItems(db, task.name);
  const earlierKinds = draws.map(({ kind }) => kind);
  const seed = seedForDraw(sample.seed, earlierKinds, 'mined');
  const judgeIds = judges.map(({ id }) => id);
  const rules = answerRules(task);
  const contested = contestedUnits(db, judgeIds, (labels) => allMatch(rules, labels));
  if (draws.length === 0) {
    const stratum = planMinedDraw(contested, size, seed, new Set(items.map(({ unit }) => unit)));
    const notes =
      stratum.picked.length === 0 ? ['No disagreement is left among the items that they have judged.'] : [];
    return { draw: null, stratum, items: newItems(db, sample, 'mined', stratum.picked), notes };
  }

  // Among later logs only the contested items would have a chance, and they would stand for all the rest.
  const run = readStrata(db, task.name, draws[latestWholeDraw(draws)].number);
  const findStratum = stratumFinder(run);
  const isCovered = (_: number, index: number): boolean => findStratum(contested.units[index]) !== null;
  const covered = { units: contested.units.filter(isCovered), lots: contested.lots.filter(isCovered) };
  const stratum = planMinedDraw(covered, size, seed, takenUnits(items));
  const outside = contested.units.length - covered.units.length;

  const coversRun = ({ id }: Judge): boolean => {
    const judged = judgedUnits(db, id);
    return run.every(({ members }) => members.every((unit) => judged.has(unit)));
  };
  // A borrower's judges are not the lender's, so their disagreements don't part its classes.
  const isOwn = sample.task === task.name;
  const draw: StoredDraw = {
    number: draws.length + 1,
    kind: 'mined',
    where: {},
    judges: judges.map(({ name }) => (isOwn ? name : `${name} (${task.name})`)),
    paired: isOwn && judges.length === 2 && judges.every(coversRun),
    aim: null,
    steeredBy: 0,
  };
  const notes =
    outside > 0
      ? [
          `${count(outside, 'disagreement')} in logs that the sample doesn't cover can be mined once it has grown.`,
        ]
      : [];
  if (stratum.picked.length === 0) notes.push(whyNoneIsLeft(judges.filter((judge) => !coversRun(judge))));
  return { draw, stratum, items: newItems(db, sample, 'mined', stratum.picked, draw.number), notes };
}
