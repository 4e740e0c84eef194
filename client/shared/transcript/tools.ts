import type { ToolUse } from '../../../server/core/dialogue.js';

/** A call's arguments by name, or undefined where parsing them would change or lose anything. */
export function namedArguments(written = ''): [name: string, value: string][] | undefined {
  try {
    const parsed: unknown = JSON.parse(written);
    if (typeof parsed !== 'object' || parsed === null || Array.isArray(parsed)) return undefined;
    const compact = written.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|\s+/g, (part) =>
      part.startsWith('"') ? JSON.stringify(JSON.parse(part)) : '',
    );
    if (compact !== JSON.stringify(parsed)) return undefined;
    return Object.entries(parsed).map(([name, value]) => [
      name,
      typeof value === 'string' ? value : JSON.stringify(value, null, 2),
    ]);
  } catch {
    return undefined;
  }
}

export function glimpse(text: string, length = 70): string {
  const start = text
    .slice(0, 2 * length)
    .replace(/\s+/g, ' ')
    .trim();
  return start.length > length || text.length > 2 * length ? `${start.slice(0, length)}…` : start;
}

export function describeCall({ name, arguments: written = '' }: ToolUse): string {
  const named = namedArguments(written)?.map(([key, value]) => `${key}: ${glimpse(value, 30)}`);
  return `${name}(${glimpse(named?.join(', ') ?? written, 100)})`;
}

export function reportsError({ result = '' }: ToolUse): boolean {
  return /^\W{0,5}(\w*(error|exception)|traceback|fatal|failed)\b/i.test(result);
}
