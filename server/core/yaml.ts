import { isNode, Lexer, LineCounter, parseDocument } from 'yaml';
import type { z } from 'zod';
import { errorMessage, InputError } from './errors.js';
import { describeIssue } from './schema.js';
import { count } from './text.js';

/** Each YAML token can cost a kilobyte once parsed, so a log that is given by mistake would exhaust memory. */
const MOST_PIECES = 100_000;

/** Reads YAML, and so JSON too, by a schema. Every mistake is reported with its line. */
export function parseYaml<Output>(
  text: string,
  schema: z.ZodType<Output>,
  { path, fix }: { path: string; fix: string },
): Output {
  const pieces = new Lexer().lex(text);
  for (let seen = 0; !pieces.next().done; seen++)
    if (seen > MOST_PIECES)
      throw new InputError({
        where: path,
        problem: `this is more than the limit of ${count(MOST_PIECES, 'key, value or sign', 'keys, values and signs')}.`,
        fix,
      });

  const lines = new LineCounter();
  const document = parseDocument(text.replace(/\r\n?/g, '\n'), {
    lineCounter: lines,
    prettyErrors: false,
  });
  const at = (offset: number): string => `${path}:${lines.linePos(offset).line}`;
  const [error] = document.errors;
  if (error)
    throw new InputError({ where: at(error.pos[0]), problem: `this isn't valid YAML: ${error.message}` });

  let content: unknown;
  try {
    content = document.toJS();
  } catch (cause) {
    throw new InputError({ where: path, problem: `this isn't valid YAML: ${errorMessage(cause)}` });
  }
  const parsed = schema.safeParse(content);
  if (parsed.success) return parsed.data;

  /** Where a key is, or the nearest one above it if it is missing. */
  const findOffset = (keys: PropertyKey[]): number => {
    const node = document.getIn(keys, true);
    if (isNode(node)) return node.range?.[0] ?? 0;
    return keys.length > 0 ? findOffset(keys.slice(0, -1)) : 0;
  };
  const mistakes = parsed.error.issues.map((issue) => {
    const keys = issue.code === 'unrecognized_keys' ? [...issue.path, issue.keys[0]] : issue.path;
    return `${at(findOffset(keys))}: ${describeIssue(issue)}`;
  });
  throw new InputError({
    problem: mistakes.join('\n'),
    fix,
  });
}
