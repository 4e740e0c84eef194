import { present } from '../../core/collections.js';
import { latestWholeDraw } from '../../core/design.js';
import { InputError } from '../../core/errors.js';
import { allMatch } from '../../core/scales/scales.js';
import { answerRules, type Task } from '../../core/task.js';
import { count, listed } from '../../core/text.js';
import { PANEL } from '../../estimate/compare/overview.js';
import { planMinedDraw } from '../../sampling/aimed.js';
import { stratumFinder } from '../../sampling/slices.js';
import type { Db } from '../../store/database.js';
import { listDraws, readStrata } from '../../store/draws.js';
import { contestedUnits, judgedUnits } from '../../store/judge-pairs.js';
import { listJudges, type Judge } from '../../store/judges.js';
import type { Sample } from '../../store/samples.js';
import { requireJudge } from '../judge-choice.js';
import type { GrowthRequest, Decided } from './decision.js';
import { takenUnits } from './new-items.js';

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

/** A draw at random among the items on which judges disagree. `task` is the question that they judged. */
export function decideContested(
  db: Db,
  task: Task,
  sample: Sample,
  names: string[],
  { items, allotment, seed }: Pick<GrowthRequest, 'items' | 'allotment' | 'seed'>,
): Decided {
  const judges = chooseJudges(db, task, names);
  const rules = answerRules(task);
  const contested = contestedUnits(
    db,
    judges.map(({ id }) => id),
    (labels) => allMatch(rules, labels),
  );
  const draws = listDraws(db, task.name);
  if (draws.length === 0) {
    const stratum = planMinedDraw(contested, allotment, seed, new Set(items.map(({ unit }) => unit)));
    const notes =
      stratum.picked.length === 0 ? ['No disagreement is left among the items that they have judged.'] : [];
    return { strata: [stratum], notes, judges: [], paired: false, steeredBy: 0 };
  }

  // Logs imported since the last whole-run draw are left out. Only their contested items could be drawn, and those would
  // be weighted to stand for all the rest.
  const run = readStrata(db, task.name, draws[latestWholeDraw(draws)].number);
  const findStratum = stratumFinder(run);
  const isCovered = (_: number, index: number): boolean => findStratum(contested.units[index]) !== null;
  const covered = { units: contested.units.filter(isCovered), lots: contested.lots.filter(isCovered) };
  const stratum = planMinedDraw(covered, allotment, seed, takenUnits(items));
  const outside = contested.units.length - covered.units.length;
  const partial = judges.filter(({ id }) => {
    const judged = judgedUnits(db, id);
    return !run.every(({ members }) => members.every((unit) => judged.has(unit)));
  });

  // The sample was stratified by the first question's judge, so a further question's judges can't subdivide its strata.
  const isFirst = sample.task === task.name;
  return {
    strata: [stratum],
    judges: judges.map(({ name }) => (isFirst ? name : `${name} (${task.name})`)),
    paired: isFirst && judges.length === 2 && partial.length === 0,
    steeredBy: 0,
    notes: present([
      outside > 0 &&
        `${count(outside, 'disagreement')} in logs that the sample doesn't cover can be mined once it has grown.`,
      stratum.picked.length === 0 && whyNoneIsLeft(partial),
    ]),
  };
}
