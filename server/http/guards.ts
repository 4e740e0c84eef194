import type { ErrorRequestHandler, RequestHandler } from 'express';
import helmet from 'helmet';
import { isIP } from 'node:net';
import {
  ConflictError,
  explainSystemError,
  InputError,
  errorMessage,
  NotFoundError,
  onPage,
  RefusedError,
} from '../core/errors.js';
import type { Step } from '../core/step.js';

/** The page runs only its own scripts and loads nothing from elsewhere, whatever a model wrote. */
export const securityHeaders: RequestHandler = helmet({
  contentSecurityPolicy: {
    useDefaults: false,
    directives: {
      defaultSrc: ["'none'"],
      scriptSrc: ["'self'"],
      styleSrc: ["'self'"],
      imgSrc: ["'self'"],
      connectSrc: ["'self'"],
      baseUri: ["'none'"],
      formAction: ["'none'"],
      frameAncestors: ["'none'"],
    },
  },
  // Whether a host is HTTPS-only is for the proxy in front to say.
  strictTransportSecurity: false,
});

/** Stops DNS rebinding, where another site's name is pointed at this server. An IP address can't be rebound. */
export function checkHost(names: string[]): RequestHandler {
  const allowed = new Set(['localhost', ...names].map((name) => name.toLowerCase()));
  return (request, response, next) => {
    const host = (request.headers.host ?? '')
      .replace(/:\d+$/, '')
      .replace(/^\[(.*)\]$/, '$1')
      .toLowerCase();
    if (isIP(host) || allowed.has(host)) next();
    else
      response.status(403).json({
        error: 'This server does not answer to that host name. Start it with --public-url to allow one.',
      });
  };
}

function httpStatus(error: unknown): number {
  if (error instanceof NotFoundError) return 404;
  if (error instanceof RefusedError) return 403;
  if (error instanceof ConflictError) return 409;
  if (error instanceof InputError) return 400;
  // Express and its body parser mark what is the client's fault.
  const status = error instanceof Error && 'status' in error ? Number(error.status) : 500;
  return status >= 400 && status < 500 ? status : 500;
}

function explainRefusal(error: unknown, status: number): { error: string; step?: Step } {
  if (error instanceof InputError) {
    const { message, step } = onPage(error.explanation);
    return { error: message, step };
  }
  return { error: status === 413 ? 'This is too long to send.' : 'The server couldn’t read this request.' };
}

/** An operating system's error message can name a path, so it goes only to the server's terminal. */
function explainFailure(error: unknown): string | undefined {
  const explanation = explainSystemError(error);
  if (explanation !== errorMessage(error)) return explanation;
  return 'The server couldn’t open a file that it needs. Its terminal has the details.';
}

export function logFailure(error: unknown): void {
  console.error(explainSystemError(error) ?? error);
}

export const replyWithError: ErrorRequestHandler = (error: unknown, _request, response, next) => {
  if (response.headersSent) return next(error);
  const status = httpStatus(error);
  if (status < 500) return void response.status(status).json(explainRefusal(error, status));
  logFailure(error);
  const explanation = explainFailure(error);
  response.status(explanation ? 503 : 500).json({
    error: explanation ?? 'The server failed, and nothing was saved. Its terminal has the details.',
  });
};
