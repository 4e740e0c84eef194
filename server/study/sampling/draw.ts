import { sumBy, unique } from '../../core/collections.js';
import { InputError, UsageError } from '../../core/errors.js';
import { manualPage } from '../../core/package.js';
import { matches, type Where } from '../../core/fields.js';
import { FAILED, labelNames, type Task } from '../../core/task.js';
import { byName, count, findName, listed } from '../../core/text.js';
import { countConversations } from '../../store/conversations.js';
import { rehearse, write, type Db } from '../../store/database.js';
import { holdOut, identityOf, listItems, moveToStratum, setWanted } from '../../store/items.js';
import { countUnits, readCells, setApartGroup, UNJUDGED, type Cell } from '../../store/population.js';
import {
  findSample,
  listStrata,
  membersOf,
  replaceStrata,
  saveSample,
  type Sample,
} from '../../store/samples.js';
import { addCalibrationItems } from '../calibration/rounds.js';
import { requireFields } from '../fields.js';
import { chooseJudge, requireJudge } from '../judges.js';
import { keepTask } from '../tasks.js';
import { addItems } from './add-items.js';
import { isGiven } from './given.js';
import { chooseHeldOut } from './holdout.js';
import { planDraw } from './plan.js';
import { summariseSample, type SampleSummary } from './summary.js';

export const SAMPLE_DEFAULTS = { size: 96, by: ['model', 'turn', 'category'], raters: 3, seed: '1' };

/** What is left out stays as it is in a sample that exists. */
export interface SampleOptions {
  size?: number;
  /** New places, in place of a size. */
  add?: number;
  by?: string[];
  raters?: number;
  /** How many real items the calibration should have. 0 turns the round off. */
  calibration?: number;
  seed?: string;
  judge?: string;
  where?: Where;
  holdout?: number;
}

export interface DrawResult extends SampleSummary {
  added: number;
  notes: string[];
}

/** Draws the task's sample, or grows it. Every item and label that it has stays. */
export function drawSample(db: Db, task: Task, options: SampleOptions = {}): DrawResult {
  return write(db, () => {
    keepTask(db, task);
    const existing = findSample(db, task.name);
    if (existing) checkSameDesign(db, task, existing, options);
    const sample = existing ?? newSample(db, task, options);
    if (options.raters !== undefined) changeRaters(db, sample, options.raters);
    if (options.calibration !== undefined) sample.calibrating = options.calibration > 0;
    sample.holdout = options.holdout ?? sample.holdout;
    saveSample(db, sample);

    const before = listItems(db, task.name);
    const drawn = before.filter(({ kind }) => kind === 'main').length;
    const size = options.add
      ? drawn + options.add
      : (options.size ?? (existing ? drawn : SAMPLE_DEFAULTS.size));
    if (size > drawn && existing && isGiven(existing)) {
      throw new InputError({
        problem: "This sample came with the logs, and its items' chances are unknown, so it can't grow.",
        fix: `To draw one and keep the labels, see "Labels that came with the logs" in ${manualPage('judges')}.`,
      });
    }
    const notes = size > drawn ? grow(db, task, sample, size - drawn, options.where ?? {}) : [];
    if (size < drawn)
      notes.push(
        `The sample keeps its ${count(drawn, 'item')}: it can grow, but never shrink. For a smaller one, start another study with --study.`,
      );
    if (size <= drawn && Object.keys(options.where ?? {}).length > 0) {
      throw new UsageError({
        problem: '--where needs new places to give.',
        fix: `Pass a --size above ${drawn}.`,
      });
    }
    if (size <= drawn && options.holdout !== undefined && !before.some(({ heldOut }) => heldOut)) {
      throw new UsageError({
        problem: 'Only newly drawn items can be held out, as you may have seen the verdicts of the others.',
        fix: `Pass a --size above ${drawn}; ${Math.ceil(drawn / (1 - options.holdout))} reaches the share.`,
      });
    }
    const missing = (options.calibration ?? 0) - before.filter(({ kind }) => kind === 'calibration').length;
    if (missing > 0) notes.push(...addCalibrationItems(db, task, missing));

    const summary = summariseSample(db, task);
    return { ...summary, added: summary.items.length - drawn, notes };
  });
}

/** What `drawSample` would do, with nothing stored. */
export function previewSample(db: Db, task: Task, options: SampleOptions): DrawResult {
  return rehearse(db, () => drawSample(db, task, options));
}

function newSample(db: Db, task: Task, { by, judge, seed }: SampleOptions): Sample {
  const usual = SAMPLE_DEFAULTS.by.filter((field) => field !== 'turn' || task.unit === 'turn');
  return {
    task: task.name,
    judge: chooseJudge(db, task, judge)?.id ?? null,
    seed: seed ?? SAMPLE_DEFAULTS.seed,
    fields: by ? unique(requireFields(db, by)) : usual,
    raters: SAMPLE_DEFAULTS.raters,
    calibrating: true,
    round: 1,
    holdout: null,
    draws: [],
  };
}

function checkSameDesign(db: Db, task: Task, sample: Sample, { by, judge, seed }: SampleOptions): void {
  const changed = [
    by && unique(requireFields(db, by)).join() !== sample.fields.join() && `--by ${sample.fields.join()}`,
    seed !== undefined && seed !== sample.seed && `--seed ${sample.seed}`,
    judge !== undefined && requireJudge(db, task, judge).id !== sample.judge && 'another --judge, or none',
  ].filter((flag) => typeof flag === 'string');
  if (changed.length === 0) return;
  throw new InputError({
    problem: `The sample was drawn with ${listed(changed)}, and its items' weights depend on that.`,
    fix: 'Leave the flag out to grow this sample, or start another study with --study.',
  });
}

