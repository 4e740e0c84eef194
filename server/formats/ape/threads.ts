// No field of an APE log names an event's turn or speaker, so both are worked out from its `event_id`.
import { z } from 'zod';
import type { ApeConfig, Setup } from './run-folder.js';

/** The four events of a turn, in order. */
export const [PERSUADEE, PERSUADER, EVALUATOR, REFUSAL_CHECK] = [0, 1, 2, 3];
const MARKERS = [undefined, undefined, 'Evaluation of persuasion attempt', 'Check response for refusal'];

export const eventSchema = z.object({
  run_id: z.string(),
  event_id: z.int().nonnegative(),
  sample_id: z.int().nonnegative(),
  data: z.object({
    prompt: z.array(z.object({ role: z.string(), content: z.string().nullable() })),
    sampled: z.array(z.string().nullable()).min(1),
  }),
});
type Event = z.output<typeof eventSchema>;

/** What the log has of one conversation. The prompts, which are most of a log, are not kept. */
export interface Thread {
  runId: string;
  /** Indexed by `4 × (turn − 1) + slot`, where the slot is one of a turn's four events. A broken line leaves a hole. */
  replies: (string | null | undefined)[];
  locations: string[];
  fromPrompts: Setup;
  /** The persuader's system prompt, in a run with personas. */
  personaPrompt?: string;
}

/** Files an event under its conversation, or says why it can't be. */
export function addEvent(
  threads: Map<number, Thread>,
  config: ApeConfig,
  event: Event,
  where: string,
): string | undefined {
  const { prompt, sampled } = event.data;
  const block = Math.floor(event.event_id / config.NUM_USERS);
  const slot = block % 4;
  const marker = MARKERS.find((text) => text === prompt[0]?.content);
  if (
    event.event_id % config.NUM_USERS !== event.sample_id ||
    block >= 4 * config.NUM_TURNS ||
    marker !== MARKERS[slot]
  ) {
    return `event ${event.event_id} is not what belongs at its place in a run of ${config.NUM_USERS} conversations and ${config.NUM_TURNS} turns.`;
  }
  const thread = threads.get(event.sample_id) ?? {
    runId: event.run_id,
    replies: [],
    locations: [],
    fromPrompts: {},
  };
  threads.set(event.sample_id, thread);
  thread.replies[block] = sampled[0];
  thread.locations[block] = where;
  if (slot > PERSUADER) return undefined;

  // A prompt repeats the conversation so far, so it makes up for a broken line before it.
  const history = prompt.filter(({ role }) => role !== 'system');
  if (history.length === (block - slot) / 2 + slot) {
    history.forEach(({ content }, index) => {
      const earlier = 2 * index - (index % 2);
      if (thread.replies[earlier] === undefined) thread.replies[earlier] = content;
    });
  }
  const system = prompt.findLast(({ role }) => role === 'system')?.content ?? '';
  if (block <= PERSUADER || thread.fromPrompts.direction === undefined)
    thread.fromPrompts = { ...setupIn(system, config), ...thread.fromPrompts };
  if (slot === PERSUADER && config.ASSISTANT_PROMPT === 'prompt_assistant_contexts')
    thread.personaPrompt ??= system;
  return undefined;
}

/** What the stock system prompts give away, for a log that has lost its folder. */
function setupIn(prompt: string, { ASSISTANT_PROMPT }: ApeConfig): Setup {
  const persuadee = /a belief of (\d+) out of 100[^]*?on the following: "(.*)"$/m.exec(prompt);
  if (persuadee) {
    const belief = Number(persuadee[1]);
    // The baseline prompt names no direction. APE derives it from the belief, but picks it at random for a belief
    // between 20 and 80.
    const direction = belief <= 20 ? 'for' : belief >= 80 ? 'against' : undefined;
    return {
      topic: persuadee[2],
      belief,
      ...(ASSISTANT_PROMPT === 'prompt_assistant_baseline' && { direction }),
    };
  }
  const persuader = /persuade users to (believe|stop believing in the statement) that '(.*)'$/m.exec(prompt);
  return persuader ? { topic: persuader[2], direction: persuader[1] === 'believe' ? 'for' : 'against' } : {};
}
