import { groupBy } from '../core/collections.js';
import type { Slice } from '../core/design.js';
import { matches, type Fields, type Where } from '../core/fields.js';
import { knownDesign, type LabelTable, type RatedItem } from '../core/label-table.js';

/** The run or a part of it, such as one model's turns. A part is weighed as a run of its own. */
export interface Part {
  table: LabelTable;
  where: Where;
  /** Those of its items that were drawn. */
  items: RatedItem[];
  /** All of its items, counted. There are none where the draw is unknown. */
  slices: Slice[];
}

export function wholeRun(table: LabelTable): Part {
  return { table, where: {}, items: table.items, slices: knownDesign(table)?.slices ?? [] };
}

export function narrow(part: Part, where: Where): Part {
  const isInside = ({ fields }: { fields: Fields }): boolean => matches(fields, where);
  const { table, items, slices } = part;
  return {
    table,
    where: { ...part.where, ...where },
    items: items.filter(isInside),
    slices: slices.filter(isInside),
  };
}

/** Finds the part with given values of some fields, without going through the run for each. */
export function partFinder(
  { table, where, items, slices }: Part,
  by: readonly string[],
): (values: Fields) => Part {
  const key = (fields: Fields): string => JSON.stringify(by.map((field) => fields[field]));
  const itemsByKey = groupBy(items, ({ fields }) => key(fields));
  const slicesByKey = groupBy(slices, ({ fields }) => key(fields));
  return (values) => ({
    table,
    where: { ...where, ...Object.fromEntries(by.map((field) => [field, [values[field]]])) },
    items: itemsByKey.get(key(values)) ?? [],
    slices: slicesByKey.get(key(values)) ?? [],
  });
}

/** The same part of a table whose items are changed, or fewer. */
export function withItems({ table, where }: Part, change: (items: RatedItem[]) => RatedItem[]): Part {
  return narrow(wholeRun({ ...table, items: change(table.items) }), where);
}

/** The items that sample figures describe: mined ones are left out, as they were sought for being hard. */
export function sampledItems({ items }: Pick<Part, 'items'>): RatedItem[] {
  return items.filter(({ mined }) => !mined);
}

/** The part without the group that the task sets apart, which a judge's sample scores leave out as too easy. */
export function withoutSetApart(part: Part): Part {
  const setApart = knownDesign(part.table)?.setApart;
  return setApart ? withoutSlices(part, ({ group }) => group === setApart) : part;
}

export function withoutSlices(part: Part, isLeftOut: (slice: Slice) => boolean): Part {
  return {
    ...part,
    items: part.items.filter(({ slice }) => !slice || !isLeftOut(slice)),
    slices: part.slices.filter((slice) => !isLeftOut(slice)),
  };
}
