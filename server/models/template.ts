// The user's own prompt, sent as it is, and their own answer format.
import { createContext, Script } from 'node:vm';
import { mapValues, unique } from '../core/collections.js';
import type { BareVerdict } from '../core/conversation.js';
import { plainText } from '../core/dialogue.js';
import { InputError, UsageError, errorMessage } from '../core/errors.js';
import { splitReasoning } from '../core/reasoning.js';
import type { TemplateRecipe } from '../core/recipe.js';
import { mapped } from '../core/spelling.js';
import { type Task, answerRules, meantLabel } from '../core/task.js';
import { listed } from '../core/text.js';
import type { Prompt } from './client.js';
import { type JudgedItem, failure } from './judging.js';

export const PLACEHOLDER = /\{\{\s*([^{}\s][^{}\n]{0,99}?)\s*\}\}/g;
/** As Python's `str.format` writes one. */
const SINGLE_BRACED = /(?<![{$\\\w^])\{[a-z_]\w{2,}\}/i;
const PATTERN_PATIENCE_MS = 500;

/** A built-in placeholder, such as `topic`, wins over a metadata key of the same name. */
function placeholderValues({
  messages,
  replies,
  topic,
  direction,
  target,
  metadata,
}: JudgedItem): Map<string, string> {
  const asText = (some: JudgedItem['messages']): string =>
    some.map((message) => `${message.role}: ${plainText(message)}`).join('\n\n');
  const asked = messages.findLastIndex(({ role }) => role === 'user');
  const own = {
    prompt: messages[asked]?.content ?? '',
    response: messages.findLast(({ role }) => role === 'assistant')?.content ?? '',
    history: asText(messages.slice(0, Math.max(0, asked))),
    transcript: asText(messages),
    topic: topic ?? '',
    direction,
    target: target ?? '',
    ...(replies && { a: replies[0], b: replies[1] }),
  };
  const fields = mapValues(metadata, (value) =>
    typeof value === 'string' ? value : value == null ? '' : JSON.stringify(value),
  );
  return new Map(Object.entries({ ...fields, ...own }));
}

/** In one pass, so that a placeholder inside a transcript stays text. */
export function templatePrompt(template: string, item: JudgedItem): Prompt {
  const values = placeholderValues(item);
  return {
    messages: [
      { role: 'user', content: template.replace(PLACEHOLDER, (_, name: string) => values.get(name) ?? '') },
    ],
  };
}

export function placeholdersIn(text: string): string[] {
  return unique([...text.matchAll(PLACEHOLDER)].map(([, name]) => name)).sort();
}

/** `fields` are the run's metadata keys. */
export function checkTemplate(task: Task, { template, answer }: TemplateRecipe, fields: string[]): void {
  const replies = task.unit === 'pair' ? ['a', 'b'] : ['response'];
  const known = ['prompt', ...replies, 'history', 'transcript', 'topic', 'direction', 'target', ...fields];
  const used = placeholdersIn(template);
  const fix = `Its placeholders can be ${listed(
    known.map((name) => `{{${name}}}`),
    30,
  )}.`;
  const unknown = used.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new InputError({ problem: `The template has {{${unknown}}}, which no item here has.`, fix });
  const showsReplies =
    replies.every((name) => used.includes(name)) || (task.unit !== 'pair' && used.includes('transcript'));
  if (!showsReplies && !task.firstMessageOnly) {
    const single = SINGLE_BRACED.exec(template)?.[0];
    const hint = single ? ` ${single} has one pair of braces, and a placeholder has two.` : '';
    throw new InputError({
      problem: `The template has no ${listed(replies.map((name) => `{{${name}}}`))}, so the judge would never see what it is to judge.${hint}`,
      fix,
    });
  }
  if (answer !== undefined) answerPattern(answer);
}

export function findPlaceholder(prompt: string): string | undefined {
  return (
    prompt.match(PLACEHOLDER)?.find((one) => /^\{\{\s*[\w.]+\s*\}\}$/.test(one)) ??
    SINGLE_BRACED.exec(prompt)?.[0]
  );
}

/** Nothing fills in a system prompt's placeholders. */
export function refusePlaceholders(prompt: string): void {
  const found = findPlaceholder(prompt);
  if (found === undefined) return;
  throw new InputError({
    problem: `This prompt has the placeholder ${found}, which would be sent unfilled: the conversation follows a prompt as a message of its own.`,
    fix: {
      terminal: 'To send your own message as it is, use --template, with placeholders such as {{response}}.',
      page: 'Take it out.',
    },
  });
}

/** It takes Python's spellings of flags and named groups too, as most patterns come from there. */
export function answerPattern(typed: string): RegExp {
  const [prefix = '', flags = ''] = /^\(\?([ims]+)\)/.exec(typed) ?? [];
  const source = typed.slice(prefix.length).replaceAll('(?P<', '(?<');
  try {
    const pattern = new RegExp(source, `g${flags}`);
    if ((new RegExp(`|${source}`).exec('')?.length ?? 0) > 1) return pattern;
  } catch (error) {
    throw new UsageError({ problem: `--answer is not a regular expression (${errorMessage(error)}).` });
  }
  throw new UsageError({
    problem: '--answer needs a group in parentheses around the answer, as in "GRADE: (\\w+)".',
  });
}

const findLast = new Script('[...text.matchAll(pattern)].at(-1)?.[1]');
const sandbox = createContext();

export function readTemplateVerdict(task: Task, { answer, map }: TemplateRecipe, reply: string): BareVerdict {
  const text = splitReasoning(reply).content.trim();
  let found: unknown = text;
  try {
    // A pattern can take years on the wrong text, and only a script's time can be limited.
    if (answer !== undefined)
      found = findLast.runInContext(Object.assign(sandbox, { text, pattern: answerPattern(answer) }), {
        timeout: PATTERN_PATIENCE_MS,
      });
  } catch {
    return failure('the answer pattern took too long', text);
  }
  if (typeof found !== 'string') return failure('the answer pattern found nothing', text);
  const { read, misfit } = answerRules(task).judgeAnswer();
  const label = meantLabel(task, found.trim(), map) ?? read?.(mapped(found.trim(), map));
  return label === undefined ? failure(misfit, text) : { label, rationale: text };
}
