import { unique } from '../../core/collections.js';
import { SAMPLE_DEFAULTS } from '../../core/defaults.js';
import { InputError, UsageError } from '../../core/errors.js';
import { manualPage } from '../../core/package.js';
import type { Remark } from '../../core/remark.js';
import type { Task } from '../../core/task.js';
import { count, listed } from '../../core/text.js';
import { countConversations } from '../../store/conversations.js';
import { rehearse, snapshot, write, type Db } from '../../store/database.js';
import { appendItems, listItems } from '../../store/items.js';
import { listJudges, type Judge } from '../../store/judges.js';
import { countTakenPlaces } from '../../store/places.js';
import { clearDraws, findSample, saveSample, type Sample } from '../../store/samples.js';
import { CHECKS_ONLY } from '../calibration/attempts.js';
import { calibrationSoFar, planCalibrationRound, type CalibrationRound } from '../calibration/rounds.js';
import { requireFields } from '../field-choices.js';
import { unfinishedImportWarnings } from '../intake.js';
import { changeRaters } from '../item-state.js';
import { chooseJudge, requireJudge } from '../judge-choice.js';
import { planQuestions, storeQuestions } from '../questions/adding.js';
import { firstTask } from '../questions/asked.js';
import { keepTask } from '../tasks.js';
import { checkAim } from './aim.js';
import { chooseCuts } from './verdict-cells.js';
import { forecastSample, type Forecast } from './outlook.js';
import { isGiven } from './given.js';
import { planGrowth, storeGrowth, type Growth, type GrowthOptions } from './growth.js';
import { planHolding, storeHolding, type Holding } from './holding-out.js';
import { planThenStore } from './plan-then-store.js';
import { requireSample, samplingJudge, usualSettings } from './stored-sample.js';
import { summariseSample, type SampleSummary } from './summary.js';

/** An option that is left out keeps the value that an existing sample has. */
export interface SampleOptions extends GrowthOptions {
  size?: number;
  /** How many items to add, as an alternative to `size`. */
  add?: number;
  by?: string[];
  /** `2+1` asks a third person only where the first two disagree. */
  raters?: number | '2+1';
  /** How many real items the calibration should have. 0 turns the round off. */
  calibration?: number;
  seed?: string;
  judge?: string;
  holdout?: number;
  /** The names of tasks to ask on the same screen and sample. */
  also?: string[];
  /** The user asked for no draw, so until someone has seen it, another may replace it. */
  unasked?: boolean;
}

export interface DrawResult extends SampleSummary {
  added: number;
  notes: Remark[];
  /** Only in a preview: what the labels will come to, and the same in words. */
  forecast?: Forecast;
  outlook?: string;
}

interface SamplePlan {
  sample: Sample;
  /** The further questions that the plan adds. */
  questions: Task[];
  growth?: Growth;
  calibration?: CalibrationRound;
  holding: Holding;
  result: DrawResult;
}

/** Draws the task's sample, or grows it. Every item and label that anyone has seen stays. */
export function drawSample(db: Db, asked: Task, options: SampleOptions = {}): DrawResult {
  const task = taskToDrawFor(db, asked, options);
  const redrawn = replacesDraw(db, task, options) && drawAgain(db, task, options);
  if (redrawn) return redrawn;
  const makePlan = (): SamplePlan => planSample(db, task, options);
  return planThenStore(db, task.name, makePlan, (plan) => storeSample(db, task, plan)).result;
}

/** Makes a provisional draw anew, as it was but for these options. Undefined if the sample isn't provisional. */
export function drawAgain(db: Db, task: Task, options: SampleOptions): DrawResult | undefined {
  return write(db, () => {
    if (!findSample(db, task.name)?.provisional) return undefined;
    const plan = planReplacementDraw(db, task, options);
    storeSample(db, task, plan);
    return plan.result;
  });
}

/** What `drawSample` would do, with nothing stored. */
export function previewSample(db: Db, asked: Task, options: SampleOptions): DrawResult {
  const task = taskToDrawFor(db, asked, options);
  const withForecast = ({ sample, growth, questions, result }: SamplePlan): DrawResult => ({
    ...result,
    ...forecastSample(db, task, sample, growth, { ...options, addsQuestions: questions.length > 0 }),
  });
  if (replacesDraw(db, task, options))
    return rehearse(db, () => withForecast(planReplacementDraw(db, task, options)));
  return snapshot(db, () => withForecast(planSample(db, task, options)));
}

export interface Mining {
  queued: number;
  notes: Remark[];
}

/** The draw that `mine` makes. */
export function mineDisagreements(db: Db, question: Task, judges: string[], size: number): Mining {
  requireSample(db, question);
  const { added, notes } = drawSample(db, question, { add: size, contested: { question, judges } });
  return { queued: added, notes };
}

