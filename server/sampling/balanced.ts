import { groupBy, sumBy } from '../core/collections.js';
import { stratumName, type Cell, type Stratum } from '../core/design.js';
import { describeWhere, type Where } from '../core/fields.js';
import { byName, count, listed } from '../core/text.js';
import { needsFirstItem, allotByGroup, allotByStratum } from './allocation.js';
import { cutCell, type DatedCell } from './earlier-draws.js';
import { pickSpread } from './pick.js';
import {
  availableIn,
  drawnIn,
  openCell,
  planned,
  shortfallNote,
  splitBy,
  splitByWhere,
  type OpenStratum,
  type Plan,
} from './strata.js';

export interface DrawRequest {
  /** Every eligible unit, by group and by `model`, the `fields` and those of `where`. */
  cells: DatedCell[];
  /** The strata of the last balanced draw that hold an item. */
  earlier: Stratum[];
  drawn: ReadonlySet<number>;
  /** Units that were mined or are used for calibration, and so can't be drawn. */
  reserved: ReadonlySet<number>;
  allotment: number;
  fields: readonly string[];
  /** The groups of refusals and of failed verdicts. */
  sideGroups: readonly string[];
  where: Where;
  seed: string;
  drawNumber: number;
}

/** Decides a balanced draw. The same units, earlier draws and seed always give the same plan. */
export function planBalancedDraw(request: DrawRequest): Plan {
  const { allotment, sideGroups, seed, where } = request;
  const taken = new Set([...request.drawn, ...request.reserved]);
  const pieces = startingStrata(request, taken).map((stratum) => splitByWhere(stratum, where));
  const open = pieces.flatMap((piece) => piece.open ?? []);
  const quotas = allotByGroup(open, allotment, sideGroups);

  const plan: Plan = {
    strata: pieces.flatMap(({ closed }) => (closed ? planned(closed, []) : [])),
    notes: [],
  };
  const labelTotals = new Map<string, number>();
  for (const [group, members] of groupBy(open, (stratum) => stratum.group)) {
    const isSide = sideGroups.includes(group);
    const fields = isSide ? ['model'] : request.fields;
    const quota = quotas.get(group) ?? 0;
    const strata = finestStrata(members, fields, quota).map((stratum) => withoutImplied(stratum, where));
    const given = allotByStratum(strata, quota, seed);
    strata.forEach((stratum, index) =>
      plan.strata.push(planned(stratum, pickSpread(stratum, given[index], seed, taken))),
    );
    plan.notes.push(...mergeNote(group, strata, fields));
    if (isSide) continue;
    plan.notes.push(...shortCellsNote(strata, given));
    labelTotals.set(group, quota + sumBy(strata, drawnIn));
  }

  const fullest = Math.max(...labelTotals.values());
  for (const [label, total] of labelTotals) {
    const own = open.filter(({ group }) => group === label);
    const isExhausted = total === sumBy(own, (stratum) => drawnIn(stratum) + availableIn(stratum));
    if (isExhausted && total < fullest - 1) {
      plan.notes.push(
        `"${label}" fell short: all ${count(total, 'item')} are drawn, and other labels make up the rest.`,
      );
    }
  }
  plan.notes.push(...shortfallNote(allotment - sumBy(quotas.values(), Number)));
  plan.strata.sort((a, b) => byName(stratumName(a), stratumName(b)));
  return plan;
}

/** The earlier strata as they were, and one stratum a group for the units that none of them holds. */
function startingStrata(
  { cells, earlier, drawn, drawNumber }: DrawRequest,
  taken: ReadonlySet<number>,
): OpenStratum[] {
  const strata = earlier.map(({ group, fixed, qualifiers }): OpenStratum => ({
    group,
    fixed,
    qualifiers,
    cells: [],
  }));
  const homes = new Map<number, OpenStratum>();
  earlier.forEach(({ members }, index) => members.forEach((unit) => homes.set(unit, strata[index])));
  const fresh = new Map<string, OpenStratum>();
  const freshStratum = ({ group, since = drawNumber }: DatedCell): OpenStratum => {
    const qualifiers = since > 1 ? [`draw ${since}`] : [];
    const stratum = fresh.get(`${since} ${group}`) ?? { group, fixed: [], qualifiers, cells: [] };
    fresh.set(`${since} ${group}`, stratum);
    return stratum;
  };

  const sortKey = ({ group, fields }: Cell): string => JSON.stringify([group, ...Object.values(fields)]);
  for (const cell of cells.toSorted((a, b) => byName(sortKey(a), sortKey(b)))) {
    for (const [home, share] of cutCell(cell, (unit) => homes.get(unit)))
      (home ?? freshStratum(cell)).cells.push(openCell(share, drawn, taken));
  }
  return [...strata, ...fresh.values()];
}

/** Splits by as many fields as still let every stratum get an item, giving up the last field first. */
function finestStrata(strata: OpenStratum[], fields: readonly string[], allotment: number): OpenStratum[] {
  const split = strata.flatMap((stratum) => splitBy(stratum, fields));
  if (fields.length === 0 || split.filter(needsFirstItem).length <= allotment) return split;
  return finestStrata(strata, fields.slice(0, -1), allotment);
}

/** Drops the `--where` from a stratum's name when its own fields say as much. */
function withoutImplied(stratum: OpenStratum, where: Where): OpenStratum {
  const implied = Object.keys(where).every((field) => stratum.fixed.some(([fixed]) => fixed === field));
  return implied
    ? { ...stratum, qualifiers: stratum.qualifiers.filter((text) => text !== describeWhere(where)) }
    : stratum;
}

function mergeNote(group: string, strata: OpenStratum[], fields: readonly string[]): string[] {
  const merged = strata.filter((stratum) => splitBy(stratum, fields).length > 1);
  if (merged.length === 0) return [];
  const over = listed(fields.slice(Math.min(...merged.map(({ fixed }) => fixed.length))));
  return [
    `"${group}" has more cells than items to draw, so its cells are merged over ${over}. The draw is still spread over ${over}.`,
  ];
}

function shortCellsNote(strata: OpenStratum[], given: number[]): string[] {
  const totals = strata.map((stratum, index) => drawnIn(stratum) + given[index]);
  const evenShare = Math.floor(sumBy(totals, Number) / strata.length);
  const short = strata.filter(
    (stratum, index) => given[index] === availableIn(stratum) && totals[index] < evenShare,
  );
  if (short.length === 0) return [];
  return [
    `${count(short.length, 'cell')} fell short, and others of the same label make up the rest: ${listed(short.map(stratumName), 3)}.`,
  ];
}
