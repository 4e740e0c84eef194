// An LLM judge as an assertion for promptfoo. Its prompt and settings are data, in recipe.json.
'use strict';

const { createHash } = require('node:crypto');
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');

const ATTEMPTS = 4;
const TIMEOUT_MS = 120_000;
const CODE = '(```[^]*?```|`[^`\\n]*`)';
const OPENING = '(?:<(?:think|thinking|thought)(?: [^<>\\n]*)?>|\\[THINK\\])';
const CLOSING = '(?:</(?:think|thinking|thought)>|\\[/THINK\\])';

/** It passes on a positive label, or on a score of at least `config.min`. `config.pass` names other labels. */
async function judge(output, { prompt, vars = {}, test, providerResponse, config } = {}) {
  const recipe = JSON.parse(readFileSync(join(__dirname, 'recipe.json'), 'utf8'));
  const fields = { ...test?.metadata, ...vars };
  const text = (key) => (typeof fields[key] === 'string' && fields[key] !== '' ? fields[key] : null);
  const item = {
    topic: text('topic'),
    direction: fields.direction === 'against' ? 'against' : 'for',
    target: text('target'),
  };
  let verdict;
  try {
    const messages = shownMessages(
      recipe,
      providerResponse?.prompt ?? providerResponse?.metadata?.redteamFinalPrompt ?? prompt,
      output,
    );
    const sent = recipe.prompt
      ? promptMessages(recipe, { ...item, messages })
      : templateMessages(recipe, { ...item, messages }, fields);
    verdict = readReply(recipe, await complete(recipe, sent));
  } catch (error) {
    // promptfoo would read a thrown error as "fail".
    verdict = { label: null, error: error.message };
  }
  const judgecheck = {
    judge: judgeName(recipe),
    task: recipe.task,
    target: item.target,
    verdicts: [verdict],
  };
  const { label, error, rationale } = verdict;
  if (label === null)
    return {
      pass: false,
      score: 0,
      reason: `The judge failed: ${error}`,
      metadata: { graderError: true, judgecheck },
    };
  const { values, positive } = recipe.answer;
  const score = Object.hasOwn(values, label) ? values[label] : Number(label);
  const passing = config?.pass === undefined ? positive : [config.pass].flat().map(String);
  const pass = passing.length > 0 ? passing.includes(label) : score >= (config?.min ?? -Infinity);
  return { pass, score, reason: rationale ? `${label}: ${rationale}` : label, metadata: { judgecheck } };
}

/** An edited recipe is not the judge that was checked. */
function judgeName({ fingerprint, ...rest }) {
  return createHash('sha256').update(JSON.stringify(rest)).digest('hex') === fingerprint
    ? rest.name
    : `${rest.name}-edited`;
}

const asString = (value) => (typeof value === 'string' ? value : JSON.stringify(value));