/** Whether a provisional draw must be made anew, because adding items to it can't give what the options ask for. */
function replacesDraw(db: Db, task: Task, options: SampleOptions): boolean {
  const sample = findSample(db, task.name);
  if (!sample?.provisional) return false;
  const drawn = listItems(db, task.name).filter(({ kind }) => kind === 'main').length;
  const allotment = options.add ?? (options.size ?? drawn) - drawn;
  const steersNewItems = options.aim !== undefined || Object.keys(options.where ?? {}).length > 0;
  return (
    allotment < 0 ||
    (allotment === 0 && steersNewItems) ||
    designChanges(db, task, sample, options).length > 0
  );
}

/** It takes the stored draw back, so call it in a transaction. */
function planReplacementDraw(db: Db, task: Task, options: SampleOptions): SamplePlan {
  const sample = requireSample(db, task);
  const drawn = listItems(db, task.name).filter(({ kind }) => kind === 'main').length;
  const {
    by = sample.fields,
    seed = sample.seed,
    judge = samplingJudge(db, sample) ?? undefined,
    second,
  } = options;
  const size = options.size ?? drawn + (options.add ?? 0);
  clearDraws(db, task.name);
  saveSample(db, { ...sample, ...newDesign(db, task, { by, seed, judge, second }) });
  const plan = planSample(db, task, { ...options, size, add: undefined });
  plan.result.notes.unshift(
    `Nobody had seen the ${count(drawn, 'item')} that were drawn at the start, so this draw takes their place.`,
  );
  return plan;
}

/** Draws if there are conversations and no sample. One that exists changes only as far as the options ask. */
export function ensureSample(db: Db, task: Task, options: SampleOptions): DrawResult | undefined {
  return countConversations(db) > 0 ? drawSample(db, task, { ...options, unasked: true }) : undefined;
}

/** A sample is drawn for its first question. */
function taskToDrawFor(db: Db, asked: Task, { aim, judge, second }: SampleOptions): Task {
  const first = firstTask(db, asked);
  if (first === asked || (aim ?? judge ?? second) === undefined) return first;
  throw new UsageError({
    problem: `"${asked.name}" is asked on the sample of "${first.name}", which is drawn by that task's judges.`,
    fix: { terminal: `Leave out --aim and --judge, or pass --task ${first.name}.` },
  });
}

function planSample(db: Db, task: Task, options: SampleOptions): SamplePlan {
  checkAim(task, options);
  const existing = findSample(db, task.name);
  if (existing) checkSameDesign(db, task, existing, options);
  const provisional = (existing?.provisional ?? true) && options.unasked === true;
  const sample = { ...withSettings(existing ?? newSample(db, task, options), options), provisional };
  if (existing) checkRaters(db, existing, sample.raters);
  const questions = planQuestions(db, task, options.also);

  const items = listItems(db, task.name);
  const drawn = items.filter(({ kind }) => kind === 'main').length;
  const size = options.size ?? (existing ? drawn : SAMPLE_DEFAULTS.size);
  const allotment = options.add || size - drawn;
  if (allotment <= 0) checkNeedsNoNewItems(drawn, options);
  else if (drawn > 0 && !options.contested) checkCanGrow(db, task);
  const attempted = allotment > 0 ? planGrowth(db, task, sample, allotment, options) : undefined;
  const growth = attempted?.items.length ? attempted : undefined;

  const holding = planHolding(db, task, sample, growth);
  const inRounds = items.filter(({ kind, round }) => kind === 'calibration' && round !== CHECKS_ONLY);
  const missing = (options.calibration ?? 0) - inRounds.length;
  const hasNewExamples =
    existing && sample.calibrating && questions.tasks.some(({ examples }) => examples.length > 0);
  const calibration =
    missing > 0 || hasNewExamples
      ? planCalibrationRound(db, task, sample, Math.max(0, missing), growth?.items)
      : undefined;

  const notes: Remark[] = [
    ...unfinishedImportWarnings(db),
    ...(attempted?.notes ?? []),
    ...holding.notes,
    ...questions.notes,
    ...(calibration?.notes ?? []),
  ];
  if (allotment < 0) {
    notes.unshift({
      text: `The sample keeps its ${count(drawn, 'item')}: it can grow, but never shrink.`,
      terminal: 'For a smaller one, start another study with --study.',
    });
  }
  if (allotment === 0 && options.aim)
    notes.push({
      text: 'An aim applies to new items, and none is asked for.',
      terminal: 'Use --add.',
      page: 'Raise “Items”.',
    });
  const summary = summariseSample(db, task, sample, growth, holding.units);
  const also = [...summary.also, ...questions.tasks.map(({ name }) => name)];
  const result = { ...summary, also, added: growth?.items.length ?? 0, notes };
  return {
    sample: calibration?.sample ?? sample,
    questions: questions.tasks,
    growth,
    calibration,
    holding,
    result,
  };
}

function storeSample(
  db: Db,
  task: Task,
  { sample, questions, growth, calibration, holding }: SamplePlan,
): void {
  keepTask(db, task);
  const existing = findSample(db, task.name);
  // Labels may have come in since the plan was made.
  if (existing) checkRaters(db, existing, sample.raters);
  saveSample(db, sample);
  storeQuestions(db, task, questions, existing !== undefined);
  if (existing) changeRaters(db, task, existing, sample);
  if (growth) storeGrowth(db, task.name, growth);
  if (calibration) appendItems(db, task.name, calibration.items);
  storeHolding(db, task, holding);
}

