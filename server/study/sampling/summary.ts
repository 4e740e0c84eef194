import { countBy, unique, sumBy, groupBy } from '../../core/collections.js';
import { stratumName, type StratumDefinition } from '../../core/design.js';
import type { Task } from '../../core/task.js';
import { byName } from '../../core/text.js';
import type { Db } from '../../store/database.js';
import { describeUnit, listItems } from '../../store/items.js';
import { furtherQuestions } from '../../store/questions.js';
import { findSample, type Sample } from '../../store/samples.js';
import { verdictGroups } from './verdict-cells.js';
import type { Growth } from './growth.js';
import { currentStrata, samplingJudge } from './stored-sample.js';

export interface SampleSummary {
  judge: string | null;
  by: string[];
  seed: string;
  /** Its further questions. */
  also: string[];
  raters: number;
  thirdOnDisagreement: boolean;
  /** The share of items that is held out, if any. */
  holdout: number | null;
  /** Nobody asked for this draw or has seen it, so another may replace it. */
  provisional: boolean;
  strata: { name: string; population: number; drawn: number; group: string }[];
  grid: { columns: string[]; rows: string[][] };
  items: {
    id: string;
    conversation: string;
    /** Null where the task's unit is the conversation. */
    turn: number | null;
    model: string | null;
    category: string | null;
    judgeLabel: string | null;
    stratum: string;
    /** Only in a sample with a held-out half. */
    heldOut?: boolean;
  }[];
}

/** A sample's strata, and its items in the order of serving, each with the index of its stratum. */
interface Layout {
  strata: (StratumDefinition & { population: number })[];
  items: { id: string; unit: number; stratum: number; heldOut: boolean }[];
}

function storedLayout(db: Db, task: Task): Layout {
  const strata = currentStrata(db, task);
  const indexes = new Map<number | null, number>(strata.map(({ id }, index) => [id, index]));
  const items = listItems(db, task.name).flatMap(({ id, unit, stratum, heldOut }) => {
    const index = indexes.get(stratum);
    return index === undefined ? [] : { id, unit, stratum: index, heldOut: heldOut === 1 };
  });
  return { strata, items };
}

function grownLayout(before: Layout, growth: Growth): Layout {
  const indexes = new Map(
    growth.strata.flatMap(({ kept, picked }, index) => [...kept, ...picked].map((unit) => [unit, index])),
  );
  const added = growth.items.map(({ id, unit }) => ({ id, unit, heldOut: false }));
  return {
    strata: growth.strata.map((stratum) => ({ ...stratum, population: stratum.members.length })),
    items: [...before.items, ...added].map((item) => ({ ...item, stratum: indexes.get(item.unit) ?? 0 })),
  };
}

/** The sample as it is, or as a draw that isn't stored yet would leave it. Mined items are no part of it. */
export function sampleLayout(db: Db, task: Task, growth?: Growth): Layout {
  const stored = storedLayout(db, task);
  return growth?.draw && growth.draw.kind !== 'mined' ? grownLayout(stored, growth) : stored;
}

export function summariseSample(
  db: Db,
  task: Task,
  sample: Sample,
  growth?: Growth,
  toHoldOut: number[] = [],
): SampleSummary {
  const layout = sampleLayout(db, task, growth);
  const newlyHeld = new Set(toHoldOut);
  const drawn = countBy(layout.items, ({ stratum }) => stratum);
  const strata = layout.strata.map((stratum, index) => ({
    name: stratumName(stratum),
    population: stratum.population,
    drawn: drawn.get(index) ?? 0,
    group: stratum.group,
  }));
  const items = layout.items.map(({ id, unit, stratum, heldOut }) => {
    const described = describeUnit(db, unit, sample.judge);
    return {
      id,
      ...described,
      turn: described.turn || null,
      stratum: strata[stratum].name,
      ...(sample.holdout !== null && { heldOut: heldOut || newlyHeld.has(unit) }),
    };
  });
  return {
    judge: samplingJudge(db, sample),
    by: sample.fields,
    seed: sample.seed,
    also: furtherQuestions(db, task.name).map((other) => other.task.name),
    raters: sample.raters,
    thirdOnDisagreement: sample.thirdOnDisagreement,
    holdout: sample.holdout,
    provisional: sample.provisional,
    strata,
    grid: buildGrid(strata, verdictGroups(task, sample)),
    items,
  };
}

/** The grid alone: the items' verdicts would unblind an owner who labels. */
export function withoutItems<Summary extends { items: unknown[] }>({
  items,
  ...grid
}: Summary): Omit<Summary, 'items'> & { size: number } {
  return { ...grid, size: items.length };
}

export function blindSummary(db: Db, task: Task): (Omit<SampleSummary, 'items'> & { size: number }) | null {
  const sample = findSample(db, task.name);
  return sample ? withoutItems(summariseSample(db, task, sample)) : null;
}

/** Drawn against available, as rows of text: a column for each group, a row for each cell of the fields. */
function buildGrid(strata: SampleSummary['strata'], labels: readonly string[]): SampleSummary['grid'] {
  const present = unique(strata.map(({ group }) => group));
  const groups = unique([...labels.filter((label) => present.includes(label)), ...present]);
  const listCells = (some: typeof strata): string[] =>
    groups.map((wanted) => {
      const own = some.filter(({ group }) => group === wanted);
      return own.length === 0
        ? ''
        : `${sumBy(own, ({ drawn }) => drawn)} of ${sumBy(own, ({ population }) => population)}`;
    });
  const rows = [
    ...groupBy(strata, ({ name, group }) => name.slice(group.length).replace(/^ \/? ?/, '') || 'any'),
  ];
  return {
    columns: ['Drawn of available', ...groups],
    rows: [
      ...rows.sort(([a], [b]) => byName(a, b)).map(([name, some]) => [name, ...listCells(some)]),
      ['Total', ...listCells(strata)],
    ],
  };
}
