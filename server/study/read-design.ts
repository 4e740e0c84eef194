import { countBy, sumBy } from '../core/collections.js';
import {
  latestWholeDraw,
  type Cell,
  type Design,
  type Draw,
  type FirstQuestion,
  type Outside,
  type Slice,
  type Stratum,
} from '../core/design.js';
import type { DrawFacts } from '../core/label-table.js';
import { answerRules, FAILED, type Task } from '../core/task.js';
import { sliceRun, stratumFinder, type VerdictCell } from '../sampling/slices.js';
import type { Db } from '../store/database.js';
import { listDraws, listStrata, readStrata, type StoredDraw } from '../store/draws.js';
import type { Item } from '../store/items.js';
import { readFailures } from '../store/judge-pairs.js';
import { listJudges, type Judge } from '../store/judges.js';
import { countUnjudged } from '../store/outcomes.js';
import { countUnits, readCells, setApartGroup } from '../store/population.js';
import type { Sample } from '../store/samples.js';
import { firstTask } from './questions/asked.js';
import { readUnjudgedCells, readVerdictCells } from './sampling/verdict-cells.js';
import { samplingJudge } from './sampling/stored-sample.js';

export interface FullDraw extends StoredDraw {
  strata: Stratum[];
}

/** The study's draws with their strata's members, and the index of the draw that took each item. */
export function readHistory(
  db: Db,
  task: Task,
  items: readonly Pick<Item, 'unit' | 'draw'>[],
): { draws: FullDraw[]; takenBy: Map<number, number> } {
  return {
    draws: listDraws(db, task.name).map((draw) => ({
      ...draw,
      strata: readStrata(db, task.name, draw.number),
    })),
    takenBy: new Map(items.flatMap(({ unit, draw }) => (draw === null ? [] : [[unit, draw - 1]]))),
  };
}

/** The study's draws, and any that is only planned, as the estimator takes them; and each drawn unit's slice of the run. */
export function readDesign(
  db: Db,
  task: Task,
  sample: Sample,
  items: readonly Pick<Item, 'unit' | 'draw'>[],
  fields: readonly string[],
  planned: FullDraw[] = [],
  reported?: Judge,
): { design: Design; sliceByUnit: Map<number, Slice> } {
  const { draws: made, takenBy } = readHistory(db, task, items);
  const first = sample.task === task.name ? undefined : describeFirst(firstTask(db, task));
  const stored = [...made, ...planned].map((draw) => (first ? withFirstsGroups(draw, first.task) : draw));
  const unjudged = first ? [] : readUnjudgedCells(db, task, sample, fields).covered;
  const judged = readVerdictCells(db, task, first ? { ...sample, judge: null, cuts: null } : sample, fields);
  const cells = [...judged, ...unjudged.map((cell) => ({ ...cell, verdict: null }))];
  const isAnother = reported !== undefined && reported.id !== sample.judge;
  const countVerdicts = isAnother ? verdictCounter(db, task, reported, stored) : undefined;
  const countFailures = failureCounter(db, task, stored);
  const { slices, sliceByUnit } = sliceRun(cells, stored, takenBy, (units) => ({
    judged: countVerdicts?.(units),
    failed: countFailures(units),
  }));

  const draws = stored.map(({ kind, afresh, strata, judges, paired }): Draw => ({
    kind,
    afresh,
    strata: strata.map(({ members, ...definition }) => definition),
    pair: paired ? [judges[0], judges[1]] : null,
  }));
  const design = {
    draws,
    slices,
    samplingJudge: first ? null : samplingJudge(db, sample),
    setApart: first ? null : (setApartGroup(task) ?? null),
    firstQuestion: first,
    outside: [
      ...importedLater(cells, stored),
      ...(sample.judge === null || first
        ? []
        : withoutVerdict(db, task, sample.judge, cells, unjudged, fields)),
    ],
  };
  return { design, sliceByUnit };
}

function importedLater(cells: VerdictCell[], draws: FullDraw[]): Outside[] {
  const findStratum = stratumFinder(draws[latestWholeDraw(draws)].strata);
  return cells.flatMap(({ fields, units }) => {
    const size = sumBy(units, (unit) => Number(findStratum(unit) === null));
    return size > 0 ? { size, fields, cause: 'imported later' } : [];
  });
}

function withoutVerdict(
  db: Db,
  task: Task,
  judge: number,
  cells: VerdictCell[],
  takenIn: Cell[],
  fields: readonly string[],
): Outside[] {
  if (countUnits(db, task) === sumBy(cells, ({ units }) => units.length)) return [];
  const counts = countUnjudged(db, task, judge, task.setApart?.task, fields);
  const covered = new Map(takenIn.map((cell) => [JSON.stringify(cell.fields), cell.units.length]));
  return counts.flatMap(({ fields: own, size: all }) => {
    const size = all - (covered.get(JSON.stringify(own)) ?? 0);
    return size > 0 ? { fields: own, size, cause: 'no verdict' } : [];
  });
}

/** Counts, among some units, the failures of each judge that was asked about the whole run. */
function failureCounter(db: Db, task: Task, draws: FullDraw[]): (units: number[]) => Slice['failed'] {
  const runSize = sumBy(draws[latestWholeDraw(draws)].strata, ({ members }) => members.length);
  const judges = listJudges(db, task.name)
    .map(({ id, name }) => ({ name, ...readFailures(db, id) }))
    .filter(({ asked }) => asked >= runSize);
  return (units) =>
    new Map(
      judges.map(({ name, failed }) => [
        name,
        failed.size && sumBy(units, (unit) => Number(failed.has(unit))),
      ]),
    );
}

/**
 * For a further question, each group gets the first question's name as a prefix, so that it isn't mistaken for
 * one of the further question's own labels or failures.
 */
const firstsGroup = (first: string, group: string): string => `${first}: ${group}`;

function withFirstsGroups(draw: FullDraw, first: string): FullDraw {
  return {
    ...draw,
    strata: draw.strata.map((stratum) => ({ ...stratum, group: firstsGroup(first, stratum.group) })),
  };
}

function describeFirst(first: Task): FirstQuestion {
  return {
    task: first.name,
    sideGroups: [FAILED, setApartGroup(first) ?? FAILED].map((group) => firstsGroup(first.name, group)),
  };
}

/** Counts a judge's verdicts among some units. If it saw only a part of the run, such as the sample, none count. */
function verdictCounter(
  db: Db,
  task: Task,
  judge: Judge,
  draws: FullDraw[],
): (units: number[]) => Slice['judged'] {
  const { value } = answerRules(task);
  const values = new Map<number, number | null>();
  for (const { group, units } of readCells(db, { ...task, setApart: undefined }, judge.id, []))
    for (const unit of units) values.set(unit, group === FAILED ? null : value(group));
  const { strata } = draws[latestWholeDraw(draws)];
  const coversRun = strata.every(({ members }) => members.every((unit) => values.has(unit)));
  return (units) => {
    const readable = coversRun ? units.flatMap((unit) => values.get(unit) ?? []) : [];
    return { verdicts: readable.length, sum: sumBy(readable, Number) };
  };
}

export function drawFacts(db: Db, task: Task, items: readonly Item[]): DrawFacts[] {
  const taken = countBy(items, ({ draw }) => draw);
  let size = 0;
  return listDraws(db, task.name).map(({ number, kind, where, judges, aim, steeredBy, afresh }) => {
    const added = taken.get(number) ?? 0;
    if (kind !== 'mined') size += added;
    const population = sumBy(listStrata(db, task.name, number), (stratum) => stratum.population);
    return { kind, added, size, where, judges, population, aim, steeredBy, afresh };
  });
}
