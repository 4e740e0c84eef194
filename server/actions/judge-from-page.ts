// Model work that the owner starts on a page. Where calls go, and with which key, comes only from how `serve` was started.
import { present, groupBy, sumBy } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import type { Step } from '../core/step.js';
import type { Task } from '../core/task.js';
import { count } from '../core/text.js';
import { type Prices, money } from '../core/usage.js';
import type { CallSettings } from '../models/asker.js';
import { RunControl } from '../models/control.js';
import { improvementSentences } from '../report/error-sections.js';
import type { Db } from '../store/database.js';
import { findRecipe } from '../store/judges.js';
import { tuningUnits } from '../store/looks.js';
import { findJudge } from '../study/judge-choice.js';
import { studyProgress } from '../study/progress.js';
import { type CostEstimate, estimateJudge } from './judge-cost.js';
import { type ImproveOptions, estimateImprovement, improve, type Improvement } from './improve.js';
import { type JudgeOptions, runJudge } from './judge.js';
import type { OnProgress } from './model-work.js';
import { type TypedRecipe, resolveJudge } from './recipes.js';
import type { Watcher, WorkOutcome } from './long-work.js';

export interface ServerAccess extends CallSettings {
  maxCost?: number;
}

export type PageRequest = { prices?: Prices; retryFailed?: boolean } & (
  | {
      judge: Pick<TypedRecipe, 'name' | 'from' | 'model' | 'panel'> & { wording?: string };
      on: 'tuning' | 'sample';
    }
  | { improve: Pick<ImproveOptions, 'judge' | 'writer' | 'rounds'> }
);

export interface ModelWork {
  request: PageRequest;
  /** Undefined if `serve` was given no model server. */
  access: ServerAccess | undefined;
}

function callSettings({ request, access }: ModelWork): ServerAccess {
  if (access) return { ...access, prices: request.prices ?? access.prices, retryFailed: request.retryFailed };
  if ('judge' in request && request.judge.panel) return { concurrency: 1 };
  throw new InputError({
    problem: 'This study was served with no model server, so no judge can be run from here.',
  });
}

function judgeOptions(
  db: Db,
  task: Task,
  { judge, on }: Extract<PageRequest, { on: string }>,
  settings: ServerAccess,
): JudgeOptions {
  const { wording, ...typed } = judge;
  const parent = typed.from === undefined ? undefined : findJudge(db, task, typed.from);
  const parents = parent && findRecipe(db, parent.id);
  const isTemplate = parents ? 'template' in parents : false;
  const defined = resolveJudge(db, task, {
    ...typed,
    [isTemplate ? 'template' : 'prompt']: isTemplate ? wording : wording?.trim(),
  });
  return { ...settings, ...defined, tuning: on === 'tuning' && tuningUnits(db, task.name).size > 0 };
}

export function estimateWork(db: Db, task: Task, work: ModelWork): Omit<CostEstimate, 'request'> {
  const { request: asked } = work;
  const settings = callSettings(work);
  const control = new RunControl(() => undefined);
  // The example request is kept from the page, as it may hold the text of a held-out item.
  const { request, ...estimate } =
    'improve' in asked
      ? estimateImprovement(db, task, { ...settings, ...asked.improve }, control)
      : estimateJudge(db, task, judgeOptions(db, task, asked, settings), control);
  return estimate;
}

export async function performWork(
  db: Db,
  task: Task,
  work: ModelWork,
  watcher: Watcher,
): Promise<WorkOutcome> {
  const { request } = work;
  const settings = callSettings(work);
  const notices: string[] = [];
  const control = new RunControl(
    (notice) => notices.push(notice),
    settings.maxCost,
    () => undefined,
  );
  watcher.stopped.addEventListener('abort', () => control.interrupt());
  const onProgress: OnProgress = (done, total, round) => {
    watcher.onProgress({
      done,
      total,
      note: present([
        round !== undefined && `Round ${round}`,
        control.cost !== null && `${money(control.cost)} so far`,
      ]).join(' · '),
    });
  };
  const outcome =
    'improve' in request
      ? afterImproving(await improve(db, task, { ...settings, ...request.improve }, control, onProgress))
      : await judgeAndTell(db, task, judgeOptions(db, task, request, settings), control, onProgress);
  const remarks = [...outcome.remarks, ...notices];
  const cost = control.cost === null ? [] : [`It cost ${money(control.cost)}.`];
  if (!control.stopped.aborted) return { ...outcome, sentences: [...outcome.sentences, ...cost], remarks };
  const { reason } = control.stopped;
  if (!(reason instanceof InputError)) throw reason;
  const { where, problem } = reason.explanation;
  const cause = watcher.stopped.aborted ? [] : [where ? `${where}: ${problem}` : problem];
  return {
    sentences: [
      'It stopped before the end. What was finished is saved, and starting it again does only the rest.',
      ...cost,
    ],
    remarks: [...cause, ...remarks],
  };
}

const VERSIONS: Step = {
  text: 'See what it fixed and broke',
  action: { kind: 'visit', page: 'versions' },
  button: 'See the versions',
};

function afterImproving(result: Improvement): WorkOutcome {
  return {
    sentences: improvementSentences(result),
    remarks: [],
    next: VERSIONS,
    view: { judge: result.best },
  };
}

async function judgeAndTell(
  db: Db,
  task: Task,
  options: JudgeOptions,
  control: RunControl,
  onProgress: OnProgress,
): Promise<WorkOutcome> {
  const { name, judged, failures } = await runJudge(db, task, options, control, onProgress);
  const remarks = [...groupBy(failures, ({ cause }) => cause)].map(
    ([cause, some]) =>
      `It failed on ${count(
        sumBy(some, ({ items }) => items),
        'item',
      )}: ${cause}.`,
  );
  const sentences = [`${name} judged ${count(judged, options.tuning ? 'tuning item' : 'item')}.`];
  if (options.tuning) return { sentences, remarks, next: VERSIONS, view: { judge: name } };
  const { standing } = studyProgress(db, task);
  const report: Step = {
    text: 'Read its conclusion',
    action: { kind: 'visit', page: 'report', view: { judge: name } },
    button: `See the result of ${name}`,
  };
  if (standing.stage === 'results') return { sentences, remarks, next: report };
  return { sentences: [...sentences, standing.text], remarks, next: standing.next };
}
