import { z } from 'zod';
import { openLinkChangeSchema } from '../core/open-link.js';
import { deleteOpenTokens } from '../store/open-links.js';
import { changeOpenLink, join, openLink } from '../study/crowd/link.js';
import { parse, type OpenRoute, type Route } from './route.js';

const joinBody = z.object({
  id: z.union([z.string(), z.number().transform(String)]),
  requestId: z.string().min(1).max(200).optional(),
});
const checksBody = z.object({ items: z.int().min(1).max(200) });

export const joinRoute: OpenRoute = {
  method: 'post',
  path: '/api/join',
  access: 'open link',
  handle: (db, task, body, clock) => join(db, task, parse(joinBody, body), clock),
};

const routes: Omit<Route, 'access'>[] = [
  { method: 'get', path: '/api/open-link', handle: ({ runJob, task }) => runJob('crowd', task) },
  {
    method: 'post',
    path: '/api/open-link',
    handle: ({ commit, request, origin }) =>
      commit(({ db, task }) => openLink(db, task, parse(openLinkChangeSchema, request.body), origin)),
  },
  {
    method: 'patch',
    path: '/api/open-link',
    handle: ({ commit, request }) =>
      commit(({ db, task }) => changeOpenLink(db, task, parse(openLinkChangeSchema, request.body))),
  },
  {
    method: 'delete',
    path: '/api/open-link',
    handle: ({ commit }) => commit(({ db, task }) => deleteOpenTokens(db, task.name)),
  },
  {
    method: 'get',
    path: '/api/people',
    async handle({ runJob, task, response }) {
      const csv = await runJob('export', task, { kind: 'people' });
      response.attachment('people.csv').send(csv);
    },
  },
  { method: 'get', path: '/api/checks', handle: ({ runJob, task }) => runJob('checks', task) },
  {
    method: 'post',
    path: '/api/checks',
    handle: ({ runJob, task, request }) =>
      runJob('addCheckItems', task, parse(checksBody, request.body).items),
  },
];

export const crowdRoutes = routes.map((route): Route => ({ ...route, access: 'owner' }));
