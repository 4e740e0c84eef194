import express, { type Express, type Request } from 'express';
import { z } from 'zod';
import type { Background } from '../actions/background.js';
import type { ServerAccess } from '../actions/judge-from-page.js';
import { CurrentWork } from '../actions/long-work.js';
import { packagePath } from '../core/package.js';
import { getAnnotator, noteLook } from '../store/annotators.js';
import type { Db } from '../store/database.js';
import { groupCommit } from '../store/group-commit.js';
import { inRun, latestRun } from '../store/runs.js';
import { latestSampledRun } from '../store/samples.js';
import { storedTask } from '../store/stored-tasks.js';
import { requireAsked } from '../study/questions/asked.js';
import { requireRun } from '../study/run-choice.js';
import { admitAnnotator, admitOpenLink, type AsAnnotator, type AsOpenLink } from './access.js';
import { annotatorRoutes } from './annotator-routes.js';
import { crowdRoutes, joinRoute } from './crowd-routes.js';
import { checkHost, logFailure, replyWithError, securityHeaders } from './guards.js';
import { judgeRoutes } from './judge-routes.js';
import { ownerRoutes } from './owner-routes.js';
import { resultRoutes } from './result-routes.js';
import { parse, type Context, type Route } from './route.js';
import { setupRoutes } from './setup-routes.js';
import type { Uploads } from './upload.js';

const privateRoutes = [
  ...annotatorRoutes,
  ...setupRoutes,
  ...ownerRoutes,
  ...crowdRoutes,
  ...resultRoutes,
  ...judgeRoutes,
];
export const routes = [...privateRoutes, joinRoute];

const viewQuery = z.object({ task: z.string().max(200), run: z.string().max(200) }).partial();

export interface AppOptions {
  /** What routes read with. It can't write, as a write outside `commit` could stall every request. */
  reader: Db;
  origin: string;
  /** The names, besides addresses and localhost, under which the server may be reached. */
  hostNames: string[];
  /** A proxy on this computer may say whose request it passes on. */
  isProxied: boolean;
  leaseMs: number;
  background: Background;
  uploads: Uploads;
  models?: ServerAccess;
  chosenRun?: number;
}

export function createApp(db: Db, options: AppOptions): Express {
  const { reader, origin, hostNames, isProxied, leaseMs, background, uploads, models, chosenRun } = options;
  const work = new CurrentWork();
  // Annotators stay on the latest run that has a sample, until a newer run gets one.
  const runFor = ({ access }: Route, task: string): number =>
    chosenRun ?? (access === 'annotator' ? latestSampledRun(db, task) : undefined) ?? latestRun(db);
  const together = groupCommit(db);
  const json = express.json({ limit: '128kb', type: () => true });

  const answer =
    (route: Route) => async (request: Request<Record<string, string>>, response: AsAnnotator) => {
      const { annotator } = response.locals;
      const first = storedTask(db, annotator.task);
      const view = route.access === 'owner' ? parse(viewQuery, request.query) : {};
      const run = view.run === undefined ? runFor(route, first.name) : requireRun(db, view.run);
      const named = route.byQuestion ? view.task : undefined;
      const task = named === undefined ? first : inRun(db, run, () => requireAsked(db, first, named));
      // The person is read again, as a write earlier in the same commit may have changed them.
      const commit: Context['commit'] = (change) =>
        together(() =>
          inRun(db, run, () =>
            change({ db, task, annotator: getAnnotator(db, annotator.id) }, { now: Date.now(), leaseMs }),
          ),
        );
      const runJob = background.on(run);
      const context = {
        db: reader,
        task,
        annotator,
        request,
        response,
        origin,
        runJob,
        work,
        uploads,
        models,
        commit,
      };
      const reply = await inRun(reader, run, () => route.handle(context));
      // Records that the owner has seen verdicts or others' labels. The reply needn't wait for it: writes keep
      // their order, so it is saved before any later label.
      if (route.reveals && !inRun(db, run, () => getAnnotator(db, annotator.id)).hasLooked)
        commit(() => noteLook(db, annotator.id)).catch(logFailure);
      if (!response.headersSent) response.json(reply ?? {});
    };

  const answerJoin = async (request: Request, response: AsOpenLink): Promise<void> => {
    const task = storedTask(db, response.locals.task);
    response.json(
      await together(() => joinRoute.handle(db, task, request.body, { now: Date.now(), leaseMs })),
    );
  };

  const app = express()
    .set('etag', false)
    .set('trust proxy', isProxied && 'loopback')
    .use(securityHeaders, checkHost(hostNames));
  for (const route of privateRoutes)
    app[route.method](route.path, admitAnnotator(db, route.access), route.streams ? [] : json, answer(route));
  app[joinRoute.method](joinRoute.path, admitOpenLink(db), json, answerJoin);
  return app
    .use(express.static(packagePath('dist/client')))
    .use((_request, response) => void response.status(404).json({ error: 'There is no such route.' }))
    .use(replyWithError);
}
