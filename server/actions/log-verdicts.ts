// The verdicts that logs hold: put in their tasks' terms, given their judges' names, and counted.
import { z } from 'zod';
import {
  answeredTurns,
  itemTurns,
  WHOLE_CONVERSATION,
  type Conversation,
  type Verdict,
} from '../core/conversation.js';
import { InputError } from '../core/errors.js';
import { combineOrders, otherSide } from '../core/pair.js';
import type { Remark } from '../core/remark.js';
import { nameSchema } from '../core/schema.js';
import { answerRules, describeMisfit, FAILED, labelNames, meantLabel, type Task } from '../core/task.js';
import { findName } from '../core/text.js';
import type { ReadOptions } from '../formats/log-format.js';
import type { Db } from '../store/database.js';
import { allJudges } from '../store/judges.js';
import { knownTask } from '../study/tasks.js';

export interface VerdictOptions extends ReadOptions {
  /** The name of the task's judge, instead of the one in the logs. */
  judge?: string;
}

/** If the task's answers are scores, a verdict with a score but no label has that score as its answer. */
function scoreAsAnswer({ error, details }: Verdict, task: Task): string | null {
  const isAnswer = !error && typeof details?.score === 'number' && answerRules(task).takesScores;
  return isAnswer ? String(details.score) : null;
}

const writtenOrders = z.array(nameSchema.nullable()).length(2);

export class LogVerdicts {
  private readonly counts = new Map<string, Map<string, number>>();
  private readonly judges = new Map<string, Set<string>>();
  private readonly tasks = new Map<string, Task | undefined>();
  private readonly knownJudges: string[];
  /** What the log that is being read calls the judge that `--judge` names. */
  private renamed: string | undefined;

  constructor(
    private readonly db: Db,
    private readonly options: VerdictOptions,
  ) {
    this.knownJudges = allJudges(db, options.task.name).map(({ name }) => name);
  }

  startLog(): void {
    this.renamed = undefined;
  }

  /** Puts a conversation's verdicts in their tasks' terms, and returns those that have an item to be on. */
  check({ verdicts, messages, pair }: Conversation, complain: (reason: Remark) => void): Verdict[] {
    const answered = answeredTurns(messages);
    return verdicts.filter((verdict) => {
      const task = this.findTask(verdict.task);
      verdict.task = task?.name ?? verdict.task;
      if (verdict.task === this.options.task.name) verdict.judge = this.judgeName(verdict.judge);
      if (task && (task.unit === 'pair') !== (pair !== undefined)) {
        complain(
          `a verdict is for the task "${task.name}", which is ${pair ? 'not about pairs' : 'about pairs of replies'}.`,
        );
        return false;
      }
      if (pair) {
        verdict.turn = WHOLE_CONVERSATION;
        if (task) this.namePairLabel(verdict, task, complain);
        return true;
      }
      if (task?.unit === 'conversation') verdict.turn = WHOLE_CONVERSATION;
      if (task?.unit === 'turn' && verdict.turn === WHOLE_CONVERSATION) {
        const turns = itemTurns(messages);
        if (turns.length > 1) complain(`a verdict for the task "${task.name}" needs a "turn".`);
        if (turns.length !== 1) return false;
        verdict.turn = turns[0];
      }
      const hasItem =
        verdict.turn === WHOLE_CONVERSATION ? answered.length > 0 : answered.includes(verdict.turn);
      if (hasItem && task) this.nameLabel(verdict, task, complain);
      return hasItem;
    });
  }

  private nameLabel(verdict: Verdict, task: Task, complain: (reason: Remark) => void): void {
    const written = verdict.label ?? scoreAsAnswer(verdict, task);
    if (written === null) return;
    verdict.label = meantLabel(task, written, this.options.map) ?? null;
    if (verdict.label !== null) return;
    verdict.error = `unknown label "${written}"`;
    complain({
      text: `${describeMisfit(task, written.slice(0, 100))}, so it counts as a failed verdict.`,
      terminal: '--map FROM=TO reads it as another.',
    });
  }

  /** A verdict that has `orders`, the answers with A first and with B first, takes its label from them. */
  private namePairLabel(verdict: Verdict, task: Task, complain: (reason: Remark) => void): void {
    const { isSecondByPosition, ...details } = verdict.details ?? {};
    const written = details.orders;
    if (written === undefined || verdict.error) return this.nameLabel(verdict, task, complain);
    const answers = writtenOrders.safeParse(written).data ?? [];
    const [withAFirst, second] = answers.map((label) => {
      const one = { ...verdict, label };
      this.nameLabel(one, task, complain);
      return one.label;
    });
    // It is turned only once it is spelled, or --map would apply to the turned answer too.
    const withBFirst = second && isSecondByPosition ? otherSide(second) : second;
    verdict.details = details;
    if (answers.length === 0) complain('"orders" must list two answers: with A first, and with B first.');
    if (withAFirst && withBFirst) {
      verdict.details = { ...details, orders: [withAFirst, withBFirst] };
      verdict.label = combineOrders([withAFirst, withBFirst]);
    } else {
      verdict.label = null;
      verdict.error = 'no answer in one of the two orders';
    }
  }

  count({ task, judge, label }: Verdict): void {
    let counts = this.counts.get(task);
    if (!counts) {
      const known = this.findTask(task);
      counts = new Map([...(known ? labelNames(known) : []), FAILED].map((name) => [name, 0]));
      this.counts.set(task, counts);
    }
    counts.set(label ?? FAILED, (counts.get(label ?? FAILED) ?? 0) + 1);
    this.judges.set(task, (this.judges.get(task) ?? new Set<string>()).add(judge));
  }

  summary(): { verdicts: Record<string, Record<string, number>>; judges: Record<string, string[]> } {
    return {
      verdicts: Object.fromEntries(
        [...this.counts].map(([task, counts]) => [task, Object.fromEntries(counts)]),
      ),
      judges: Object.fromEntries([...this.judges].map(([task, names]) => [task, [...names]])),
    };
  }

  *notices(): Generator<Remark> {
    const { task, judge } = this.options;
    for (const [name, known] of this.tasks) {
      if (!known)
        yield {
          text: `Some verdicts are for "${name}", which is not a known task. They are kept unchecked.`,
          terminal: 'Pass its file to --task.',
        };
    }

    if (judge !== undefined && !this.judges.has(task.name))
      yield `--judge named nobody, as no verdict was for the task "${task.name}".`;
  }

  private findTask(name: string): Task | undefined {
    if (!this.tasks.has(name)) this.tasks.set(name, knownTask(this.db, name));
    return this.tasks.get(name);
  }

  private judgeName(logged: string): string {
    const { judge } = this.options;
    if (judge === undefined) return logged;
    this.renamed ??= logged;
    if (this.renamed === logged) return findName(this.knownJudges, judge) ?? judge;
    throw new InputError({
      problem: `--judge gives one name, but this log has several judges, such as "${this.renamed}" and "${logged}". It was not read any further.`,
      fix: 'Import it without --judge.',
    });
  }
}
