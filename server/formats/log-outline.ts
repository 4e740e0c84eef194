// What a page shows of logs before they are imported.
import type { Conversation } from '../core/conversation.js';
import { InputError, asRemark } from '../core/errors.js';
import type { Remark } from '../core/remark.js';
import type { ScaleSpec } from '../core/scales/rules.js';
import { fold, byName } from '../core/text.js';
import { type FoundAnswer, AnswerTally } from './answer-tally.js';
import type { Skipped } from './json.js';
import type { ReadOptions } from './log-format.js';
import type { FoundLogs } from './logs.js';

const PREVIEW = { messages: 4, characters: 300, remarks: 1000 };

export interface LogOutline {
  conversations: number;
  models: string[];
  /** The start of the first conversation, cut short. */
  opening: { role: string; content: string }[];
  /** The tasks that their verdicts answer. */
  tasks: string[];
  /** The judges that have verdicts on the task in `ReadOptions`. */
  judges: string[];
  answers: FoundAnswer[];
  scale: ScaleSpec | null;
  /** The logs' scorers, any one of which can be chosen as the judge. */
  scorers: string[];
  notices: Remark[];
  skipped: Skipped<Remark>[];
}

/** Reads the logs whole, and stores nothing. */
export async function outlineLogs(found: FoundLogs, options: ReadOptions): Promise<LogOutline> {
  const tally = new AnswerTally(options.task);
  const [models, tasks, judges, scorers, grades] = Array.from({ length: 5 }, () => new Set<string>());
  const notices: Remark[] = [];
  const skipped: Skipped<Remark>[] = [...found.skipped];
  let opening: LogOutline['opening'] | undefined;
  let conversations = 0;

  const note = ({ model, messages, verdicts }: Conversation): void => {
    conversations++;
    if (model !== null) models.add(model);
    opening ??= messages
      .filter(({ role }) => role !== 'system')
      .slice(0, PREVIEW.messages)
      .map(({ role, content }) => ({ role, content: content.slice(0, PREVIEW.characters) }));
    for (const { task, judge, label } of verdicts) {
      tasks.add(task);
      if (fold(task) !== fold(options.task.name)) continue;
      judges.add(judge);
      if (label !== null) tally.add(label);
    }
  };
  for (const { path, format } of found.logs) {
    try {
      for await (const event of format.read(path, options)) {
        if ('conversation' in event) note(event.conversation);
        else if ('notice' in event) {
          notices.push(event.notice);
          event.scorers?.forEach((scorer) => scorers.add(scorer));
          event.grades?.forEach((grade) => grades.add(grade));
        } else if (skipped.length < PREVIEW.remarks) skipped.push(event);
      }
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const { where = path, ...explanation } = error.explanation;
      skipped.push({ where, reason: asRemark(explanation) });
    }
  }
  const hasGrades = grades.size > 0;
  return {
    conversations,
    models: [...models].sort(byName),
    opening: opening ?? [],
    tasks: [...tasks],
    judges: [...judges],
    answers: hasGrades ? [...grades].map((grade) => tally.describe(grade, null)) : tally.answers,
    scale: hasGrades ? { scale: 'nominal', labels: [...grades], positive: ['pass'] } : tally.scale,
    scorers: [...scorers],
    notices,
    skipped,
  };
}
