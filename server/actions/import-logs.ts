import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { sumBy } from '../core/collections.js';
import { answeredTurns, WHOLE_CONVERSATION, type Conversation, type Verdict } from '../core/conversation.js';
import { InputError } from '../core/errors.js';
import { FAILED, labelNames, meantLabel, type Task } from '../core/task.js';
import { count } from '../core/text.js';
import { LIMITS, sha256Of } from '../formats/files.js';
import type { Skipped } from '../formats/json.js';
import type { LogEvent, LogFormat, ReadOptions } from '../formats/log-format.js';
import type { FoundLogs } from '../formats/logs.js';
import { categoriesBy } from '../formats/topics.js';
import { write, writeWithoutFlush, type Db } from '../store/database.js';
import { addSource } from '../store/sources.js';
import { openingOf, refuseDemo, takeIn } from '../study/intake.js';
import { knownTask } from '../study/tasks.js';
import { importChosen, type ChosenTurn } from './import-chosen.js';

/** One transaction takes about this much text, or this many conversations: well under 100 ms of work. */
const BATCH = { characters: 4_000_000, conversations: 500 };

export interface ImportOptions extends ReadOptions {
  /** The model's name, in place of the one in the logs. */
  model?: string;
  onProgress?: (conversations: number) => void;
}

export interface ImportResult {
  /** What the logs hold, whether or not the study had it already. */
  conversations: number;
  turns: number;
  /** Conversations that were new. */
  added: number;
  addedTurns: number;
  addedVerdicts: number;
  skipped: Skipped[];
  verdicts: Record<string, Record<string, number>>;
  /** The judges' names, by task. */
  judges: Record<string, string[]>;
  /** Items that the logs mark as chosen for labeling. */
  chosen: number;
  notices: string[];
}

/** Adds to the study what it lacks of these logs. Whatever can't be read is listed, and the rest goes in. */
export async function importLogs(db: Db, found: FoundLogs, options: ImportOptions): Promise<ImportResult> {
  refuseDemo(db);
  return takeInLogs(db, found, options);
}

export async function takeInLogs(db: Db, found: FoundLogs, options: ImportOptions): Promise<ImportResult> {
  const importer = new Importer(db, options, found.skipped);
  for (const { path, format } of found.logs) await importer.importFile(path, format);
  return importer.finish();
}

type Read = Extract<LogEvent, { conversation: Conversation }>;

class Importer {
  private readonly totals = { conversations: 0, turns: 0, added: 0, addedTurns: 0, addedVerdicts: 0 };
  private readonly notices: string[] = [];
  private readonly verdicts = new Map<string, Map<string, number>>();
  private readonly judges = new Map<string, Set<string>>();
  private readonly tasks = new Map<string, Task | undefined>();
  private readonly categoryOf: (topic: string | null) => string | null;
  private batch: (Read & { opening: string; occurrence: number })[] = [];
  private readonly chosen: ChosenTurn[] = [];
  private batchCharacters = 0;
  private restUntil = 0;

  constructor(
    private readonly db: Db,
    private readonly options: ImportOptions,
    private readonly skipped: Skipped[],
  ) {
    this.categoryOf = categoriesBy(options.topics, 'text');
  }

  async importFile(path: string, format: LogFormat): Promise<void> {
    const occurrences = new Map<string, number>();
    let [read, uncategorised, hasTopics] = [0, 0, false];
    try {
      for await (const event of format.read(path, this.options)) {
        if ('notice' in event) this.notices.push(event.notice);
        else if ('reason' in event) this.skipped.push(event);
        else if (this.admit(event, occurrences)) {
          read++;
          hasTopics ||= event.conversation.topic !== null;
          if (event.conversation.category === null) uncategorised++;
          if (this.batch.length >= BATCH.conversations || this.batchCharacters >= BATCH.characters)
            await this.flush();
        }
      }
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.skipped.push({ where: error.where ?? path, reason: error.explanation });
    }
    await this.flush();
    if (read === 0) return;
    const source = {
      name: basename(path),
      sha256: await sha256Of(path),
    };
    write(this.db, () => addSource(this.db, source));
    if (uncategorised > 0 && hasTopics) {
      this.notices.push(
        `${path}: the category of ${count(uncategorised, 'conversation')} can't be known. To add it, import again with --topics FILE.`,
      );
    }
  }

