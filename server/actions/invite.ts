import { DEFAULT_PORT } from '../core/defaults.js';
import type { Task } from '../core/task.js';
import type { Db } from '../store/database.js';
import { getSetting } from '../store/settings.js';
import { invite, type Invitation } from '../study/team.js';

/** Links made away from the server. They point to `publicUrl`, or else to where the study was last served. */
export function inviteTeam(db: Db, task: Task, names: string[], publicUrl?: string): Invitation[] {
  return invite(db, task, names, publicUrl ?? getSetting(db, 'origin') ?? `http://127.0.0.1:${DEFAULT_PORT}`);
}
