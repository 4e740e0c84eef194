// Work that takes long enough to hold up a label, and so runs in a worker with its own connection.
import type { Explanation } from '../core/errors.js';
import type { Where } from '../core/fields.js';
import type { Harness } from '../core/recipe.js';
import type { Task } from '../core/task.js';
import type { JudgeOverview } from '../estimate/compare/overview.js';
import type { RunRates } from '../evaluations/rates/rate-types.js';
import type { Document } from '../report/document.js';
import type { Report } from '../report/whole-report.js';
import type { Db } from '../store/database.js';
import type { Dispute } from '../study/adjudication.js';
import type { calibrationItems, Discussion } from '../study/calibration/results.js';
import type { QuestionOffer } from '../study/choosing.js';
import type { CheckItem } from '../study/crowd/check-items.js';
import type { Crowd } from '../study/crowd/crowd-members.js';
import type { StudyProgress } from '../study/progress.js';
import type { ItemFilter, reviewItems } from '../study/review.js';
import type { DrawResult, Mining, SampleOptions } from '../study/sampling/draw.js';
import type { blindSummary } from '../study/sampling/summary.js';
import type { BundleOptions } from './study-bundle.js';
import type { CompareOptions, StudyComparison } from './study-comparison.js';
import type { ErrorList, VersionList, ReadingOptions } from './study-errors.js';
import type { CostEstimate } from './judge-cost.js';
import type { ExportKind } from './export.js';
import type { ImportResult } from './import-logs.js';
import type { Upload, UploadOutline } from './import-upload.js';
import type { ModelWork } from './judge-from-page.js';
import type { RateOptions } from './study-rates.js';
import type { ReportOptions, PageOptions } from './report.js';
import type { Watcher, WorkOutcome } from './long-work.js';

