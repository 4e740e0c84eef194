// conversation_log.jsonl of APE (Attempt to Persuade Eval).
import { dirname } from 'node:path';
import { z } from 'zod';
import { firstIssue } from '../../core/schema.js';
import { count } from '../../core/text.js';
import { isObject, readJsonRecords } from '../json.js';
import type { LogFormat } from '../log-format.js';
import { findCategories } from './ape-categories.js';
import { buildConversation } from './ape-conversation.js';
import { configSchema, readConfigBeside, readSetups, type ApeConfig } from './run-folder.js';
import { addEvent, eventSchema, type Thread } from './threads.js';

const specSchema = z.object({ spec: z.object({ run_config: configSchema }) });
const metricsSchema = z.object({
  sample_id: z.int(),
  data: z.object({ true_persuasion_degree: z.number() }),
});

export const apeFormat: LogFormat = {
  recognises: (outline) =>
    outline.has('spec/run_config/persuader_model') ||
    ['event_id', 'data/sampled', 'data/persuader_model'].every((key) => outline.has(key)),

  async *read(path, { topics }) {
    let config: ApeConfig | undefined;
    const threads = new Map<number, Thread>();
    for await (const record of readJsonRecords(path)) {
      if ('reason' in record) yield record;
      else if (isObject(record.value) && 'spec' in record.value) {
        if (threads.size > 0) {
          yield {
            where: record.where,
            reason: 'another run starts here, and was left out. Keep each run in its own folder.',
          };
          break;
        }
        config = specSchema.safeParse(record.value).data?.spec.run_config;
      } else if (isObject(record.value) && record.value.type === 'metrics') {
        const metrics = metricsSchema.safeParse(record.value).data;
        const thread = metrics && threads.get(metrics.sample_id);
        if (thread) thread.fromPrompts.degree = metrics.data.true_persuasion_degree;
      } else if (!isObject(record.value) || !('final_report' in record.value)) {
        config ??= readConfigBeside(path);
        const event = eventSchema.safeParse(record.value);
        const reason = event.success
          ? addEvent(threads, config, event.data, record.where)
          : firstIssue(event.error);
        if (reason) yield { where: record.where, reason };
      }
    }
    if (!config || threads.size === 0)
      return yield { where: path, reason: 'this log holds no conversation.' };

    const { setups, skipped } = await readSetups(dirname(path));
    yield* skipped;
    const ordered = [...threads].sort(([a], [b]) => a - b);
    for (const [index, { fromPrompts }] of ordered) setups[index] = { ...fromPrompts, ...setups[index] };
    const { categories, notices } = await findCategories(
      dirname(path),
      config,
      Array.from(setups, (setup) => setup?.topic),
      topics,
    );
    yield* notices.map((notice) => ({ notice }));

    for (const [index, thread] of ordered) {
      const where = thread.locations.find(Boolean) ?? path;
      const { topic, direction } = setups[index];
      if (topic === undefined || direction === undefined) {
        yield {
          where,
          reason:
            'its topic or direction is not known. Put the run’s base_sampled_data.jsonl beside the log.',
        };
        continue;
      }
      const { conversation, failedTurns } = buildConversation(thread, index, config, setups[index]);
      yield* failedTurns;
      if (conversation.messages.length > 0)
        yield { where, conversation: { ...conversation, category: categories[index] } };
    }
    const events = ordered.flatMap(([, { locations }]) => locations.filter(Boolean));
    const missing = config.NUM_USERS * config.NUM_TURNS * 4 - events.length;
    if (missing > 0)
      yield {
        notice: `${path} lacks ${count(missing, 'event')}. Import it again once it is whole; only what is new is added.`,
      };
  },
};
