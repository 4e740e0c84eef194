import { unique } from '../core/collections.js';
import { SAMPLE_DEFAULTS } from '../core/defaults.js';
import type { Task } from '../core/task.js';
import { count } from '../core/text.js';
import type { LabelRow } from '../formats/labels/study-labels.js';
import type { Chosen } from '../formats/log-format.js';
import { write, type Db } from '../store/database.js';
import { listItems } from '../store/items.js';
import { takeGivenItems } from '../study/sampling/given.js';
import { storeLabelRows } from './import-labels.js';

export interface ChosenTurn extends Chosen {
  where: string;
  key: string;
}

/** Stores the turns that a log marks as chosen for labeling, with their labels: all of them, or none. Returns a notice. */
export function importChosen(
  db: Db,
  task: Task,
  chosen: ChosenTurn[],
  contents: string[],
  map: [string, string][] = [],
): string {
  return write(db, () => {
    const people = unique(chosen.flatMap(({ labels }) => labels.map(({ annotator }) => annotator)));
    const ids = takeGivenItems(db, task, chosen, people.length || SAMPLE_DEFAULTS.raters);
    const items = new Set(listItems(db, task.name).flatMap(({ id, kind }) => (kind === 'main' ? id : [])));
    const rows = chosen.flatMap(({ where, labels, reference }, index): LabelRow[] => {
      const item = ids[index];
      if (item === undefined || !items.has(item)) return [];
      const ruling = reference === undefined ? undefined : { label: reference, reason: 'Imported.' };
      // A reference with nobody's label beside it is the one label that people gave.
      const given =
        labels.length === 0 && reference !== undefined
          ? [{ annotator: 'reference', text: reference }]
          : labels;
      return given.map((label) => ({
        ...label,
        where,
        item,
        status: 'counted',
        mined: false,
        ruling,
      }));
    });
    const { labels } = storeLabelRows(db, task, rows, map, contents);
    const inside = ids.filter((id) => id !== undefined && items.has(id));
    const outside = ids.length - inside.length;
    const leftOut =
      outside > 0
        ? ` Left out: the labels of ${count(outside, 'row')} outside the sample that was drawn.`
        : '';
    return `${count(unique(inside).length, 'item')} chosen elsewhere are in the sample, with ${count(labels, 'label')}.${leftOut}`;
  });
}
