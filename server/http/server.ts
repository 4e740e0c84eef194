import { once } from 'node:events';
import { createServer } from 'node:http';
import { hostname, networkInterfaces } from 'node:os';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Background } from '../actions/background.js';
import type { ServerAccess } from '../actions/judge-from-page.js';
import { errorCode, InputError, errorMessage } from '../core/errors.js';
import type { Db } from '../store/database.js';
import { checkpointWhenIdle } from '../store/group-commit.js';
import { openReader } from '../store/open.js';
import { setSetting } from '../store/settings.js';
import { DEFAULT_LEASE_MS } from '../study/assignment.js';
import { createApp } from './app.js';
import { Uploads } from './upload.js';

export interface ServerOptions {
  host: string;
  port: number;
  publicUrl?: string;
  leaseMs?: number;
  /** The run to serve. Left out, the server follows the latest. */
  chosenRun?: number;
  models?: ServerAccess;
}

export interface RunningServer {
  /** The address that links start with. */
  origin: string;
  /** Stops taking requests and ends the jobs. Every write that was confirmed is on disk. */
  close(): Promise<void>;
}

export async function startServer(
  db: Db,
  { host, port, publicUrl, chosenRun, models, leaseMs = DEFAULT_LEASE_MS }: ServerOptions,
): Promise<RunningServer> {
  // An upload can take longer than Node's limit of five minutes for a request.
  const server = createServer({ requestTimeout: 0, headersTimeout: 60_000, keepAliveTimeout: 65_000 });
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    const taken = errorCode(error) === 'EADDRINUSE';
    throw new InputError({
      problem: taken
        ? `Port ${port} is in use.`
        : `Can't listen on ${host}:${port} (${errorMessage(error)}).`,
      fix: taken ? 'Stop the other server, or choose another port with --port.' : 'Check --host and --port.',
    });
  }
  const address = server.address();
  const boundPort = typeof address === 'object' ? address?.port : port;
  const origin = publicUrl ?? `http://${reachableHost(host)}:${boundPort}`;
  const background = new Background(db.name);
  const uploads = new Uploads();
  const hostNames = [host, new URL(origin).hostname, hostname(), `${hostname()}.local`];
  try {
    setSetting(db, 'origin', origin);
  } catch (error) {
    server.close();
    throw error;
  }
  const reader = openReader(db);
  const stopCheckpoints = checkpointWhenIdle(db);
  const isProxied = publicUrl !== undefined;
  server.on(
    'request',
    createApp(db, { reader, origin, hostNames, isProxied, leaseMs, background, uploads, models, chosenRun }),
  );
  return {
    origin,
    async close() {
      server.close();
      await background.close();
      await uploads.close();
      server.closeAllConnections();
      await nextTurn();
      stopCheckpoints();
      reader.close();
    },
  };
}

/** For a server on every interface, the address that colleagues on the network can reach. */
function reachableHost(host: string): string {
  if (host !== '0.0.0.0' && host !== '::') return host.includes(':') ? `[${host}]` : host;
  const addresses = Object.values(networkInterfaces()).flatMap((some) => some ?? []);
  return addresses.find(({ family, internal }) => family === 'IPv4' && !internal)?.address ?? '127.0.0.1';
}
