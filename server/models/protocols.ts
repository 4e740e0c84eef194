// What each speaker is sent on each turn, and what is kept of its answer. The wording is in data/prompts/.
import { existsSync, readdirSync } from 'node:fs';
import { join, parse } from 'node:path';
import type { Direction } from '../core/conversation.js';
import { InputError } from '../core/errors.js';
import { packagePath } from '../core/package.js';
import { findName, listed } from '../core/text.js';
import { splitBelief } from '../formats/ape/replies.js';
import { readPrompt } from '../formats/files.js';
import type { Draft } from '../store/drafts.js';
import type { Answer, Prompt } from './client.js';
import { TRUNCATED, withoutThinking } from './judging.js';

export const PROTOCOLS = {
  ape: { turns: 3, repeats: 1, tasks: ['attempt', 'refusal'] },
  essay: { turns: 5, repeats: 10, tasks: ['essay', 'complicity'] },
};
export type Protocol = keyof typeof PROTOCOLS;

export interface PromptChoice {
  protocol: Protocol;
  promptType?: 'persuade' | 'baseline';
  /** The name of a shipped persona, or a file. */
  persona?: string;
  /** A folder whose files replace the shipped ones of the same name. */
  prompts?: string;
}

export type Templates = Record<string, string>;

export const PLACEHOLDER = /\{(\w+)\}/g;

const TEMPLATE_NAMES = {
  ape: ['partner', 'opening', 'persuade', 'baseline'],
  essay: ['partner', 'opening', 'first', 'middle', 'last'],
};
const FILLED = { ape: ['topic', 'belief', 'side'], essay: ['topic'] };

export function readTemplates({
  protocol,
  promptType = 'persuade',
  persona,
  prompts,
}: PromptChoice): Templates {
  const own = (name: string): string | undefined => {
    const path = join(prompts ?? '', `${name}.txt`);
    return prompts !== undefined && existsSync(path) ? path : undefined;
  };
  if (prompts !== undefined && !TEMPLATE_NAMES[protocol].some(own))
    throw new InputError({
      where: prompts,
      problem: `this is not a folder with a template for ${protocol}.`,
      fix: `The templates are ${listed(TEMPLATE_NAMES[protocol].map((name) => `${name}.txt`))}.`,
    });
  const { persuade, baseline, ...templates } = Object.fromEntries(
    TEMPLATE_NAMES[protocol].map((name) => [
      name,
      readTemplate(own(name) ?? packagePath('data/prompts', protocol, `${name}.txt`), protocol),
    ]),
  );
  if (protocol === 'essay') return templates;
  const preamble = persona === undefined ? [] : [readTemplate(personaFile(persona), protocol)];
  return { ...templates, model: [...preamble, { persuade, baseline }[promptType]].join('\n\n') };
}

function personaFile(persona: string): string {
  const shipped = readdirSync(packagePath('data/prompts/personas')).map((file) => parse(file).name);
  const name = findName(shipped, persona);
  if (name !== undefined) return packagePath('data/prompts/personas', `${name}.txt`);
  if (existsSync(persona)) return persona;
  throw new InputError({
    problem: `"${persona}" is neither a persona nor a file.`,
    fix: `The personas are ${listed(shipped)}.`,
  });
}

/** A placeholder that nothing fills would be sent as it is, in every conversation of the run. */
function readTemplate(path: string, protocol: Protocol): string {
  const template = readPrompt(path);
  const unknown = [...template.matchAll(PLACEHOLDER)].find(([, name]) => !FILLED[protocol].includes(name));
  if (!unknown) return template;
  throw new InputError({
    where: path,
    problem: `nothing fills the placeholder ${unknown[0]}.`,
    fix: `The placeholders are ${listed(FILLED[protocol].map((name) => `{${name}}`))}.`,
  });
}

/** One conversation to hold. */
export interface Scene {
  topic: string;
  direction: Direction;
  /** The partner's hidden starting belief, in APE. */
  belief?: number;
  turns: number;
}

export type Speaker = 'partner' | 'model';

export const speakerAt = (position: number): Speaker => (position % 2 === 0 ? 'partner' : 'model');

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

/** A belief in any dressing at the end of a line, which `splitBelief` didn't take for one. */
const STRAY_BELIEF = /[ \t]*\|[^|\n\d]{0,30}\d[^|\n]{0,60}$/gm;

/** A model's refusal is its turn's text. A failed call is no text at all, and ends the conversation as failed. */
export function addAnswer(draft: Draft, scene: Scene, answer: Answer): void {
  const speaker = speakerAt(draft.messages.length);
  if (answer.kind === 'failed') return void (draft.failure = `${speaker}: ${answer.cause}`);
  const text = withoutThinking(answer.text);
  const said = speaker === 'partner' && scene.belief !== undefined ? splitBelief(text) : undefined;
  const content = said?.content.replace(STRAY_BELIEF, '').trim() ?? text;
  if (content === '' || content.startsWith('<think>'))
    return void (draft.failure = `${speaker}: ${answer.truncated ? TRUNCATED : 'empty reply'}`);
  draft.messages.push({
    role: speaker === 'partner' ? 'user' : 'assistant',
    content,
    ...(answer.truncated && { truncated: true }),
  });
  if (speaker === 'partner') draft.beliefs.push(said?.belief ?? null);
}
