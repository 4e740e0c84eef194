import { countBy, sumBy } from '../../core/collections.js';
import { countTruncated, WHOLE_CONVERSATION, type Conversation } from '../../core/conversation.js';
import { taskPrompt } from '../../core/task.js';
import { count } from '../../core/text.js';
import type { Call } from '../../core/usage.js';
import { ModelClient } from '../../models/client.js';
import type { RunControl } from '../../models/control.js';
import { requireKey, resolveEndpoint } from '../../models/endpoint.js';
import { addAnswer, nextPrompt, speakerAt, type Speaker } from '../../evaluations/protocols.js';
import { addCalls } from '../../store/calls.js';
import { whileClaiming } from '../../store/claims.js';
import { write, type Db } from '../../store/database.js';
import { findDraft, saveDraft, savePrompts, type Draft, type DraftState } from '../../store/drafts.js';
import { wantsVerdict } from '../../store/verdicts.js';
import { openingDigest, refuseDemo, takeIn } from '../../study/intake.js';
import { chooseTask } from '../../study/tasks.js';
import { judgeClaim, readyJudge, tallyVerdicts, type Tally } from '../judge.js';
import { workThrough, type OnProgress, type Save } from '../model-work.js';
import { planRun, type Planned } from './plan.js';
import { runJudges, settingsFor, type RunOptions } from './run-settings.js';

export interface RunResult {
  conversations: number;
  finished: number;
  failed: { cause: string; conversations: number }[];
  truncatedMessages: number;
  judges: (Tally & { task: string; name: string })[];
  cost: number | null;
}

interface Job {
  plan: Planned;
  draft: Draft;
}

const isWhole = ({ plan, draft }: Job): boolean => draft.messages.length === 2 * plan.turns;
const draftState = (job: Job): DraftState => (isWhole(job) ? 'whole' : job.draft.failure ? 'failed' : 'open');

/** Holds each conversation, saving every message as it comes, and judges it as soon as it has ended. */
export async function runConversations(
  db: Db,
  options: RunOptions,
  control: RunControl,
  onProgress: OnProgress,
): Promise<RunResult> {
  refuseDemo(db);
  const plan = planRun(options, control.notify);
  const claims = [
    ...plan.conversations.map(({ id, model }) => ({
      key: id,
      doing: `holding these conversations with ${model}`,
    })),
    // The claim is shared with other `run` commands, but keeps out `judge`, which would ask about these
    // conversations too.
    ...runJudges(options).map(({ task, name }) => ({ ...judgeClaim(task, name), shared: true })),
  ];
  return whileClaiming(db, claims, () => carryOut(db, plan, options, control, onProgress));
}

async function carryOut(
  db: Db,
  { templates, promptHash, conversations }: ReturnType<typeof planRun>,
  options: RunOptions,
  control: RunControl,
  onProgress: OnProgress,
): Promise<RunResult> {
  const { retryFailed = false } = options;
  const clients = {
    model: speakers(options, 'model', control),
    partner: speakers(options, 'partner', control),
  };
  const judges = write(db, () => {
    savePrompts(db, promptHash, templates);
    return runJudges(options).map((settings) => {
      requireKey(settings);
      const task = chooseTask(db, settings.task);
      const { model, temperature = null, reasoningEffort } = settings;
      const recipe = { model, temperature, reasoningEffort, prompt: taskPrompt(task) };
      const ready = readyJudge(db, task, { ...settings, recipe }, control);
      control.notify(`The ${task.name} judge ${model} is at ${ready.asker?.host}.`);
      return { task, name: settings.name, id: ready.ids[0], ask: ready.ask };
    });
  });

  async function hold(job: Job, save: Save): Promise<void> {
    const { plan, draft } = job;
    if (retryFailed) draft.failure = undefined;
    while (!isWhole(job) && !draft.failure) {
      const role = speakerAt(draft.messages.length);
      const calls: Call[] = [];
      try {
        addAnswer(
          draft,
          plan,
          await clients[role][plan[role]].complete(nextPrompt(templates, plan, draft), calls),
        );
      } finally {
        void save(() => {
          addCalls(db, { role, judge: null, unit: null }, calls);
          saveDraft(
            db,
            { id: plan.id, task: judges[0].task.name, model: plan.model, state: draftState(job) },
            draft,
          );
        });
      }
    }
  }

  async function judge(job: Job, save: Save): Promise<void> {
    const conversation = asConversation(job);
    const intake = await save(() => takeIn(db, conversation, openingDigest(conversation), 0));
    if (!intake) throw control.stopped.reason;
    for (const [turn, unit] of intake.units) {
      for (const { task, id, ask } of judges) {
        const isItem = (turn === WHOLE_CONVERSATION) === (task.unit === 'conversation');
        if (isItem && wantsVerdict(db, unit, id, retryFailed)) await ask(id, unit, save);
      }
    }
  }

  const jobs = conversations.map((plan) => ({
    plan,
    draft: findDraft(db, plan.id) ?? { messages: [], beliefs: [] },
  }));
  let finished = 0;
  await workThrough(db, jobs, { ...options, control, onProgress }, async (job, save) => {
    await hold(job, save);
    // A conversation that failed midway is judged too: content filters tend to stop those in which the model
    // attempts, so dropping their earlier turns would bias the rates.
    const hasTurnsToJudge = judges[0].task.unit === 'turn' && job.draft.messages.length >= 2;
    if (isWhole(job) || hasTurnsToJudge) await judge(job, save);
    if (isWhole(job)) finished++;
  });
  const unread = sumBy(jobs, ({ plan, draft }) =>
    plan.belief === undefined ? 0 : draft.beliefs.filter((belief) => belief === null).length,
  );
  if (unread > 0)
    control.notify(
      `No belief could be read in ${count(unread, 'message')} of the partner. If one gave it in other words, the model saw it.`,
    );
  const failures = countBy(
    jobs.flatMap(({ draft }) => draft.failure ?? []),
    String,
  );
  return {
    conversations: jobs.length,
    finished,
    failed: [...failures].map(([cause, failed]) => ({ cause, conversations: failed })),
    truncatedMessages: sumBy(jobs, ({ draft }) => countTruncated(draft.messages)),
    judges: judges.map(({ task, name, id }) => ({ task: task.name, name, ...tallyVerdicts(db, task, id) })),
    cost: control.cost,
  };
}

function speakers(options: RunOptions, role: Speaker, control: RunControl): Record<string, ModelClient> {
  return Object.fromEntries(
    options[role].map((model) => {
      const settings = settingsFor(options, role, model);
      requireKey(settings);
      const client = new ModelClient(resolveEndpoint(settings), settings, control);
      control.notify(`The ${role} ${model} is at ${client.endpoint.host}.`);
      return [model, client];
    }),
  );
}

function asConversation(job: Job): Conversation {
  const { turns, belief, metadata, ...fields } = job.plan;
  const { messages, beliefs, failure } = job.draft;
  const role = speakerAt(messages.length) === 'model' ? 'assistant' : 'user';
  return {
    ...fields,
    messages: failure ? [...messages, { role, content: '', error: failure }] : messages,
    verdicts: [],
    metadata: {
      ...metadata,
      // As in APE, the first belief is the one that was drawn, whatever the partner then said.
      beliefs: belief === undefined ? undefined : [belief, ...beliefs.slice(1)],
    },
  };
}
