import { groupBy, sumBy } from '../core/collections.js';
import { stratumName, type Cell } from '../core/design.js';
import type { Where } from '../core/fields.js';
import { byName } from '../core/text.js';
import { allotByGroup, allotByScore, allotByStratum } from './allocation.js';
import { inheritCells, type DatedCell, type History } from './earlier-draws.js';
import { outcomesFor, spreadOfInfluence, type Target } from './influence.js';
import { pickFrom, pickSpread } from './pick.js';
import {
  drawnIn,
  openCell,
  planned,
  populationIn,
  shortfallNote,
  splitByWhere,
  type OpenCell,
  type OpenStratum,
  type Plan,
  type PlannedStratum,
} from './strata.js';

export interface JudgedCell extends DatedCell {
  /** The sampling judge's verdict and any second judge's, which all its units share. Null is a failure. */
  verdicts: (string | null)[];
}

export interface AimRequest {
  /** Every eligible unit. */
  cells: JudgedCell[];
  history: History;
  /** The units that can't be drawn: those that were, and those used for calibration. */
  reserved: ReadonlySet<number>;
  /** The figure to aim at. Null ignores the labels, and allots by the square root of each stratum's size. */
  target: Target | null;
  references: ReadonlyMap<number, string>;
  allotment: number;
  /** The groups of refusals and of failed verdicts. */
  sideGroups: readonly string[];
  where: Where;
  seed: string;
}

export interface AimedPlan extends Plan {
  /** How many references steered the draw. With none, allotments follow the square root of each stratum's size. */
  steeredBy: number;
}

type AimedCell = JudgedCell & OpenCell & { mined: number[] };
type AimedStratum = OpenStratum<AimedCell>;

/**
 * Decides an aimed draw: few strata, each with the allotment that helps the target figure most. Labels decide only how
 * many items a stratum gets, never which of them, so each item's chance stays known.
 */
export function planAimedDraw(request: AimRequest): AimedPlan {
  const { allotment, sideGroups, seed, reserved } = request;
  const pieces = aimedStrata(request).map((stratum) => splitByWhere(stratum, request.where));
  const open = pieces.flatMap((piece) => piece.open ?? []);
  const quotas = allotByGroup(open, allotment, sideGroups, () => 1);
  const drawFrom = (strata: AimedStratum[], given: number[]): Plan['strata'] =>
    strata.map((stratum, index) => planned(stratum, pickSpread(stratum, given[index], seed, reserved)));

  const strata = pieces.flatMap(({ closed }) => (closed ? planned(closed, []) : []));
  let left = sumBy(quotas.values(), Number);
  for (const [group, own] of groupBy(open, (stratum) => stratum.group)) {
    if (!sideGroups.includes(group)) continue;
    const quota = quotas.get(group) ?? 0;
    strata.push(...drawFrom(own, allotByStratum(own, quota, seed)));
    left -= quota;
  }

  const aimedAt = open.filter(({ group }) => !sideGroups.includes(group));
  const steering = steer(open, aimedAt, request);
  const claims = aimedAt.map((stratum, index) => ({
    stratum,
    has: drawnIn(stratum) + sumBy(stratum.cells, ({ mined }) => mined.length),
    score: steering?.scores[index] ?? Math.sqrt(populationIn(stratum)),
  }));
  strata.push(...drawFrom(aimedAt, allotByScore(claims, left, { withFloors: steering !== null })));

  return {
    strata: strata.sort((a, b) => byName(stratumName(a), stratumName(b))),
    notes: shortfallNote(allotment - sumBy(quotas.values(), Number)),
    steeredBy: steering?.references ?? 0,
  };
}

/** The groups, parted by whether a second judge agrees, and with the units that have had no chance kept apart. */
function aimedStrata({ cells, history, reserved, sideGroups }: AimRequest): AimedStratum[] {
  const { draws, takenBy } = history;
  const isMined = (unit: number): boolean => draws[takenBy.get(unit) ?? -1]?.kind === 'mined';
  const drawn = new Set([...takenBy.keys()].filter((unit) => !isMined(unit)));
  // The picks step through the cells in this order, which spreads them over the fields.
  const sorted = cells
    .map((cell) => ({ cell, key: JSON.stringify([Object.values(cell.fields), cell.group, cell.verdicts]) }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ cell }) => cell);

  const strata = new Map<string, AimedStratum>();
  for (const cell of inheritCells(sorted, history)) {
    const { group, verdicts, since } = cell;
    const isParted = verdicts.length === 2 && !sideGroups.includes(group);
    const contested = isParted && !verdicts.includes(null) && verdicts[0] !== verdicts[1];
    const qualifiers = [
      ...(isParted ? [contested ? 'judges differ' : 'judges agree'] : []),
      ...(since === undefined && draws.length > 0 ? [`draw ${draws.length + 1}`] : []),
    ];
    const key = JSON.stringify([group, qualifiers]);
    const stratum = strata.get(key) ?? { group, fixed: [], qualifiers, contested, cells: [] };
    // Mined items were drawn where judges differ, so they count as a sample of such a stratum only.
    const mined = contested ? cell.units.filter(isMined) : [];
    stratum.cells.push({ ...openCell(cell, drawn, reserved), mined });
    strata.set(key, stratum);
  }
  return [...strata.values()].sort((a, b) => byName(stratumName(a), stratumName(b)));
}

/** Each stratum's size times the spread of its items' influence on the target. Null if the labels say nothing. */
function steer(
  run: AimedStratum[],
  aimedAt: AimedStratum[],
  { target, references }: AimRequest,
): { scores: number[]; references: number } | null {
  if (!target) return null;
  const allCells = run.flatMap(({ cells }) => cells);
  const alike = [...groupBy(allCells, ({ group, verdicts }) => JSON.stringify([group, verdicts])).values()];
  const sets = alike.map((cells) => ({
    size: sumBy(cells, ({ units }) => units.length),
    verdicts: cells[0].verdicts,
    references: cells
      .flatMap(({ drawn, mined }) => [...drawn, ...mined])
      .flatMap((unit) => references.get(unit) ?? []),
  }));
  const known = sumBy(sets, (set) => set.references.length);
  const outcomes = known > 0 ? outcomesFor(target, sets) : null;
  if (!outcomes) return null;

  const byCell = new Map(alike.flatMap((cells, index) => cells.map((cell) => [cell, outcomes[index]])));
  const scores = aimedAt.map((stratum) => {
    const parts = stratum.cells.map((cell) => ({
      size: cell.units.length,
      outcomes: byCell.get(cell) ?? [],
    }));
    return populationIn(stratum) * spreadOfInfluence(parts);
  });
  return scores.some((score) => score > 1e-9) ? { scores, references: known } : null;
}

/** The aim of `mine`. Its draw has one stratum: a simple random sample of the contested units that no earlier draw took. */
export function planMinedDraw(
  contested: Pick<Cell, 'units' | 'lots'>,
  allotment: number,
  seed: string,
  taken: ReadonlySet<number>,
): PlannedStratum {
  return {
    group: 'contested',
    fixed: [],
    qualifiers: [],
    contested: true,
    members: contested.units,
    kept: [],
    picked: pickFrom(contested, allotment, seed, taken),
  };
}
