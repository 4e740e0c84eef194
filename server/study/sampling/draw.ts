import { unique } from '../../core/collections.js';
import { InputError, UsageError } from '../../core/errors.js';
import { manualPage } from '../../core/package.js';
import type { Remark } from '../../core/remark.js';
import type { Task } from '../../core/task.js';
import { count, listed } from '../../core/text.js';
import { countConversations } from '../../store/conversations.js';
import { snapshot, type Db } from '../../store/database.js';
import { addOrdinaryPlaces, appendItems, listItems, type DescribedItem } from '../../store/items.js';
import { countTakenPlaces } from '../../store/places.js';
import { findSample, saveSample, type Sample } from '../../store/samples.js';
import { listJudges, type Judge } from '../../store/verdicts.js';
import { CHECKS_ONLY } from '../calibration/attempts.js';
import { planCalibrationRound, type CalibrationRound } from '../calibration/rounds.js';
import { requireFields } from '../fields.js';
import { unfinishedImportWarnings } from '../intake.js';
import { chooseJudge, requireJudge } from '../judges.js';
import { firstTask } from '../questions/asked.js';
import { planQuestions, storeQuestions } from '../questions/borrow.js';
import { keepTask } from '../tasks.js';
import { endTiebreaks, reviewTiebreaks } from '../tiebreaks.js';
import { checkAim } from './aim.js';
import { chooseCuts } from './cells.js';
import { forecastSample, type Forecast } from './forecast.js';
import { isGiven } from './given.js';
import { planGrowth, storeGrowth, type Growth, type GrowthOptions } from './growth.js';
import { planThenStore } from './plan-then-store.js';
import { summariseSample, type SampleSummary } from './summary.js';

export const SAMPLE_DEFAULTS = { size: 96, by: ['model', 'turn', 'category'], raters: 3, seed: '1' };

/** What is left out stays as it is in a sample that exists. */
export interface SampleOptions extends GrowthOptions {
  size?: number;
  /** New places, in place of a size. */
  add?: number;
  by?: string[];
  /** `2+1` asks a third person only where the first two disagree. */
  raters?: number | '2+1';
  /** How many real items the calibration should have. 0 turns the round off. */
  calibration?: number;
  seed?: string;
  judge?: string;
  holdout?: number;
  /** The names of tasks to ask on the same screen. They borrow this sample. */
  also?: string[];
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
  /** Those that it adds. */
  questions: Task[];
  growth?: Growth;
  calibration?: CalibrationRound;
  result: DrawResult;
}

/** Draws the task's sample, or grows it. Every item and label that it has stays. */
export function drawSample(db: Db, asked: Task, options: SampleOptions = {}): DrawResult {
  const task = taskToDrawFor(db, asked, options);
  const makePlan = (): SamplePlan => planSample(db, task, options);
  return planThenStore(db, task.name, makePlan, (plan) => storeSample(db, task, plan)).result;
}

/** What `drawSample` would do, with nothing stored. */
export function previewSample(db: Db, asked: Task, options: SampleOptions): DrawResult {
  const task = taskToDrawFor(db, asked, options);
  return snapshot(db, () => {
    const { sample, growth, result } = planSample(db, task, options);
    return { ...result, ...forecastSample(db, task, sample, growth, options) };
  });
}

/** Draws if there are conversations and no sample. One that exists changes only as far as the options ask. */
export function ensureSample(db: Db, task: Task, options: SampleOptions): DrawResult | undefined {
  return countConversations(db) > 0 ? drawSample(db, task, options) : undefined;
}

/** A borrowed sample grows as its lender's. */
function taskToDrawFor(db: Db, asked: Task, { aim, judge, second }: SampleOptions): Task {
  const first = firstTask(db, asked);
  if (first === asked || (aim ?? judge ?? second) === undefined) return first;
  throw new UsageError({
    problem: `"${asked.name}" borrows the sample of "${first.name}", which is drawn by that task's judges.`,
    fix: { terminal: `Leave out --aim and --judge, or pass --task ${first.name}.` },
  });
}

