import { scalar, type Db } from './database.js';

const IDLE_MS = 1000;

/**
 * Moves the write-ahead log into the study's own file whenever nobody has written for a moment, so that little is
 * lost if that file is ever parted from its log. SQLite alone does so only every 16 MB. Returns how to stop.
 */
export function checkpointWhenIdle(db: Db): () => void {
  let lastSeen: string | undefined;
  const timer = setInterval(() => {
    try {
      // The first counts this connection's writes, and the second changes with any other's.
      const writes = scalar<string>(
        db,
        "SELECT total_changes() || '/' || data_version FROM pragma_data_version",
      );
      if (writes === lastSeen) db.pragma('wal_checkpoint(PASSIVE)');
      lastSeen = writes;
    } catch {
      // On a full disk, say. Everything is safe in the log, and the next write reports the cause.
    }
  }, IDLE_MS);
  return () => clearInterval(timer);
}
