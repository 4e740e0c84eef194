import { unique } from '../../core/collections.js';
import type { Cell } from '../../core/design.js';
import { InputError } from '../../core/errors.js';
import { matches, type Where } from '../../core/fields.js';
import type { Task } from '../../core/task.js';
import { byName, findName, listed } from '../../core/text.js';
import type { Db } from '../../store/database.js';
import { readCells } from '../../store/population.js';
import { requireFields } from '../field-choices.js';

/** A `--where` in the study's own spelling. It is refused if no item matches it. */
export function resolveWhere(cells: Cell[], fields: string[], typedValues: string[][]): Where {
  const entries = fields.map((field, index): [string, string[]] => {
    const known = unique(cells.map((cell) => cell.fields[field])).sort(byName);
    // A value may itself hold the comma that separates values.
    const whole = known.find((value) =>
      findName([value.replace(/\s*,\s*/g, ',')], typedValues[index].join(',')),
    );
    const values = (whole === undefined ? typedValues[index] : [whole]).map((typed) => {
      const value = findName(known, typed);
      if (value !== undefined) return value;
      throw new InputError({
        problem: `No item has ${field}=${typed}.`,
        fix: `Its values are ${listed(known, 12)}.`,
      });
    });
    return [field, values];
  });
  const where = Object.fromEntries(entries);
  if (cells.some((cell) => matches(cell.fields, where))) return where;
  throw new InputError({ problem: 'No item matches all of the conditions together.' });
}

/** Like `resolveWhere`, among all the items of the run. */
export function requireWhere(db: Db, task: Task, typed: Where = {}): Where {
  const fields = requireFields(db, Object.keys(typed));
  return fields.length > 0
    ? resolveWhere(readCells(db, task, null, fields), fields, Object.values(typed))
    : {};
}
