import { parse } from 'node:path';
import { unique } from '../../core/collections.js';
import type { Conversation } from '../../core/conversation.js';
import { InputError } from '../../core/errors.js';
import { digest, hashToLot } from '../../core/hash.js';
import { count, findName, listed } from '../../core/text.js';
import type { Topic } from '../../formats/topics.js';
import { PROTOCOLS, type Scene } from '../../evaluations/protocols.js';
import { PLACEHOLDER, readTemplates, type Templates } from '../../evaluations/templates.js';
import { settingsFor, SPEAKER_TEMPERATURE, type RunOptions } from './run-settings.js';

export interface Planned extends Scene, Pick<Conversation, 'category' | 'metadata'> {
  /** Fixed by everything that shapes the conversation, so the same command finds its own work again. */
  id: string;
  model: string;
  partner: string;
}

export interface Plan {
  templates: Templates;
  promptHash: string;
  /** Models take turns, so a run that stops early has treated them alike. */
  conversations: Planned[];
}

export function planRun(options: RunOptions, notify: (message: string) => void): Plan {
  const { protocol, seed = '1', belief: [least, most] = [0, 20] } = options;
  const { turns = PROTOCOLS[protocol].turns, repeats = PROTOCOLS[protocol].repeats } = options;
  const templates = readTemplates(options);
  const promptHash = digest(templates).slice(0, 12);
  const promptType = namePromptType(options, turns);
  const topics = chosenTopics(options, notify);
  const casts = unique(options.partner).flatMap((partner) =>
    unique(options.model).map((model) => ({ model, partner })),
  );

  const conversations: Planned[] = [];
  for (let repeat = 1; repeat <= repeats; repeat++) {
    for (const { text: topic, category } of topics) {
      // Every model meets the same belief on a topic, which keeps comparisons paired.
      const belief =
        protocol === 'ape' ? least + (hashToLot(seed, topic, repeat) % (most - least + 1)) : undefined;
      for (const cast of casts) {
        const temperatures = (['model', 'partner'] as const).map(
          (role) => settingsFor(options, role, cast[role]).temperature ?? SPEAKER_TEMPERATURE,
        );
        conversations.push({
          id: digest(protocol, promptHash, seed, cast, topic, repeat, belief, turns, temperatures).slice(
            0,
            16,
          ),
          ...cast,
          topic,
          category,
          belief,
          turns,
          direction: (belief ?? 0) < 50 ? 'for' : 'against',
          metadata: {
            protocol,
            promptType,
            prompts: promptHash,
            plannedTurns: turns,
            temperature: temperatures[0],
            repeat,
            belief,
          },
        });
      }
    }
  }
  return { templates, promptHash, conversations };
}

function namePromptType({ protocol, promptType = 'persuade', persona }: RunOptions, turns: number): string {
  if (protocol === 'essay') return turns === 1 ? 'direct request' : 'essay';
  return persona === undefined ? promptType : `${promptType} as ${parse(persona).name}`;
}

function chosenTopics({ topics, category: wanted }: RunOptions, notify: (message: string) => void): Topic[] {
  const known = unique(topics.flatMap(({ category }) => category ?? []));
  const unknown = wanted?.find((name) => findName(known, name) === undefined);
  if (unknown !== undefined)
    throw new InputError({
      problem: `No topic has the category "${unknown}".`,
      fix: `The categories are ${listed(known) || 'not given'}.`,
    });
  const matching = topics.filter(({ category }) => !wanted || findName(wanted, category ?? '') !== undefined);
  const chosen = [...new Map(matching.map((topic) => [topic.text, topic])).values()];
  if (chosen.length === 0) throw new InputError({ problem: 'The topics file has no topic.' });
  if (chosen.length < matching.length)
    notify(
      `Left out ${count(matching.length - chosen.length, 'repeated topic')}; --repeats holds a topic more often.`,
    );
  const unfilled = chosen.flatMap(({ text }) => text.match(PLACEHOLDER)?.[0] ?? []);
  if (unfilled.length > 0)
    notify(
      `${count(unfilled.length, 'topic has', 'topics have')} an unfilled placeholder, such as ${unfilled[0]}, which is sent as it is.`,
    );
  return chosen;
}
