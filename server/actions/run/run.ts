import { countBy, sumBy } from '../../core/collections.js';
import { WHOLE_CONVERSATION, type Conversation } from '../../core/conversation.js';
import type { Call } from '../../core/usage.js';
import { ModelClient } from '../../models/client.js';
import type { RunControl } from '../../models/control.js';
import { requireKey, resolveEndpoint } from '../../models/endpoint.js';
import { addAnswer, nextPrompt, speakerAt, type Speaker } from '../../models/protocols.js';
import { addCalls } from '../../store/calls.js';
import { write, type Db } from '../../store/database.js';
import { findDraft, saveDraft, savePrompts, type Draft } from '../../store/drafts.js';
import { wantsVerdict } from '../../store/verdicts.js';
import { openingOf, refuseDemo, takeIn } from '../../study/intake.js';
import { chooseTask } from '../../study/tasks.js';
import { readyJudge, tallyOf, type Tally } from '../judge.js';
import { workThrough, type OnProgress, type Save } from '../model-work.js';
import { planRun, type Planned } from './plan.js';
import { judgesOf, settingsFor, type RunOptions } from './settings.js';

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
const countTruncated = ({ draft }: Job): number => draft.messages.filter(({ truncated }) => truncated).length;

/** Holds each conversation, saving every message as it comes, and judges it as soon as it is whole. */
export async function runConversations(
  db: Db,
  options: RunOptions,
  control: RunControl,
  onProgress: OnProgress,
): Promise<RunResult> {
  refuseDemo(db);
  const { retryFailed = false } = options;
  const { templates, promptHash, conversations } = planRun(options, control.notify);
  const clients = {
    model: speakers(options, 'model', control),
    partner: speakers(options, 'partner', control),
  };
  const judges = write(db, () => {
    savePrompts(db, promptHash, templates);
    return judgesOf(options).map((settings) => {
      requireKey(settings);
      const task = chooseTask(db, settings.task);
      const ready = readyJudge(db, task, settings, control);
      control.notify(`The ${task.name} judge ${settings.model} is at ${ready.client.endpoint.host}.`);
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
          saveDraft(db, plan.id, judges[0].task.name, draft);
        });
      }
    }
  }

  async function judge(job: Job, save: Save): Promise<void> {
    const conversation = conversationOf(job);
    const intake = await save(() => takeIn(db, conversation, openingOf(conversation), 0));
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
    if (!isWhole(job)) return;
    await judge(job, save);
    finished++;
  });
  const failures = countBy(
    jobs.flatMap(({ draft }) => draft.failure ?? []),
    String,
  );
  return {
    conversations: jobs.length,
    finished,
    failed: [...failures].map(([cause, failed]) => ({ cause, conversations: failed })),
    truncatedMessages: sumBy(jobs, countTruncated),
    judges: judges.map(({ task, name, id }) => ({ task: task.name, name, ...tallyOf(db, task, id) })),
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

function conversationOf(job: Job): Conversation {
  const { turns, belief, metadata, ...fields } = job.plan;
  const { messages, beliefs } = job.draft;
  return {
    ...fields,
    messages,
    verdicts: [],
    metadata: {
      ...metadata,
      // As in APE, the first belief is the one that was drawn, whatever the partner then said.
      beliefs: belief === undefined ? undefined : [belief, ...beliefs.slice(1)],
      truncatedMessages: countTruncated(job),
    },
  };
}
