// Whose token a request carries, and whether a route is for them.
import type { Request, RequestHandler, Response } from 'express';
import type { Annotator } from '../store/annotators.js';
import type { Db } from '../store/database.js';
import { taskWithOpenToken } from '../study/crowd/link.js';
import { annotatorWithToken } from '../study/team.js';
import type { Route } from './route.js';

/** The limit for each IP address. It is high because a whole classroom may share one. */
const JOINS_PER_MINUTE = 60;

export type AsAnnotator = Response<unknown, { annotator: Annotator }>;
export type AsOpenLink = Response<unknown, { task: string }>;

function bearerToken(request: Request): string {
  return /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1] ?? '';
}

function refuse(response: Response, status: 401 | 403 | 429, error: string): void {
  if (status === 401) response.setHeader('WWW-Authenticate', 'Bearer');
  response.status(status).json({ error });
}

export function admitAnnotator(db: Db, access: Route['access']): RequestHandler {
  return (request, response, next) => {
    response.setHeader('Cache-Control', 'no-store');
    const token = bearerToken(request);
    const annotator = annotatorWithToken(db, token);
    if (!annotator && taskWithOpenToken(db, token) !== undefined)
      return refuse(response, 403, 'This link is only for joining the study.');
    if (!annotator)
      return refuse(response, 401, 'This link is not valid. Ask the owner of the study for a new one.');
    if (access === 'owner' && annotator.role !== 'owner')
      return refuse(response, 403, 'Only the owner of the study can do this.');
    response.locals.annotator = annotator;
    next();
  };
}

/** A refused try counts toward the limit too, as its answer tells whether an id has joined. */
export function admitOpenLink(db: Db): RequestHandler {
  const secondsToWait = limitPerMinute(JOINS_PER_MINUTE);
  return (request, response, next) => {
    response.setHeader('Cache-Control', 'no-store');
    const token = bearerToken(request);
    const task = taskWithOpenToken(db, token);
    if (task === undefined && annotatorWithToken(db, token))
      return refuse(response, 403, 'Joining takes the open link, and this one is private.');
    if (task === undefined) return refuse(response, 401, 'This link has been closed, or is not valid.');
    const wait = secondsToWait(request.ip ?? '', performance.now());
    if (wait > 0) {
      response.setHeader('Retry-After', wait);
      return refuse(response, 429, 'Many people are joining from your network. Try again in a minute.');
    }
    response.locals.task = task;
    next();
  };
}

const MINUTE_MS = 60_000;

/** Returns a function that counts a try from an address, and gives the seconds that it has to wait, or 0. */
export function limitPerMinute(most: number): (address: string, now: number) => number {
  // In the order of each address's latest try, so that those to forget come first.
  const tries = new Map<string, number[]>();
  return (address, now) => {
    const isRecent = (time: number): boolean => time > now - MINUTE_MS;
    for (const [other, times] of tries) {
      if (times.some(isRecent)) break;
      tries.delete(other);
    }
    const recent = (tries.get(address) ?? []).filter(isRecent);
    if (recent.length >= most) return Math.ceil((recent[0] + MINUTE_MS - now) / 1000);
    tries.delete(address);
    tries.set(address, [...recent, now]);
    return 0;
  };
}
