import { DEFAULT_PORT } from '../core/defaults.js';
import type { OpenLink } from '../core/open-link.js';
import type { Task } from '../core/task.js';
import type { Db } from '../store/database.js';
import { deleteOpenTokens } from '../store/open-links.js';
import { getSetting } from '../store/settings.js';
import { openLink, requireOpenLink, type OpenInvitation } from '../study/crowd/link.js';
import { describeCrowd } from '../study/crowd/crowd-members.js';
import { invite, type Invitation } from '../study/team.js';

/** Links made away from the server point to `publicUrl`, or else to where the study was last served. */
function linkOrigin(db: Db, publicUrl?: string): string {
  return publicUrl ?? getSetting(db, 'origin') ?? `http://127.0.0.1:${DEFAULT_PORT}`;
}

export function inviteTeam(db: Db, task: Task, names: string[], publicUrl?: string): Invitation[] {
  return invite(db, task, names, linkOrigin(db, publicUrl));
}

export function inviteCrowd(
  db: Db,
  task: Task,
  change: Partial<OpenLink>,
  publicUrl?: string,
): { invitation: OpenInvitation; link: OpenLink; warnings: string[] } {
  const invitation = openLink(db, task, change, linkOrigin(db, publicUrl));
  return { invitation, link: requireOpenLink(db, task), warnings: describeCrowd(db, task).warnings };
}

export function closeOpenLink(db: Db, task: Task): void {
  requireOpenLink(db, task);
  deleteOpenTokens(db, task.name);
}
