import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { afterAll, expect } from 'vitest';
import { packagePath } from '../../server/core/package.js';

export const BIN = packagePath('dist/server/cli/main.js');

/** Runs the built command. */
export function run(args, options = {}) {
  return new Promise((resolve) =>
    execFile(process.execPath, [BIN, ...args], { maxBuffer: 2 ** 28, ...options }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    ),
  );
}

export async function runJson(args, options = {}) {
  const { code, stdout, stderr } = await run([...args, '--json'], options);
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout);
}

const children = [];
afterAll(() => children.forEach((child) => child.kill('SIGKILL')));

/** Starts `serve` on loopback and waits for the owner's link. `prefix` is a command to run it under. */
export async function serve(args, { port = 0, prefix = [], bin = BIN, ...options } = {}) {
  const [program, ...rest] = [
    ...prefix,
    process.execPath,
    bin,
    'serve',
    '--no-open',
    '--port',
    String(port),
    ...args,
  ];
  const child = spawn(program, rest, options);
  children.push(child);
  const exited = once(child, 'exit');
  let output = '';
  const [url, origin, token] = await new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (chunk) => {
        const link = /(https?:\/\/\S+)\/#token=(\w+)\n/.exec((output += chunk));
        if (link) resolve(link);
      });
    }
    exited.then(() => reject(new Error(`serve stopped: ${output}`)));
  });
  return {
    url: url.trim(),
    origin,
    token,
    port: Number(new URL(origin).port),
    output: () => output,
    stop: async (signal = 'SIGINT') => child.kill(signal) && (await exited)[0],
  };
}

export async function call(origin, token, method, path, body = undefined) {
  const response = await fetch(`${origin}/api/${path}`, {
    method,
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    body:
      body === undefined || typeof body === 'string' || body instanceof FormData
        ? body
        : JSON.stringify(body),
  });
  const text = await response.text();
  return {
    status: response.status,
    headers: response.headers,
    text,
    json: /json/.test(response.headers.get('content-type')) ? JSON.parse(text) : undefined,
  };
}
