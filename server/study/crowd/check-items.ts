// The owner's side of the hidden checks: the items that they are taken from.
import type { Task } from '../../core/task.js';
import { listAnnotators } from '../../store/annotators.js';
import type { Db } from '../../store/database.js';
import { appendItems, listItems, type NewItem } from '../../store/items.js';
import { findReference } from '../../store/rulings.js';
import { CHECKS_ONLY } from '../calibration/attempts.js';
import { calibrationItems } from '../calibration/results.js';
import { pickOutside } from '../calibration/rounds.js';
import { askedWith } from '../questions/asked.js';
import { newItems } from '../sampling/new-items.js';
import { planThenStore } from '../sampling/plan-then-store.js';
import { requireSample } from '../sampling/stored-sample.js';
import { listChecks } from './hidden-checks.js';

/** With fewer, someone who guesses often runs out of checks before failing enough of them. */
const CHECKS_NEEDED = 12;

/** Sets real items aside for the owner to give references. It starts no calibration round. */
export function addCheckItems(db: Db, task: Task, wanted: number): { added: number } {
  const makePlan = (): NewItem[] => {
    const sample = requireSample(db, task);
    const units = pickOutside(db, task, sample, wanted);
    return newItems(db, { ...sample, round: CHECKS_ONLY }, 'calibration', units);
  };
  const items = planThenStore(db, task.name, makePlan, (planned) => appendItems(db, task.name, planned));
  return { added: items.length };
}

export function checkWarnings(db: Db, task: Task): string[] {
  const hasReference = (id: string): boolean =>
    askedWith(db, task).some((asked) => findReference(db, id, asked.task.name));
  const isTaught = (round: number | null): boolean => task.examples.length === 0 && round !== CHECKS_ONLY;
  const ready = listItems(db, task.name).filter(
    ({ id, kind, round }) => kind === 'calibration' && hasReference(id) && !isTaught(round),
  );
  if (ready.length >= CHECKS_NEEDED) return [];
  return [
    `Hidden checks need ${CHECKS_NEEDED} or more items with your reference answer, and the study has ${ready.length}. Until then, someone who guesses slowly may not be stopped.`,
  ];
}

export type CheckItem = ReturnType<typeof calibrationItems>[number] & { passed: number; failed: number };

/** The items that can be checks, with how people did: one that many fail has a wrong or doubtful reference. */
export function describeChecks(db: Db, task: Task): CheckItem[] {
  const given = listAnnotators(db, task.name).flatMap((annotator) => listChecks(db, task, annotator));
  return calibrationItems(db, task, { withChecks: true }).map((entry) => {
    const results = given.filter(({ item }) => item === entry.item).map(({ passed }) => passed);
    return {
      ...entry,
      passed: results.filter((result) => result === true).length,
      failed: results.filter((result) => result === false).length,
    };
  });
}
