// The owner's routes for reading errors and running judges. No request can give an address, a key or a command.
import { z } from 'zod';
import type { ModelWork } from '../actions/judge-from-page.js';
import { HARNESSES } from '../core/recipe.js';
import { resolveEndpoint } from '../models/endpoint.js';
import { sortErrors } from '../study/judge-errors.js';
import { whereQuery, MAX_NOTE_LENGTH, type Context, parse, writing, type Route } from './route.js';

const name = z.string().trim().min(1).max(200);
const price = z.number().nonnegative();
const shared = {
  prices: z.object({ input: price, output: price }).optional(),
  retryFailed: z.boolean().optional(),
};
const judgeSchema = z.object({
  name,
  from: name.optional(),
  model: name.optional(),
  wording: z.string().regex(/\S/).max(100_000).optional(),
  panel: z.array(name).optional(),
});
const runBody = z.object({ ...shared, judge: judgeSchema, on: z.enum(['tuning', 'sample']) });
const improveBody = z.object({
  ...shared,
  improve: z.object({ judge: name, writer: name, rounds: z.int().min(1).max(20) }),
});
const errorsQuery = z.object({ judge: name, where: whereQuery }).partial();
const overruleBody = z.object({ judge: name, reason: z.string().max(MAX_NOTE_LENGTH).optional() });

function modelWork({ request: { body }, models: access }: Context): ModelWork {
  return { access, request: body?.improve ? parse(improveBody, body) : parse(runBody, body) };
}

const routes: Omit<Route, 'access'>[] = [
  {
    method: 'get',
    path: '/api/errors',
    reveals: true,
    async handle({ runJob, task, request }) {
      const { result, document } = await runJob('errors', task, parse(errorsQuery, request.query));
      return { ...result, table: document.sections.find(({ id }) => id === 'kinds')?.table };
    },
  },
  {
    method: 'put',
    path: '/api/errors/:item/kind',
    handle: writing(({ db, task, request }) =>
      sortErrors(db, task, [[request.params.item, parse(z.object({ kind: z.string() }), request.body).kind]]),
    ),
  },
  {
    method: 'post',
    path: '/api/errors/:item/overrule',
    handle: ({ runJob, task, request }) =>
      runJob('overrule', task, { item: request.params.item, ...parse(overruleBody, request.body) }),
  },
  {
    method: 'get',
    path: '/api/versions',
    reveals: true,
    handle: ({ runJob, task }) => runJob('versions', task),
  },
  {
    method: 'get',
    path: '/api/judge-folder',
    reveals: true,
    async handle({ runJob, task, request, response }) {
      const zip = await runJob(
        'judgeZip',
        task,
        parse(z.object({ judge: name, harness: z.enum(HARNESSES) }), request.query),
      );
      response.attachment('judge.zip').send(Buffer.from(zip));
    },
  },
  {
    method: 'get',
    path: '/api/model-server',
    handle: ({ models }) => ({
      host: models ? resolveEndpoint(models).host : null,
      prices: models?.prices ?? null,
    }),
  },
  {
    method: 'post',
    path: '/api/model-work/estimate',
    handle: (context) => context.runJob('estimateWork', context.task, modelWork(context)),
  },
  {
    method: 'post',
    path: '/api/model-work',
    handle(context) {
      const asked = modelWork(context);
      const title =
        'improve' in asked.request
          ? `Improving ${asked.request.improve.judge}`
          : `Running ${asked.request.judge.name}`;
      return context.work.start({ title, canStop: true }, (watcher) =>
        context.runJob('modelWork', context.task, asked, watcher),
      );
    },
  },
];

export const judgeRoutes = routes.map((route): Route => ({ ...route, access: 'owner', byQuestion: true }));
