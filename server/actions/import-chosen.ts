import { unique } from '../core/collections.js';
import type { Task } from '../core/task.js';
import { count } from '../core/text.js';
import type { LabelRow } from '../formats/labels/study-labels.js';
import type { Chosen } from '../formats/log-format.js';
import { write, type Db } from '../store/database.js';
import { listItems } from '../store/items.js';
import { SAMPLE_DEFAULTS } from '../study/sampling/draw.js';
import { takeGivenItems } from '../study/sampling/given.js';
import { storeLabelRows } from './import-labels.js';

export interface ChosenTurn extends Chosen {
  where: string;
  key: string;
}

/** Stores the turns that a log marks as chosen for labeling, with their labels: all of them, or none. Returns a notice. */
export function importChosen(db: Db, task: Task, chosen: ChosenTurn[], map: [string, string][] = []): string {
  return write(db, () => {
    const people = unique(chosen.flatMap(({ labels }) => labels.map(({ annotator }) => annotator)));
    const ids = takeGivenItems(db, task, chosen, people.length || SAMPLE_DEFAULTS.raters);
    const items = new Set(listItems(db, task.name).flatMap(({ id, kind }) => (kind === 'main' ? id : [])));
    const rows = chosen.flatMap(({ where, labels, reference }, index): LabelRow[] => {
      if (!items.has(ids[index])) return [];
      const ruling = reference === undefined ? undefined : { label: reference, reason: 'Imported.' };
      // A reference with nobody's label beside it is the one label that people gave.
      const given =
        labels.length === 0 && reference !== undefined
          ? [{ annotator: 'reference', text: reference }]
          : labels;
      return given.map((label) => ({
        ...label,
        where,
        item: ids[index],
        status: 'counted',
        mined: false,
        ruling,
      }));
    });
    const { labels } = storeLabelRows(db, task, rows, map);
    const outside = ids.filter((id) => !items.has(id)).length;
    const leftOut =
      outside > 0
        ? ` Left out: the labels of ${count(outside, 'row')} outside the sample that was drawn.`
        : '';
    return `${count(new Set(ids).size - outside, 'item')} chosen elsewhere are in the sample, with ${count(labels, 'label')}.${leftOut}`;
  });
}
