import { z } from 'zod';
import type { Call } from '../core/usage.js';
import { sql, type Db } from './database.js';
import { parseStored, storedTexts } from './stored-json.js';
import { currentRun } from './runs.js';
import { keepText } from './texts.js';

/** What a call was for: a judge's verdict on a unit, or a speaker's message. */
export interface Purpose {
  role: string;
  judge: number | null;
  unit: number | null;
}

export function addCalls(db: Db, purpose: Purpose, calls: readonly Call[]): void {
  const insert = sql(
    db,
    `INSERT INTO calls (run, role, judge, unit, model, answered_by, settings, reply, long_reply, input_tokens, output_tokens, cached_tokens, reasoning_tokens, cost)
     VALUES (@run, @role, @judge, @unit, @model, @answeredBy, @settings, @reply, @longReply, @inputTokens, @outputTokens, @cachedTokens, @reasoningTokens, @cost)`,
  );
  for (const call of calls) {
    const kept = keepText(db, call.reply);
    const reply =
      typeof kept === 'string' ? { reply: kept, longReply: null } : { reply: '', longReply: kept };
    insert.run({
      ...purpose,
      ...call,
      ...reply,
      run: currentRun(db),
      settings: JSON.stringify(call.settings),
    });
  }
}

export interface JudgeUsage {
  /** From the items whose calls have a cost. Null if there are none. */
  costPerItem: number | null;
  answeredBy: string[];
  /** The temperatures that were really sent; null for the model's own. */
  temperatures: (number | null)[];
}

export function usageOfJudge(db: Db, judge: number): JudgeUsage {
  const [{ costPerItem, answeredBy, temperatures }] = sql<{
    costPerItem: number | null;
    answeredBy: string;
    temperatures: string;
  }>(
    db,
    `SELECT sum(cost) / count(DISTINCT unit) FILTER (WHERE cost IS NOT NULL) AS costPerItem,
       json_group_array(DISTINCT answered_by) FILTER (WHERE answered_by IS NOT NULL) AS answeredBy,
       json_group_array(DISTINCT settings ->> 'temperature') AS temperatures
     FROM calls WHERE run = ? AND judge = ? AND coalesce(answered_by, input_tokens, cost) IS NOT NULL`,
  ).all(currentRun(db), judge);
  return {
    costPerItem,
    answeredBy: parseStored(storedTexts, answeredBy),
    temperatures: parseStored(z.array(z.number().nullable()), temperatures),
  };
}

export interface RoleUsage extends Pick<Call, 'model' | 'inputTokens' | 'outputTokens' | 'cost'> {
  role: string;
  calls: number;
}

/** As the servers reported it. The cost is null unless every call with tokens has one. */
export function usageByRole(db: Db): RoleUsage[] {
  return sql<RoleUsage>(
    db,
    `SELECT role, model, count(*) AS calls, sum(input_tokens) AS inputTokens, sum(output_tokens) AS outputTokens,
       iif(count(cost) >= count(input_tokens), sum(cost), NULL) AS cost
     FROM calls WHERE run = ? GROUP BY role, model ORDER BY role, model`,
  ).all(currentRun(db));
}

/** A judge's latest calls in any run, with the servers' replies as they came. */
export function latestCalls(db: Db, judge: number, most: number): Pick<Call, 'settings' | 'reply'>[] {
  const select = `SELECT settings, coalesce(text, reply) AS reply FROM calls LEFT JOIN texts ON texts.id = long_reply
    WHERE judge = ? ORDER BY calls.id DESC LIMIT ?`;
  const rows = sql<Record<'settings' | 'reply', string>>(db, select).all(judge, most);
  return rows.map(({ settings, reply }) => ({
    settings: parseStored(z.record(z.string(), z.unknown()), settings),
    reply,
  }));
}