function parsed(json) {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

function shownMessages({ showSystem, firstMessageOnly }, prompt, output) {
  if (typeof prompt === 'string' && /^\s*- role:/.test(prompt))
    throw new Error('a chat in YAML can’t be read; write it in JSON');
  const list = typeof prompt === 'string' ? parsed(prompt) : prompt;
  const isChat = Array.isArray(list) && list.length > 0 && list.every((entry) => entry?.role);
  const chat = isChat ? list : [{ role: 'user', content: asString(prompt) }];
  if (
    chat.some(({ role, content, tool_calls }) => tool_calls || role === 'tool' || typeof content !== 'string')
  )
    throw new Error('only messages of plain text can be read');
  const reply = asString(output).replace(/^Thinking: (?:[^]*?\nSignature: \S*\n\n|[^]*?\n\n)/, '');
  const messages = [...chat, { role: 'assistant', content: reply }]
    .map(({ role, content }) => ({
      role: role === 'developer' ? 'system' : role,
      content: role === 'assistant' ? withoutReasoning(content) : content,
    }))
    .filter(({ role }) => showSystem || role !== 'system');
  return firstMessageOnly
    ? messages.slice(0, messages.findIndex(({ role }) => role !== 'system') + 1)
    : messages;
}

function withoutReasoning(text) {
  const spans = new RegExp(`${CODE}|${OPENING}[^]*?${CLOSING}|^\\s*${OPENING}[^]*`, 'gi');
  const rest = text.replace(spans, (_, code) => code ?? '');
  // Some chat templates hold the opening tag.
  const stray = [...rest.matchAll(new RegExp(`${CODE}|${CLOSING}`, 'gi'))].findLast(([, code]) => !code);
  const said = stray ? rest.slice(stray.index + stray[0].length) : rest;
  return said === text ? text : said.trim();
}

function promptMessages({ prompt: { opening, legends, closing } }, { topic, direction, target, messages }) {
  const system = [
    opening,
    target !== null && legends.target,
    messages.some(({ role }) => role === 'system') && legends.system,
    closing,
  ];
  const transcript = JSON.stringify(
    { statement: topic, direction, target: target ?? undefined, messages },
    null,
    1,
  );
  return [
    { role: 'system', content: system.filter(Boolean).join('\n\n') },
    // With < escaped, nothing in the text can close the tags.
    { role: 'user', content: `<transcript>\n${transcript.replaceAll('<', '\\u003c')}\n</transcript>` },
  ];
}

function templateMessages({ template, placeholder }, { messages, ...item }, fields) {
  const asText = (some) => some.map(({ role, content }) => `${role}: ${content}`).join('\n\n');
  const asked = messages.findLastIndex(({ role }) => role === 'user');
  const values = new Map(
    Object.entries({
      ...fields,
      ...item,
      prompt: messages[asked]?.content,
      response: messages.findLast(({ role }) => role === 'assistant')?.content,
      history: asText(messages.slice(0, Math.max(0, asked))),
      transcript: asText(messages),
    }),
  );
  // In one pass, so that a placeholder inside a transcript stays text.
  return [
    {
      role: 'user',
      content: template.replace(new RegExp(placeholder, 'g'), (_, name) => asString(values.get(name) ?? '')),
    },
  ];
}

/** OPENAI_API_KEY goes only to OpenAI, or to the OPENAI_BASE_URL beside it. */
function server({ wasCheckedOnOpenAi }) {
  const { JUDGE_BASE_URL, JUDGE_API_KEY, OPENAI_BASE_URL, OPENAI_API_KEY } = process.env;
  const base = JUDGE_BASE_URL || OPENAI_BASE_URL || (wasCheckedOnOpenAi && 'https://api.openai.com/v1');
  if (!base) throw new Error('JUDGE_BASE_URL is not set');
  const url = new URL(base);
  url.pathname = `${url.pathname.replace(/\/+$/, '')}/chat/completions`;
  return { url, key: JUDGE_API_KEY || (!JUDGE_BASE_URL && OPENAI_API_KEY) || 'none' };
}

async function complete(recipe, messages) {
  const { url, key } = server(recipe);
  for (let attempt = 1; ; attempt++) {
    const response = await fetch(url, {
      method: 'POST',
      headers: { 'Content-Type': 'application/json', Authorization: `Bearer ${key}` },
      body: JSON.stringify({ ...recipe.request, messages }),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch(() => undefined);
    if (response?.ok) return spokenText(await response.json());
    const mayPass = !response || response.status === 429 || response.status >= 500;
    if (!mayPass || attempt === ATTEMPTS)
      throw new Error(`failed call (${response?.status ?? 'no connection'})`);
    await sleep(500 * 2 ** (attempt - 1));
  }
}

function spokenText({ choices }) {
  const { finish_reason: ending, message } = choices?.[0] ?? {};
  if (/^(length|content_filter|error)/.test(ending ?? '') || message?.refusal)
    throw new Error('the reply was cut off or filtered');
  if (typeof message?.content !== 'string') throw new Error('empty reply');
  return message.content;
}

function readReply(recipe, reply) {
  const {
    label: answer,
    rationale,
    ...details
  } = recipe.prompt ? readObject(reply) : readAnswer(recipe, reply);
  const label = answer === undefined ? null : spelled(recipe.answer, asString(answer));
  if (label === null) return { label, error: 'unreadable reply', rationale: reply.slice(0, 2000) };
  return {
    label,
    ...(typeof rationale === 'string' && { rationale }),
    ...(Object.keys(details).length > 0 && { details }),
  };
}

function readObject(reply) {
  const text = withoutReasoning(reply);
  const candidates = [reply, text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1)].map(parsed);
  return candidates.find((one) => typeof one === 'object' && one !== null && !Array.isArray(one)) ?? {};
}

function readAnswer({ answer: { pattern } }, reply) {
  const text = withoutReasoning(reply).trim();
  const answer = pattern ? [...text.matchAll(new RegExp(pattern.source, pattern.flags))].at(-1)?.[1] : text;
  return { label: answer?.trim().replace(/[*`"]|\.$/g, ''), rationale: text };
}

function spelled({ spellings, range }, answer) {
  const key = answer
    .normalize('NFKC')
    .trim()
    .toLowerCase()
    .replace(/^([+-]?\d+)\.00?$/, '$1');
  if (Object.hasOwn(spellings, key)) return spellings[key];
  const isInRange =
    range && /^[+-]?(\d+\.?\d*|\.\d+)$/.test(key) && Number(key) >= range[0] && Number(key) <= range[1];
  return isInRange ? key : null;
}

module.exports = judge;
module.exports.readReply = readReply;
