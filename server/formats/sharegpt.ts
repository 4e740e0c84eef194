// ShareGPT, and the data sets modelled on it: a conversation whose messages are under another key.
import { isLabelStudioRow, readConversations } from './own-format.js';
import { isObject, isTooDeep, parseRecord } from './json.js';
import type { LogFormat } from './log-format.js';
import { withKeysFolded } from './messages.js';

const LIST_KEYS = [
  'conversations',
  'conversation',
  'dialogue',
  'dialog',
  'chat',
  'transcript',
  'turns',
  'items',
];
const SPEAKER_KEYS = ['from', 'role', 'speaker'];

export const shareGptFormat: LogFormat = {
  recognises(outline) {
    const hasAny = (...keys: string[]): boolean => keys.some((key) => outline.has(key));
    const hasSpeakers = LIST_KEYS.some((list) => hasAny(...SPEAKER_KEYS.map((key) => `${list}/*/${key}`)));
    // With a response beside it, the list is only the context of a table's row.
    const isRow =
      hasAny('response', 'completion', 'reply') || (hasAny('prompt', 'input') && hasAny('output'));
    return hasSpeakers && !isRow && !isLabelStudioRow(outline);
  },
  read: (path, options) => readConversations(path, options, asConversation),
};

function asConversation(written: unknown): unknown {
  const record = withKeysFolded(written, LIST_KEYS);
  if (!isObject(record)) return record;
  for (const key of LIST_KEYS) {
    const { [key]: messages, ...rest } = record;
    if (Array.isArray(messages) && messages.some(isObject))
      return { ...rest, messages: messages.map(withToolCall) };
  }
  return record;
}

/** Here a call of a tool is a speaker of its own, whose text is the call in JSON. */
function withToolCall(message: unknown): unknown {
  if (!isObject(message) || message.from !== 'function_call' || typeof message.value !== 'string')
    return message;
  const parsed = parseRecord('', message.value);
  const isReadable = 'value' in parsed && isObject(parsed.value) && !isTooDeep(parsed.value);
  return { role: 'assistant', toolCalls: [isReadable ? parsed.value : { arguments: message.value }] };
}
