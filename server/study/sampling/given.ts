import { present, unique } from '../../core/collections.js';
import type { Task } from '../../core/task.js';
import { findUnit } from '../../store/conversations.js';
import type { Db } from '../../store/database.js';
import { deleteGivenStratum, insertStratum, listDraws } from '../../store/draws.js';
import { appendItems, findItemId, listItems, moveToStratum } from '../../store/items.js';
import { listJudges } from '../../store/judges.js';
import { findSample, saveSample } from '../../store/samples.js';
import { calibrationSoFar } from '../calibration/rounds.js';
import { keepTask } from '../tasks.js';
import { newItems } from './new-items.js';

/** A sample that came with the logs. Nobody knows its items' chances, so it gives no whole-run figure and can't grow. */
export function isGiven(db: Db, task: Task): boolean {
  return listDraws(db, task.name).length === 0;
}

/** Makes turns that were chosen elsewhere the task's sample, unless it has a drawn one. Returns their item ids, where they are items. */
export function takeGivenItems(
  db: Db,
  task: Task,
  chosen: { key: string; turn: number }[],
  raters: number,
): (string | undefined)[] {
  keepTask(db, task);
  const judge = listJudges(db, task.name).at(0)?.id ?? null;
  const sample = findSample(db, task.name) ?? {
    task: task.name,
    judge,
    raters,
    thirdOnDisagreement: false,
    seed: '1',
    fields: [],
    ...calibrationSoFar(db, task),
    provisional: false,
    holdout: null,
    cuts: null,
  };
  const units = chosen.map(({ key, turn }) => findUnit(db, key, task.unit === 'turn' ? turn : 0));
  if (sample.task === task.name && isGiven(db, task)) {
    saveSample(db, sample);
    const items = listItems(db, task.name);
    const kept = items.filter(({ kind }) => kind === 'main').map(({ unit }) => unit);
    const known = new Set(items.map(({ unit }) => unit));
    const fresh = unique(present(units)).filter((unit) => !known.has(unit));
    deleteGivenStratum(db, task.name);
    const members = [...kept, ...fresh];
    const stratum = insertStratum(db, task.name, null, {
      group: 'given',
      fixed: [],
      qualifiers: [],
      members,
    });
    for (const unit of kept) moveToStratum(db, task.name, unit, stratum);
    const added = newItems(db, sample, 'main', fresh).map((item) => ({ ...item, stratum }));
    appendItems(db, task.name, added);
  }
  return units.map((unit) => (unit === undefined ? undefined : findItemId(db, task.name, unit)));
}