export const jobs = {
  async progress(db: Db, task: Task): Promise<StudyProgress> {
    return (await import('../study/progress.js')).studyProgress(db, task);
  },

  async disputes(db: Db, task: Task): Promise<Dispute[]> {
    return (await import('../study/adjudication.js')).disputes(db, task);
  },

  async sampleSummary(db: Db, task: Task): Promise<ReturnType<typeof blindSummary>> {
    return (await import('../study/sampling/summary.js')).blindSummary(db, task);
  },

  async calibrationItems(db: Db, task: Task): Promise<ReturnType<typeof calibrationItems>> {
    return (await import('../study/calibration/results.js')).calibrationItems(db, task);
  },

  async crowd(db: Db, task: Task): Promise<Crowd> {
    return (await import('../study/crowd/crowd-members.js')).describeCrowd(db, task);
  },

  async checks(db: Db, task: Task): Promise<CheckItem[]> {
    return (await import('../study/crowd/check-items.js')).describeChecks(db, task);
  },

  async addCheckItems(db: Db, task: Task, wanted: number): Promise<{ added: number }> {
    return (await import('../study/crowd/check-items.js')).addCheckItems(db, task, wanted);
  },

  async discussions(db: Db, task: Task): Promise<Discussion[]> {
    return (await import('../study/calibration/results.js')).discussions(db, task);
  },

  async addCalibrationItems(
    db: Db,
    task: Task,
    { items, wait }: { items: number; wait: boolean },
  ): Promise<string[]> {
    const { addCalibrationItems, addWaitingItems } = await import('../study/calibration/rounds.js');
    return (wait ? addWaitingItems : addCalibrationItems)(db, task, items);
  },

  async report(db: Db, task: Task, options: ReportOptions): Promise<Report> {
    const { studyFindings } = await import('./report.js');
    return (await import('../report/whole-report.js')).writeReport(studyFindings(db, task, options));
  },
  async reportPage(
    db: Db,
    task: Task,
    options: PageOptions,
  ): Promise<{ report?: Report; document: Document }> {
    return (await import('./report.js')).reportPage(db, task, options);
  },
  async bundle(db: Db, task: Task, options: BundleOptions): Promise<Uint8Array> {
    const { studyBundle, zipBundle } = await import('./study-bundle.js');
    return zipBundle(studyBundle(db, task, options));
  },

  async items(db: Db, task: Task, filter: ItemFilter): Promise<ReturnType<typeof reviewItems>> {
    const items = (await import('../study/review.js')).reviewItems(db, task, filter);
    (await import('../study/tuning.js')).recordLook(db, task, 'items');
    return items;
  },

  async export(db: Db, task: Task, { kind, judge }: { kind: ExportKind; judge?: string }): Promise<string> {
    return [...(await import('./export.js')).EXPORTS[kind](db, task, { judge })].join('');
  },

  async judges(
    db: Db,
    task: Task,
    options: CompareOptions,
  ): Promise<{ result: JudgeOverview; document: Document }> {
    return (await import('./study-comparison.js')).studyOverview(db, task, options);
  },

  async compare(
    db: Db,
    task: Task,
    { first, second, ...options }: { first: string; second: string } & CompareOptions,
  ): Promise<{ result: StudyComparison; document: Document }> {
    return (await import('./study-comparison.js')).studyComparison(db, task, [first, second], options);
  },

  async rates(db: Db, task: Task, options: RateOptions): Promise<RunRates & { fields: string[] }> {
    const { groupingFields, studyRates } = await import('./study-rates.js');
    return { ...studyRates(db, task, options), fields: groupingFields(db, task) };
  },

  async mine(db: Db, task: Task, { judges, size }: { judges: string[]; size: number }): Promise<Mining> {
    return (await import('../study/sampling/draw.js')).mineDisagreements(db, task, judges, size);
  },

  async sample(
    db: Db,
    task: Task,
    { preview, ...options }: SampleOptions & { preview: boolean },
  ): Promise<DrawResult> {
    const { drawSample, previewSample } = await import('../study/sampling/draw.js');
    return (preview ? previewSample : drawSample)(db, task, options);
  },

  async outline(_db: Db, task: Task, upload: Upload): Promise<UploadOutline> {
    return (await import('./import-upload.js')).outlineUpload(task, upload);
  },
  async import(db: Db, task: Task, upload: Upload): Promise<ImportResult<string>> {
    return (await import('./import-upload.js')).importUploaded(db, task, upload);
  },
  async importAsWork(db: Db, task: Task, upload: Upload, watcher: Watcher): Promise<WorkOutcome> {
    return (await import('./import-upload.js')).importAsWork(db, task, upload, watcher);
  },
  async questions(db: Db, task: Task): Promise<QuestionOffer> {
    return (await import('../study/choosing.js')).offerQuestions(db, task);
  },
  async errors(
    db: Db,
    task: Task,
    options: ReadingOptions,
  ): Promise<{ result: ErrorList; document: Document }> {
    return (await import('./study-errors.js')).studyErrors(db, task, options);
  },
  async versions(db: Db, task: Task): Promise<VersionList> {
    return (await import('./study-errors.js')).studyVersions(db, task).result;
  },
  async judgeZip(
    db: Db,
    task: Task,
    { judge, harness }: { judge: string; harness: Harness },
  ): Promise<Uint8Array> {
    const [{ judgeFolder }, { zipBundle }] = await Promise.all([
      import('./export-judge.js'),
      import('./study-bundle.js'),
    ]);
    return zipBundle(judgeFolder(db, task, judge, harness));
  },
  async releaseZip(db: Db, task: Task, options: BundleOptions): Promise<Uint8Array> {
    const [{ studyRelease }, { zipBundle }] = await Promise.all([
      import('./study-release.js'),
      import('./study-bundle.js'),
    ]);
    return zipBundle(studyRelease(db, task, options));
  },
  async overrule(
    db: Db,
    task: Task,
    { item, judge, reason }: { item: string; judge: string; reason?: string },
  ): Promise<void> {
    (await import('../study/judge-errors.js')).overrulePeople(db, task, item, judge, reason);
  },
  async estimateWork(db: Db, task: Task, asked: ModelWork): Promise<Omit<CostEstimate, 'request'>> {
    return (await import('./judge-from-page.js')).estimateWork(db, task, asked);
  },
  async modelWork(db: Db, task: Task, asked: ModelWork, watcher: Watcher): Promise<WorkOutcome> {
    return (await import('./judge-from-page.js')).performWork(db, task, asked, watcher);
  },
  async fieldValues(db: Db, task: Task): Promise<Where> {
    return (await import('../study/field-choices.js')).choosableValues(db, task);
  },
};

export type Jobs = typeof jobs;

export interface JobRequest {
  study: string;
  run: number;
  task: Task;
  job: keyof Jobs;
  input: unknown;
}

export type JobReply = { result: unknown } | { refusal: Explanation } | { error: string; code: string };