/** A later run's sample is set up as the one before it, by the same judge if the run has that one. */
function newSample(db: Db, task: Task, { by, judge, second, seed }: SampleOptions): Sample {
  const usual = usualSettings(db, task);
  const judgeBefore = second === undefined ? usual.judge : null;
  const design = newDesign(db, task, { by, seed, second, judge: judge ?? judgeBefore ?? undefined });
  return {
    ...design,
    task: task.name,
    raters: usual.raters,
    thirdOnDisagreement: usual.thirdOnDisagreement,
    ...calibrationSoFar(db, task),
    holdout: null,
    provisional: false,
  };
}

/** What the items' weights depend on. */
function newDesign(
  db: Db,
  task: Task,
  { by, judge: named, second, seed }: SampleOptions,
): Pick<Sample, 'judge' | 'cuts' | 'seed' | 'fields'> {
  const judge = chooseJudge(db, task, named ?? onlyOtherJudge(db, task, second)?.name)?.id ?? null;
  return {
    judge,
    cuts: chooseCuts(db, task, judge),
    seed: seed ?? SAMPLE_DEFAULTS.seed,
    fields: by ? unique(requireFields(db, by)) : usualSettings(db, task).by,
  };
}

/** If the task has just two judges, the one that `--second` doesn't name. */
function onlyOtherJudge(db: Db, task: Task, second: string | undefined): Judge | undefined {
  if (second === undefined) return undefined;
  const { id } = requireJudge(db, task, second);
  const others = listJudges(db, task.name).filter((judge) => judge.id !== id);
  return others.length === 1 ? others[0] : undefined;
}

function withSettings(sample: Sample, { raters, calibration, holdout }: SampleOptions): Sample {
  return {
    ...sample,
    raters: raters === '2+1' ? 2 : (raters ?? sample.raters),
    thirdOnDisagreement: raters === undefined ? sample.thirdOnDisagreement : raters === '2+1',
    calibrating: calibration === undefined ? sample.calibrating : calibration > 0,
    holdout: holdout ?? sample.holdout,
  };
}

type DesignChange = [flag: string, drawnWith: string];

function designChanges(
  db: Db,
  task: Task,
  sample: Sample,
  { by, judge, seed }: SampleOptions,
): DesignChange[] {
  const changed: DesignChange[] = [];
  if (by && unique(requireFields(db, by)).join() !== sample.fields.join())
    changed.push([`--by ${sample.fields.join()}`, `the fields ${sample.fields.join()}`]);
  if (seed !== undefined && seed !== sample.seed)
    changed.push([`--seed ${sample.seed}`, `the seed ${sample.seed}`]);
  if (judge !== undefined && requireJudge(db, task, judge).id !== sample.judge)
    changed.push(['its own --judge', 'another judge, or none']);
  return changed;
}

function checkSameDesign(db: Db, task: Task, sample: Sample, options: SampleOptions): void {
  const changed = designChanges(db, task, sample, options);
  if (changed.length === 0) return;
  throw new InputError({
    problem: `The sample was drawn with ${listed(changed.map(([, drawnWith]) => drawnWith))}, and its items' weights depend on that.`,
    fix: {
      terminal: `To grow it, keep to ${listed(changed.map(([flag]) => flag))}, or leave the flag out. Else start another study with --study.`,
      page: 'Reload the page to grow this sample as it was drawn.',
    },
  });
}

function checkRaters(db: Db, sample: Sample, raters: number): void {
  if (raters >= sample.raters) return;
  if (listItems(db, sample.task).every(({ id }) => countTakenPlaces(db, id).ordinary <= raters)) return;
  throw new InputError({
    problem: `Some items already have more than ${count(raters, 'label')}, which would drop out of the figures.`,
    fix: {
      text: 'The report works with fewer labels on an item.',
      terminal: `Keep --raters at ${sample.raters}.`,
      page: `Keep “Labels for each” at ${sample.raters}.`,
    },
  });
}

function checkCanGrow(db: Db, task: Task): void {
  if (!isGiven(db, task)) return;
  throw new InputError({
    problem: "This sample came with the logs, and its items' chances are unknown, so it can't grow.",
    fix: {
      terminal: `To draw one and keep the labels, see "Labels that came with the logs" in ${manualPage('sampling')}.`,
      page: 'To draw one and keep the labels, see “Labels that came with the logs” in the manual.',
    },
  });
}

function checkNeedsNoNewItems(drawn: number, { where = {} }: SampleOptions): void {
  if (Object.keys(where).length > 0)
    throw new UsageError({
      problem: `A condition applies to new items, and none is asked for: the sample has ${drawn} already.`,
      fix: { terminal: `Pass a --size above ${drawn}.`, page: `Set “Items” above ${drawn}.` },
    });
}