function planSample(db: Db, task: Task, options: SampleOptions): SamplePlan {
  checkAim(task, options);
  const existing = findSample(db, task.name);
  if (existing) checkSameDesign(db, task, existing, options);
  const sample = withSettings(existing ?? newSample(db, task, options), options);
  if (existing) checkRaters(db, existing, sample.raters);
  const questions = planQuestions(db, task, options.also);

  const items = listItems(db, task.name);
  const drawn = items.filter(({ kind }) => kind === 'main').length;
  const size = options.size ?? (existing ? drawn : SAMPLE_DEFAULTS.size);
  const places = options.add || size - drawn;
  if (places <= 0) checkNeedsNoPlaces(items, drawn, options);
  else if (existing) checkCanGrow(db, task);
  const attempted = places > 0 ? planGrowth(db, task, sample, places, options) : undefined;
  const growth = attempted?.items.length ? attempted : undefined;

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
    ...questions.notes,
    ...(calibration?.notes ?? []),
  ];
  if (places < 0) {
    notes.unshift({
      text: `The sample keeps its ${count(drawn, 'item')}: it can grow, but never shrink.`,
      terminal: 'For a smaller one, start another study with --study.',
    });
  }
  if (places === 0 && options.aim)
    notes.push({
      text: 'An aim applies to new items, and none is asked for.',
      terminal: 'Use --add.',
      page: 'Raise “Items”.',
    });
  const summary = summariseSample(db, task, sample, growth);
  const also = [...summary.also, ...questions.tasks.map(({ name }) => name)];
  const result = { ...summary, also, added: growth?.items.length ?? 0, notes };
  return { sample: calibration?.sample ?? sample, questions: questions.tasks, growth, calibration, result };
}

function storeSample(db: Db, task: Task, { sample, questions, growth, calibration }: SamplePlan): void {
  keepTask(db, task);
  const existing = findSample(db, task.name);
  if (existing && existing.raters !== sample.raters) {
    // Labels may have come in since the plan was made.
    checkRaters(db, existing, sample.raters);
    addOrdinaryPlaces(db, task.name, sample.raters - existing.raters);
  }
  saveSample(db, sample);
  storeQuestions(db, task, questions, existing !== undefined);
  if (existing && existing.thirdOnDisagreement !== sample.thirdOnDisagreement) {
    if (sample.thirdOnDisagreement) reviewTiebreaks(db, task);
    else endTiebreaks(db, task, sample.raters);
  }
  if (growth) storeGrowth(db, task.name, growth);
  if (calibration) appendItems(db, task.name, calibration.items);
}

function newSample(db: Db, task: Task, { by, judge, second, seed }: SampleOptions): Sample {
  const usual = SAMPLE_DEFAULTS.by.filter((field) => field !== 'turn' || task.unit === 'turn');
  const samplingJudge = chooseJudge(db, task, judge ?? onlyOtherJudge(db, task, second)?.name)?.id ?? null;
  return {
    task: task.name,
    judge: samplingJudge,
    cuts: chooseCuts(db, task, samplingJudge),
    seed: seed ?? SAMPLE_DEFAULTS.seed,
    fields: by ? unique(requireFields(db, by)) : usual,
    raters: SAMPLE_DEFAULTS.raters,
    thirdOnDisagreement: false,
    calibrating: true,
    round: 1,
    holdout: null,
  };
}

/** Of two judges, the one that `--second` leaves. */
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

function checkSameDesign(db: Db, task: Task, sample: Sample, { by, judge, seed }: SampleOptions): void {
  const changed: [flag: string, drawnWith: string][] = [];
  if (by && unique(requireFields(db, by)).join() !== sample.fields.join())
    changed.push([`--by ${sample.fields.join()}`, `the fields ${sample.fields.join()}`]);
  if (seed !== undefined && seed !== sample.seed)
    changed.push([`--seed ${sample.seed}`, `the seed ${sample.seed}`]);
  if (judge !== undefined && requireJudge(db, task, judge).id !== sample.judge)
    changed.push(['its own --judge', 'another judge, or none']);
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
      terminal: `To draw one and keep the labels, see "Labels that came with the logs" in ${manualPage('judges')}.`,
      page: 'To draw one and keep the labels, see “Labels that came with the logs” in the manual.',
    },
  });
}

function checkNeedsNoPlaces(
  items: DescribedItem[],
  drawn: number,
  { where = {}, holdout }: SampleOptions,
): void {
  if (Object.keys(where).length > 0)
    throw new UsageError({
      problem: `A condition applies to new items, and none is asked for: the sample has ${drawn} already.`,
      fix: { terminal: `Pass a --size above ${drawn}.`, page: `Set “Items” above ${drawn}.` },
    });
  if (holdout !== undefined && !items.some(({ heldOut }) => heldOut)) {
    const enough = `above ${drawn}; ${Math.ceil(drawn / (1 - holdout))} reaches the share.`;
    throw new UsageError({
      problem: 'Only newly drawn items can be held out, as you may have seen the verdicts of the others.',
      fix: { terminal: `Pass a --size ${enough}`, page: `Set “Items” ${enough}` },
    });
  }
}
