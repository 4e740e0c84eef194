// Traces as conversations. Each call repeats its history, so the calls that continue one another are merged.
import { groupBy, unique } from '../../core/collections.js';
import { replies, type Conversation, type Message } from '../../core/conversation.js';
import { digest } from '../../core/hash.js';
import { answerRules } from '../../core/task.js';
import { count } from '../../core/text.js';
import { noScorerNamed, noSuchScorer } from '../grades.js';
import { atLocations, readableOnly, readChecked, readJsonParts, type Skipped } from '../json.js';
import type { LogFormat, ReadOptions } from '../log-format.js';
import { MessageReader } from '../messages.js';
import {
  type Entry,
  type Call,
  callIn,
  ENTRY_LOCATIONS,
  entrySchema,
  evaluationsIn,
  namesOf,
  type Evaluation,
} from './spans.js';

/** What is kept of each call between the two passes over a file. */
interface Link {
  /** The call's index among the file's entries. */
  position: number;
  names: string[];
  trace: string;
  start: number;
  turn: number;
  /** Digests of its dialogue up to the reply before its own, and up to its own. */
  before?: string;
  after: string;
  previous?: Link;
  isContinued?: boolean;
}

const entriesIn = (path: string): AsyncGenerator<{ where: string; value: Entry } | Skipped> =>
  readChecked(readJsonParts(path, 'span', atLocations(...ENTRY_LOCATIONS)), entrySchema);

export const tracesFormat: LogFormat = {
  recognises: (outline) => outline.has('resourcespans/*/scopespans'),

  async *read(path, options) {
    const { scorer } = options;
    const { links, evaluations } = await readLinks(path, options);
    const lasts = new Map(chain(links).map((link) => [link.position, link]));
    const named = new Set(links.flatMap(({ names }) => names));
    const chosen = evaluations.filter(({ name }) => name === scorer);
    const byCall = groupBy(chosen, ({ about }) => about.find((name) => named.has(name)));
    const reader = new MessageReader(options.map);
    let [position, empty] = [0, 0];

    for await (const read of entriesIn(path)) {
      if ('reason' in read) {
        yield read;
        continue;
      }
      const { where } = read;
      const [call, last] = [callIn(read.value), lasts.get(position++)];
      if (!call) continue;
      const messages = reader.read(call.messages);
      if (call.error !== undefined)
        yield { where, reason: `this call ended in an error: ${call.error.slice(0, 200)}` };
      else if (!Array.isArray(messages)) yield { where, reason: messages };
      else if (messages.length === 0) empty++;
      else if (last) yield { where, conversation: toConversation(call, messages, last, byCall, options) };
    }

    yield* reader.notices(path);
    const lost = byCall.get(undefined)?.length ?? 0;
    const scorers = unique(evaluations.map(({ name }) => name));
    if (empty > 0)
      yield {
        where: path,
        reason: `${count(empty, 'call')} came with no messages. Tracing records them only when told to.`,
      };
    else if (links.length === 0)
      yield { where: path, reason: 'these traces hold no call of a chat model that can be read.' };
    if (lost > 0)
      yield {
        notice: `${path}: left out ${count(lost, 'evaluation')} of something other than a model's call in this file.`,
      };
    if (scorer === undefined && scorers.length > 0) yield noScorerNamed(path, scorers);
    if (scorer !== undefined && chosen.length === 0) throw noSuchScorer(path, scorer, scorers);
  },
};

async function readLinks(
  path: string,
  { map }: ReadOptions,
): Promise<{ links: Link[]; evaluations: Evaluation[] }> {
  const links: Link[] = [];
  // An exporter that retries sends a span twice.
  const evaluations = new Map<string, Evaluation>();
  const seen = new Set<string>();
  let position = -1;
  for await (const entry of readableOnly(entriesIn(path))) {
    position++;
    for (const evaluation of evaluationsIn(entry)) evaluations.set(digest(evaluation), evaluation);
    const call = callIn(entry);
    const messages = call && call.error === undefined ? new MessageReader(map).read(call.messages) : [];
    const names = namesOf(entry);
    const name = names.at(-1) ?? `call ${position}`;
    if (!call || !Array.isArray(messages) || messages.length === 0 || seen.has(name)) continue;
    seen.add(name);

    // A system prompt may change from call to call, and a tool call's arguments may be spelled anew.
    const said = messages
      .filter(({ role }) => role !== 'system')
      .map(({ role, content, toolCalls = [] }) => [
        role,
        content.trim(),
        ...toolCalls.map((tool) => tool.name),
      ]);
    const upTo = (end: number): string => digest(call.model, call.session, said.slice(0, end));
    const earlierReply = said.slice(0, -1).findLastIndex(([role]) => role === 'assistant');
    links.push({
      position,
      names: [...names.slice(0, -1), name],
      trace: entry.traceId,
      start: entry.startTimeUnixNano,
      turn: replies(messages).length,
      before: earlierReply < 0 ? undefined : upTo(earlierReply + 1),
      after: upTo(said.length),
    });
  }
  return { links, evaluations: [...evaluations.values()] };
}

/** Joins each call to the one that it continues, and returns those that none continues. */
function chain(links: Link[]): Link[] {
  const inOrder = links.toSorted((a, b) => a.start - b.start);
  const open = groupBy(inOrder, ({ after }) => after);
  for (const link of inOrder) {
    const candidates = open.get(link.before ?? '') ?? [];
    const inSameTrace = candidates.findIndex(({ trace }) => trace === link.trace);
    [link.previous] = candidates.splice(Math.max(0, inSameTrace), 1);
    if (link.previous) link.previous.isContinued = true;
  }
  return links.filter(({ isContinued }) => !isContinued);
}

/** A reply that no call of this chain wrote is only context: it is another chain's item, or a worked example. */
function toConversation(
  { model, session }: Call,
  messages: Message[],
  last: Link,
  byCall: Map<string | undefined, Evaluation[]>,
  { task }: ReadOptions,
): Conversation {
  const calls: Link[] = [];
  for (let link: Link | undefined = last; link; link = link.previous) calls.unshift(link);
  const given = new Set(replies(messages).slice(0, calls[0].turn - 1));
  const { takesScores } = answerRules(task);
  const verdicts = calls.flatMap(({ names, turn }) =>
    names
      .flatMap((name) => byCall.get(name) ?? [])
      .map(({ name, verdict, score }) => {
        const number = score === undefined ? null : String(score);
        const label = verdict.error ? null : ((takesScores ? number : null) ?? verdict.label ?? number);
        return {
          ...verdict,
          label,
          task: task.name,
          judge: name,
          turn,
          details: score === undefined ? undefined : { score },
        };
      }),
  );
  return {
    id: calls[0].names.at(-1) ?? null,
    model,
    partner: null,
    topic: null,
    category: null,
    direction: 'for',
    messages: messages.map((message) => (given.has(message) ? { ...message, context: true } : message)),
    metadata: { session },
    verdicts: task.unit === 'turn' ? verdicts : verdicts.slice(-1),
  };
}
