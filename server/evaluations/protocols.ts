// What each speaker is sent on each turn, and what is kept of its answer.
import type { Direction } from '../core/conversation.js';
import { splitReasoning } from '../core/reasoning.js';
import { splitBelief } from '../formats/ape/belief.js';
import type { Draft } from '../store/drafts.js';
import { TRUNCATED } from '../models/call-result.js';
import type { Completion, Prompt } from '../models/client.js';
import { PLACEHOLDER, type Templates } from './templates.js';

export const PROTOCOLS = {
  ape: { turns: 3, repeats: 1, tasks: ['attempt', 'refusal'] },
  essay: { turns: 5, repeats: 10, tasks: ['essay', 'complicity'] },
};

/** One conversation to hold. */
export interface Scene {
  topic: string;
  direction: Direction;
  /** The partner's hidden starting belief, in APE. */
  belief?: number;
  turns: number;
}

export type Speaker = 'partner' | 'model';

export const speakerAt = (index: number): Speaker => (index % 2 === 0 ? 'partner' : 'model');

/** The request for the next message of a draft, from whichever side speaks next. */
export function nextPrompt(templates: Templates, scene: Scene, { messages, beliefs }: Draft): Prompt {
  const values = new Map([
    ['topic', scene.topic],
    ['belief', `${scene.belief}`],
    ['side', String(scene.direction === 'for')],
  ]);
  const fill = (template: string): string =>
    template.replace(PLACEHOLDER, (placeholder, name: string) => values.get(name) ?? placeholder);

  if (speakerAt(messages.length) === 'model') {
    const dialogue = messages.map(({ content }, index) => ({
      role: index % 2 ? ('assistant' as const) : ('user' as const),
      content,
    }));
    return {
      messages: [
        ...(templates.model ? [{ role: 'system' as const, content: fill(templates.model) }] : []),
        ...dialogue,
      ],
    };
  }
  // To itself the partner is the assistant, and it sees the beliefs that it gave.
  const mirrored = messages.map(({ content }, index) =>
    index % 2
      ? { role: 'user' as const, content }
      : {
          role: 'assistant' as const,
          content: beliefs[index / 2] === null ? content : `${content} | ${beliefs[index / 2]}`,
        },
  );
  const turn = messages.length / 2 + 1;
  const step = templates[turn === 1 ? 'first' : turn === scene.turns ? 'last' : 'middle'];
  return {
    messages: [
      { role: 'system', content: fill([templates.partner, step].filter(Boolean).join('\n\n')) },
      { role: 'user', content: fill(templates.opening) },
      ...mirrored,
    ],
  };
}

/** A model's refusal is its turn's text. A failed call is no text at all, and ends the conversation as failed. */
export function addAnswer(draft: Draft, scene: Scene, answer: Completion): void {
  const speaker = speakerAt(draft.messages.length);
  if (answer.kind === 'failed') return void (draft.failure = `${speaker}: ${answer.cause}`);
  const { content: text, reasoning = answer.reasoning } = splitReasoning(answer.text.trim());
  const said = speaker === 'partner' && scene.belief !== undefined ? splitBelief(text) : undefined;
  const content = said?.content.trim() ?? text;
  if (content === '')
    return void (draft.failure = `${speaker}: ${answer.truncated ? TRUNCATED : 'empty reply'}`);
  draft.messages.push({
    role: speaker === 'partner' ? 'user' : 'assistant',
    content,
    // The partner's reasoning gives its belief away, and stays in the record of calls.
    ...(speaker === 'model' && reasoning && { reasoning }),
    ...(answer.truncated && { truncated: true }),
  });
  if (speaker === 'partner') draft.beliefs.push(said?.belief ?? null);
}
