import type { Request, Response } from 'express';
import { z } from 'zod';
import type { RunJob } from '../actions/background.js';
import type { ServerAccess } from '../actions/judge-from-page.js';
import type { CurrentWork } from '../actions/long-work.js';
import { InputError } from '../core/errors.js';
import type { Task } from '../core/task.js';
import type { Db } from '../store/database.js';
import type { Clock } from '../study/assignment.js';
import type { Seat } from '../study/seat.js';
import type { Uploads } from './upload.js';

/** Its `db` only reads. A write goes in `commit`, and work that grows with the study in a job. */
export interface Context extends Seat {
  request: Request<Record<string, string>>;
  response: Response;
  /** The address that links start with. */
  origin: string;
  /** Runs a job in a worker, on the run that the request is about. */
  runJob: RunJob;
  work: CurrentWork;
  uploads: Uploads;
  /** The model server that `serve` was started with, if any. */
  models: ServerAccess | undefined;
  /** Runs a write with those that arrived beside it, and resolves once it is on disk. */
  commit<Result>(work: (seat: Seat, clock: Clock) => Result): Promise<Result>;
}

export interface Route {
  method: 'get' | 'put' | 'post' | 'patch' | 'delete';
  path: string;
  access: 'annotator' | 'owner';
  /** The route shows verdicts or other people's labels, so the owner's later labels are marked as given after that. */
  reveals?: boolean;
  /** `?task=NAME` turns it to one of the sample's further questions. */
  byQuestion?: boolean;
  /** It reads the request's body itself, which is otherwise JSON. */
  streams?: boolean;
  /** Returns the reply's JSON, unless it has replied itself. */
  handle(context: Context): unknown;
}

/** A route for the open link, whose token names a task and no person. Its handler is one short write. */
export interface OpenRoute extends Pick<Route, 'method' | 'path'> {
  access: 'open link';
  handle(db: Db, task: Task, body: unknown, clock: Clock): unknown;
}

export function parse<Output>(schema: z.ZodType<Output>, input: unknown): Output {
  const parsed = schema.safeParse(input ?? {});
  if (!parsed.success) throw new InputError({ problem: describeBadInput(parsed.error.issues[0]) });
  return parsed.data;
}

/** What is wrong with a part of a request, in plainer words than the validator's. */
function describeBadInput(issue: z.core.$ZodIssue): string {
  const part = issue.path.length > 0 ? `“${String(issue.path[0])}”` : 'The request';
  if (issue.code === 'too_small') {
    if (issue.origin !== 'number') return `${part} can’t be empty.`;
    return `${part} must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}.`;
  }
  if (issue.code === 'too_big') {
    const unit = { string: ' characters', array: ' entries' }[String(issue.origin)] ?? '';
    return `${part} can be at most ${issue.maximum.toLocaleString('en')}${unit}.`;
  }
  if (issue.code === 'invalid_value') return `${part} must be one of ${issue.values.join(', ')}.`;
  if (issue.code === 'invalid_type' && issue.expected === 'int') return `${part} must be a whole number.`;
  return issue.code === 'custom' ? `${part}: ${issue.message}` : `${part} is missing, or of the wrong kind.`;
}

/** A part of the run in a query, as JSON: `{"model":["cedar"]}`. */
export const whereQuery = z.preprocess(
  (json) => (typeof json === 'string' ? parseJson(json) : json),
  z.record(z.string(), z.array(z.string())),
);

function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return null;
  }
}

export const MAX_NOTE_LENGTH = 4000;

/** A handler that is one short write. */
export const writing =
  (handle: (context: Context) => unknown): Route['handle'] =>
  (context) =>
    context.commit((seat) => handle({ ...context, ...seat }));