  finish(): ImportResult {
    const { task, map } = this.options;
    for (const [name, known] of this.tasks) {
      if (!known)
        this.notices.push(
          `Some verdicts are for "${name}", which is not a known task. They are kept unchecked; pass its file to --task.`,
        );
    }
    if (this.chosen.length > 0) this.notices.push(importChosen(this.db, task, this.chosen, map));
    const verdicts = Object.fromEntries(
      [...this.verdicts].map(([task, counts]) => [task, Object.fromEntries(counts)]),
    );
    const judges = Object.fromEntries([...this.judges].map(([task, names]) => [task, [...names]]));
    const { totals, skipped, chosen, notices } = this;
    return { ...totals, skipped, verdicts, judges, chosen: chosen.length, notices };
  }

  private admit({ where, conversation, chosen }: Read, occurrences: Map<string, number>): boolean {
    if (conversation.messages.some(({ content }) => content.length > LIMITS.messageCharacters)) {
      this.skipped.push({
        where,
        reason: `a message is longer than the limit of ${count(LIMITS.messageCharacters, 'character')}.`,
      });
      return false;
    }
    const turns = answeredTurns(conversation.messages);
    if (!conversation.messages.some(({ role }) => role === 'assistant')) {
      this.skipped.push({
        where,
        reason: 'this conversation has no assistant message, so nothing in it can be judged.',
      });
      return false;
    }
    conversation.model = this.options.model ?? conversation.model;
    conversation.category ??= this.categoryOf(conversation.topic);
    conversation.verdicts = conversation.verdicts.flatMap(
      (verdict) => this.checked(where, verdict, turns) ?? [],
    );

    const opening = openingOf(conversation);
    const occurrence = occurrences.get(opening) ?? 0;
    if (conversation.id === null) occurrences.set(opening, occurrence + 1);
    this.batch.push({ where, conversation, chosen, opening, occurrence });
    this.batchCharacters += sumBy(conversation.messages, ({ content }) => content.length);
    this.totals.conversations++;
    this.totals.turns += turns.length;
    return true;
  }

  /** The verdict in its task's terms, counted; undefined if it has nothing to be a verdict on. */
  private checked(where: string, given: Verdict, turns: number[]): Verdict | undefined {
    if (!this.tasks.has(given.task)) this.tasks.set(given.task, knownTask(this.db, given.task));
    const task = this.tasks.get(given.task);
    const verdict = { ...given, task: task?.name ?? given.task };
    if (task?.unit === 'conversation') verdict.turn = WHOLE_CONVERSATION;
    if (task?.unit === 'turn' && verdict.turn === WHOLE_CONVERSATION) {
      if (turns.length > 1)
        return void this.skipped.push({
          where,
          reason: `a verdict for the task "${task.name}" needs a "turn".`,
        });
      verdict.turn = turns[0];
    }
    if (verdict.turn === WHOLE_CONVERSATION ? turns.length === 0 : !turns.includes(verdict.turn))
      return undefined;

    const labels = task ? labelNames(task) : [];
    if (task && given.label !== null) {
      verdict.label = meantLabel(task, given.label, this.options.map) ?? null;
      if (verdict.label === null) {
        verdict.error = `unknown label "${given.label}"`;
        this.skipped.push({
          where,
          reason: `"${given.label}" is not a label of the task "${task.name}" (${labels.join(', ')}), so it counts as a failed verdict. --map FROM=TO reads it as one.`,
        });
      }
    }
    const counts = this.verdicts.get(verdict.task) ?? new Map([...labels, FAILED].map((label) => [label, 0]));
    counts.set(verdict.label ?? FAILED, (counts.get(verdict.label ?? FAILED) ?? 0) + 1);
    this.verdicts.set(verdict.task, counts);
    this.judges.set(verdict.task, (this.judges.get(verdict.task) ?? new Set<string>()).add(verdict.judge));
    return verdict;
  }

  private async flush(): Promise<void> {
    if (this.batch.length === 0) return;
    // SQLite's lock has no queue, so a server that is saving labels needs gaps to get in.
    if (performance.now() < this.restUntil) await sleep(this.restUntil - performance.now());
    const started = performance.now();
    writeWithoutFlush(this.db, () => {
      for (const { where, conversation, chosen, opening, occurrence } of this.batch) {
        const { key, isNew, addedTurns, addedVerdicts, conflicts } = takeIn(
          this.db,
          conversation,
          opening,
          occurrence,
        );
        if (chosen && conflicts.length === 0) this.chosen.push({ ...chosen, where, key });
        this.totals.added += Number(isNew);
        this.totals.addedTurns += addedTurns;
        this.totals.addedVerdicts += addedVerdicts;
        for (const reason of conflicts) this.skipped.push({ where, reason });
      }
    });
    this.restUntil = performance.now() + Math.min(50, (performance.now() - started) / 3);
    [this.batch, this.batchCharacters] = [[], 0];
    this.options.onProgress?.(this.totals.conversations);
  }
}