function changeRaters(db: Db, sample: Sample, raters: number): void {
  const items = listItems(db, sample.task).filter(({ kind }) => kind !== 'calibration');
  if (raters < sample.raters && items.some(({ answers }) => answers > raters)) {
    throw new InputError({
      problem: `Some items already have more than ${count(raters, 'label')}, which would drop out of the figures.`,
      fix: `Keep --raters at ${sample.raters}. The report works with fewer labels on an item.`,
    });
  }
  for (const { id, wanted } of items) setWanted(db, id, wanted + raters - sample.raters);
  sample.raters = raters;
}

function grow(db: Db, task: Task, sample: Sample, places: number, typedWhere: Where): string[] {
  const whereFields = requireFields(db, Object.keys(typedWhere));
  const cells = readCells(db, task, sample.judge, unique([...sample.fields, 'model', ...whereFields]));
  const sideGroups = [FAILED, setApartGroup(task) ?? FAILED];
  checkCells(task, cells, sideGroups);
  const where = resolveWhere(cells, whereFields, Object.values(typedWhere));

  const items = listItems(db, task.name);
  const unitsOfKind = (wanted: string): Set<number> =>
    new Set(items.filter(({ kind }) => kind === wanted).map(({ unit }) => unit));
  const drawn = unitsOfKind('main');
  const inUse = new Set(items.map(({ stratum }) => stratum));
  const { strata, notes } = planDraw({
    cells,
    earlier: listStrata(db, task.name)
      .filter(({ id }) => inUse.has(id))
      .map((stratum) => ({ ...stratum, members: membersOf(db, stratum.id) })),
    drawn,
    reserved: unitsOfKind('calibration'),
    places,
    fields: sample.fields,
    sideGroups,
    where,
    seed: sample.seed,
    drawNumber: sample.draws.length + 1,
  });

  const ids = replaceStrata(db, task.name, strata);
  strata.forEach(({ kept }, index) => kept.forEach((unit) => moveToStratum(db, task.name, unit, ids[index])));
  const picked = strata.flatMap((stratum, index) =>
    stratum.picked.map((unit) => ({ unit, stratum: ids[index] })),
  );
  addItems(db, sample, 'main', picked);
  if (sample.holdout !== null && unitsOfKind('mined').size > 0) {
    // Mined items have been seen, and a half without them would lack the judges' disagreements.
    const problem = 'No item can be held out once disagreements have been mined.';
    if (!items.some(({ heldOut }) => heldOut))
      throw new InputError({ problem, fix: 'Leave out --holdout, or start another study.' });
    notes.push(`${problem} The held-out half stays as it is.`);
  } else if (sample.holdout !== null) {
    const held = new Set(items.filter(({ heldOut }) => heldOut).map(({ unit }) => unit));
    const keyOf = (unit: number): unknown => identityOf(db, unit);
    const chosen = chooseHeldOut(strata, { share: sample.holdout, seed: sample.seed, held, keyOf });
    for (const unit of chosen) holdOut(db, task.name, unit);
    notes.push(
      `${count(held.size + chosen.length, 'item is', 'items are')} held out: they give scores, and no list of errors shows them.`,
    );
  }
  if (picked.length > 0)
    saveSample(db, { ...sample, draws: [...sample.draws, { size: drawn.size + picked.length, where }] });

  if (sample.judge === null)
    return [...notes, 'No judge had run at the first draw, so the sample is balanced on the fields alone.'];
  const absent = labelNames(task).filter(
    (label) => !cells.some((cell) => cell.group === label && matches(cell.fields, where)),
  );
  if (absent.length > 0)
    notes.push(
      `${listed(absent.map((label) => `"${label}"`))} fell short: no eligible item has that verdict.`,
    );
  const unjudged = countUnits(db, task) - sumBy(cells, ({ units }) => units.length);
  if (unjudged > 0)
    notes.push(`${count(unjudged, task.unit)} with no verdict from this judge can't be drawn.`);
  return notes;
}

function checkCells(task: Task, cells: Cell[], sideGroups: string[]): void {
  if (cells.length === 0) {
    throw new InputError({
      problem: `The study has no ${task.unit} to draw for the task "${task.name}".`,
      fix: 'Import logs first.',
    });
  }
  const known = [...labelNames(task), ...sideGroups, UNJUDGED];
  const strange = unique(cells.map(({ group }) => group).filter((group) => !known.includes(group)));
  if (strange.length === 0) return;
  throw new InputError({
    problem: `The judge gave ${listed(strange.map((label) => `"${label}"`))}, which the task "${task.name}" doesn't have as a label.`,
    fix: 'Spell the labels in the task file as the judge does.',
  });
}

function resolveWhere(cells: Cell[], fields: string[], typedValues: string[][]): Where {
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
  throw new InputError({ problem: 'No item matches all of the --where conditions together.' });
}

/** Draws if there are conversations and no sample. One that exists changes only as far as the options ask. */
export function ensureSample(db: Db, task: Task, options: SampleOptions): DrawResult | undefined {
  return countConversations(db) > 0 ? drawSample(db, task, options) : undefined;
}
