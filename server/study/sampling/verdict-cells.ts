// The run, sorted by the sampling judge's groups: its labels, or the bins of its scores.
import { groupBy } from '../../core/collections.js';
import { latestWholeDraw, UNJUDGED, type Cell } from '../../core/design.js';
import { binNames, groupFinder } from '../../core/scales/bins.js';
import { answerRules, FAILED, labelNames, type Task } from '../../core/task.js';
import { cutCell } from '../../sampling/earlier-draws.js';
import { stratumFinder, type VerdictCell } from '../../sampling/slices.js';
import type { Db } from '../../store/database.js';
import { listDraws, listStrata, readStrata } from '../../store/draws.js';
import { countLabels, readCells, setApartGroup } from '../../store/population.js';
import type { Sample } from '../../store/samples.js';

export function chooseCuts(db: Db, task: Task, judge: number | null): string[] | null {
  return judge === null ? null : answerRules(task).chooseCuts(countLabels(db, judge));
}

/** The groups that a draw balances, in order. */
export function verdictGroups(task: Task, { cuts }: Sample): string[] {
  return cuts ? binNames(cuts) : labelNames(task);
}

export function readSampleCells(db: Db, task: Task, sample: Sample, fields: readonly string[]): Cell[] {
  const cells = readCells(db, task, sample.judge, fields);
  return sample.cuts ? sortIntoBins(task, sample, cells).map(({ merged }) => merged) : cells;
}

/** Like `readSampleCells` with nothing set apart, so that a cell's group is the judge's verdict as it is today. */
export function readVerdictCells(
  db: Db,
  task: Task,
  sample: Sample,
  fields: readonly string[],
): VerdictCell[] {
  const { value } = answerRules(task);
  const cells = readCells(db, { ...task, setApart: undefined }, sample.judge, fields);
  return sortIntoBins(task, sample, cells).map(({ merged, parts }) => {
    if (merged.group === FAILED || merged.group === UNJUDGED) return { ...merged, verdict: null };
    if (!sample.cuts) return { ...merged, verdict: merged.group };
    const scores = new Map(parts.flatMap(({ group, units }) => units.map((unit) => [unit, value(group)])));
    return { ...merged, verdict: merged.group, findScore: (unit) => scores.get(unit) ?? 0 };
  });
}

function sortIntoBins(task: Task, { cuts }: Sample, cells: Cell[]): { merged: Cell; parts: Cell[] }[] {
  const { read, position } = answerRules(task);
  const findBin = groupFinder(cuts, position);
  const isScore = (group: string): boolean => group !== setApartGroup(task) && read(group) !== undefined;
  const findGroup = ({ group }: Cell): string => (isScore(group) ? findBin(group) : group);
  const bins = groupBy(cells, (cell) => JSON.stringify([findGroup(cell), cell.fields]));
  return [...bins.values()].map((parts) => {
    const [first] = parts;
    const all = (key: 'units' | 'lots'): number[] =>
      parts.length === 1 ? first[key] : parts.flatMap((part) => part[key]);
    return {
      parts,
      merged: { group: findGroup(first), fields: first.fields, units: all('units'), lots: all('lots') },
    };
  });
}

/**
 * The units that only other judges than the sample's have a verdict on: those that a draw has taken in, and if they
 * are wanted, those `outside` every draw.
 */
export function readUnjudgedCells(
  db: Db,
  task: Task,
  sample: Sample,
  fields: readonly string[],
  wantsOutside = false,
): Record<'covered' | 'outside', Cell[]> {
  const draws = listDraws(db, task.name);
  const latest = draws.at(latestWholeDraw(draws))?.number;
  const isTakenIn =
    latest !== undefined && listStrata(db, task.name, latest).some(({ group }) => group === UNJUDGED);
  if (sample.judge === null || !(isTakenIn || wantsOutside)) return { covered: [], outside: [] };
  const findStratum = stratumFinder(isTakenIn ? readStrata(db, task.name, latest) : []);
  const pieces = readCells(db, task, null, fields, sample.judge).flatMap((cell) =>
    cutCell(cell, (unit) => findStratum(unit) !== null),
  );
  const those = (wanted: boolean): Cell[] =>
    pieces.flatMap(([isCovered, cell]) => (isCovered === wanted ? cell : []));
  return { covered: those(true), outside: those(false) };
}
