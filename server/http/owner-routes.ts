import { z } from 'zod';
import { AIMS } from '../core/design.js';
import { allWorded } from '../core/remark.js';
import { listGuidelines } from '../store/stored-tasks.js';
import { askOneMore, cancelOneMore, rule } from '../study/adjudication.js';
import { letThrough } from '../study/calibration/attempts.js';
import { usualSettings } from '../study/sampling/stored-sample.js';
import { withoutItems } from '../study/sampling/summary.js';
import { reviseGuidelines } from '../study/tasks.js';
import { addAnnotator, changeAnnotator, reissue, requireAnnotator, revoke } from '../study/team.js';
import { MAX_NOTE_LENGTH, parse, type Context, type Route, writing } from './route.js';

const text = z.string().max(1000);
const sampleBody = z.object({
  preview: z.boolean().default(false),
  size: z.int().positive().optional(),
  by: z.array(text).optional(),
  add: z.int().positive().optional(),
  raters: z.int().min(1).max(100).or(z.literal('2+1')).optional(),
  aim: z.enum(AIMS).optional(),
  second: text.optional(),
  calibration: z.int().nonnegative().optional(),
  seed: text.optional(),
  holdout: z.number().min(0.05).max(0.95).optional(),
  judge: text.optional(),
  also: z.array(text).max(100).optional(),
  where: z.record(text, z.array(text).min(1)).optional(),
});
const minedBody = z.object({ judges: z.array(text).default([]), size: z.int().min(1).max(1000) });
const annotatorBody = z.object({ name: text.optional(), excluded: z.boolean().optional() });
const newAnnotatorBody = z.object({ name: text.optional(), onlyNew: z.boolean().optional() });
const guidelinesBody = z.object({
  text: z.string().trim().min(1).max(30_000),
  replaces: z.int().positive().optional(),
});
const roundBody = z.object({ items: z.int().min(0).max(200), wait: z.boolean().default(false) });
const rulingBody = z.object({
  label: z.union([text, z.number().transform(String)]),
  reason: z.string().trim().min(1).max(MAX_NOTE_LENGTH),
  onlyNew: z.boolean().optional(),
});

const annotatorIn = ({ db, task, request }: Context): ReturnType<typeof requireAnnotator> =>
  requireAnnotator(db, task, Number(request.params.id));

const routes: Omit<Route, 'access'>[] = [
  {
    method: 'get',
    path: '/api/progress',
    handle: ({ runJob, task }) => runJob('progress', task),
  },

  {
    method: 'get',
    path: '/api/sample',
    handle: async ({ db, runJob, task }) => ({
      usual: usualSettings(db, task),
      sample: await runJob('sampleSummary', task),
    }),
  },
  {
    method: 'post',
    path: '/api/sample',
    handle: async ({ runJob, task, request }) => {
      const drawn = await runJob('sample', task, parse(sampleBody, request.body));
      return { ...withoutItems(drawn), notes: allWorded(drawn.notes, 'page') };
    },
  },

  { method: 'get', path: '/api/guidelines', handle: ({ db, task }) => listGuidelines(db, task.name) },
  {
    method: 'put',
    path: '/api/guidelines',
    handle: writing(({ db, task, request }) => {
      const { text, replaces } = parse(guidelinesBody, request.body);
      reviseGuidelines(db, task, text, replaces);
    }),
  },

  {
    method: 'post',
    path: '/api/annotators',
    handle: writing(({ db, task, origin, request }) =>
      addAnnotator(db, task, parse(newAnnotatorBody, request.body), origin),
    ),
  },
  {
    method: 'patch',
    path: '/api/annotators/:id',
    handle: writing((context) =>
      changeAnnotator(context.db, annotatorIn(context), parse(annotatorBody, context.request.body)),
    ),
  },
  {
    method: 'post',
    path: '/api/annotators/:id/link',
    handle: writing((context) => reissue(context.db, annotatorIn(context), context.origin)),
  },
  {
    method: 'delete',
    path: '/api/annotators/:id/link',
    handle: writing((context) => revoke(context.db, annotatorIn(context))),
  },
  {
    method: 'post',
    path: '/api/annotators/:id/let-through',
    handle: writing((context) => letThrough(context.db, context.task, annotatorIn(context))),
  },

  {
    method: 'get',
    path: '/api/calibration/items',
    handle: ({ runJob, task }) => runJob('calibrationItems', task),
  },
  {
    method: 'get',
    path: '/api/calibration/discussion',
    byQuestion: true,
    reveals: true,
    handle: ({ runJob, task }) => runJob('discussions', task),
  },
  {
    method: 'post',
    path: '/api/calibration/rounds',
    handle: async ({ runJob, task, request }) => ({
      notes: await runJob('addCalibrationItems', task, parse(roundBody, request.body)),
    }),
  },

  {
    method: 'get',
    path: '/api/disputes',
    reveals: true,
    handle: ({ runJob, task }) => runJob('disputes', task),
  },
  {
    method: 'post',
    path: '/api/disputes/:item/one-more',
    handle: writing(({ db, task, request }) => askOneMore(db, task, request.params.item)),
  },
  {
    method: 'delete',
    path: '/api/disputes/:item/one-more',
    handle: writing(({ db, task, request }) => cancelOneMore(db, task, request.params.item)),
  },
  {
    method: 'put',
    path: '/api/rulings/:item',
    byQuestion: true,
    handle: writing(({ db, task, request }) => {
      const { onlyNew, ...ruling } = parse(rulingBody, request.body);
      rule(db, task, request.params.item, ruling, { onlyNew });
    }),
  },
  {
    method: 'delete',
    path: '/api/rulings/:item',
    byQuestion: true,
    handle: writing(({ db, task, request }) => rule(db, task, request.params.item, null)),
  },
  {
    method: 'post',
    path: '/api/mined',
    byQuestion: true,
    async handle({ runJob, task, request }) {
      const { queued, notes } = await runJob('mine', task, parse(minedBody, request.body));
      return { queued, notes: allWorded(notes, 'page') };
    },
  },
];

export const ownerRoutes = routes.map((route): Route => ({ ...route, access: 'owner' }));
