import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterFile } from './clean-up.js';

const USAGE = {
  prompt_tokens: 1000,
  completion_tokens: 100,
  total_tokens: 1100,
  prompt_tokens_details: { cached_tokens: 200 },
  completion_tokens_details: { reasoning_tokens: 60 },
};

export const says = (content, choice = {}, rest = {}) => ({
  body: {
    model: 'mock-0613',
    choices: [{ finish_reason: 'stop', message: { content }, ...choice }],
    usage: USAGE,
    ...rest,
  },
});
export const labels = (label, rest = {}) => says(JSON.stringify({ rationale: 'Because.', label, ...rest }));
export const fails = (status, error = {}, headers = {}) => ({
  status,
  headers,
  body: { error: { message: 'No.', ...error } },
});

/**
 * A scripted OpenAI-compatible server on loopback. `script` gets each request's body and how many came
 * before it, and returns a reply, or a function that handles the response itself.
 */
export async function modelServer(script) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()));
    const reply = await script(
      body,
      requests.push({ body, url: request.url, headers: request.headers, at: Date.now() }) - 1,
    );
    if (typeof reply === 'function') return reply(response);
    response.writeHead(reply.status ?? 200, { 'content-type': 'application/json', ...reply.headers });
    response.end(typeof reply.body === 'string' ? reply.body : JSON.stringify(reply.body));
  });
  afterFile(() => server.close().closeAllConnections());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { baseUrl: `http://127.0.0.1:${server.address().port}/v1`, requests, close: () => server.close() };
}
