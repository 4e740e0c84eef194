// Finds where the values of a JSON document begin and end, so that a large one can be parsed a part at a time.
// A streaming parser would refuse Python's NaN, and would build a value before its size could be checked.
import { InputError } from '../core/errors.js';
import { LIMITS } from './files.js';

// A value's keys from the top, with a star for any index in a list: "/samples/*". The top itself is "".
type JsonLocation = string;

/** Whether to take a value whole, look at its members, or pass over it. */
export type Choose = (location: JsonLocation, isList: boolean) => 'take' | 'enter' | 'skip';

export interface JsonPart {
  location: JsonLocation;
  line: number;
  /** Undefined if the value is larger than the limit. */
  bytes: Buffer | undefined;
}

interface Container {
  location: JsonLocation;
  isList: boolean;
  key?: string;
}

/** The key or value that is being passed through. */
interface Token {
  use: 'key' | 'take' | 'skip';
  location: JsonLocation;
  line: number;
  depth: number;
  pieces: Buffer[];
  size: number;
}

const [QUOTE, BACKSLASH, NEWLINE, SPACE, COMMA, COLON] = Buffer.from('"\\\n ,:');
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('[]{}');
const LONGEST_KEY = 1000;

const opens = (byte: number): boolean => byte === OPEN_LIST || byte === OPEN_OBJECT;
const closes = (byte: number): boolean => byte === CLOSE_LIST || byte === CLOSE_OBJECT;
const separates = (byte: number): boolean => byte <= SPACE || byte === COMMA || byte === COLON;

export class JsonScanner {
  private readonly entered: Container[] = [];
  private token: Token | undefined;
  private inString = false;
  private isEscaped = false;
  private line = 1;

  constructor(
    private readonly path: string,
    private readonly choose: Choose,
  ) {}

  /** The parts that end within these next bytes of the document. */
  *scan(bytes: Buffer): Generator<JsonPart> {
    for (let at = 0; at < bytes.length;) {
      this.token ??= this.begin(bytes[at]);
      if (!this.token) {
        at++;
        continue;
      }
      const end = this.findEnd(this.token, bytes, at);
      this.keep(this.token, bytes.subarray(at, end));
      if (end === undefined) return;
      const part = this.finish(this.token);
      if (part) yield part;
      at = end;
    }
  }

  end(): void {
    if (this.token || this.entered.length > 0) throw this.invalid('it ends in the middle of a value');
  }

  /** Follows a byte between tokens, and returns the token that it starts, if any. */
  private begin(byte: number): Token | undefined {
    const container = this.entered.at(-1);
    if (byte === NEWLINE) this.line++;
    if (closes(byte)) this.entered.pop();
    // A code fence or a title may stand around the document.
    if (closes(byte) || separates(byte) || (!container && !opens(byte))) return undefined;

    const token: Token = { use: 'key', location: '', line: this.line, depth: 0, pieces: [], size: 0 };
    if (container && !container.isList && container.key === undefined) {
      if (byte !== QUOTE) throw this.invalid('a key in double quotes is missing');
      return token;
    }
    const location = container ? `${container.location}/${container.key ?? '*'}` : '';
    if (container) container.key = undefined;
    const choice = this.choose(location, byte === OPEN_LIST);
    if (choice !== 'enter' || !opens(byte))
      return { ...token, location, use: choice === 'take' ? 'take' : 'skip' };
    this.entered.push({ location, isList: byte === OPEN_LIST });
    return undefined;
  }

  /** The index after the token's last byte, or undefined if it goes on past these bytes. */
  private findEnd(token: Token, bytes: Buffer, start: number): number | undefined {
    for (let at = start; at < bytes.length; at++) {
      const byte = bytes[at];
      if (this.inString) {
        if (byte === NEWLINE) throw this.invalid('a quote is never closed');
        this.inString = this.isEscaped || byte !== QUOTE;
        this.isEscaped = !this.isEscaped && byte === BACKSLASH;
        if (!this.inString && token.depth === 0) return at + 1;
      } else if (token.depth === 0 && (closes(byte) || separates(byte))) return at;
      else if (byte === QUOTE) this.inString = true;
      else if (byte === NEWLINE) this.line++;
      else if (opens(byte)) token.depth++;
      else if (closes(byte) && --token.depth === 0) return at + 1;
    }
    return undefined;
  }

  private keep(token: Token, piece: Buffer): void {
    if (token.use === 'skip') return;
    token.size += piece.length;
    if (token.size <= (token.use === 'key' ? LONGEST_KEY : LIMITS.entryBytes)) token.pieces.push(piece);
    else token.pieces = [];
  }

  private finish({ use, location, line, pieces }: Token): JsonPart | undefined {
    this.token = undefined;
    const bytes = pieces.length > 0 ? Buffer.concat(pieces) : undefined;
    if (use === 'key') this.entered[this.entered.length - 1].key = bytes?.toString().slice(1, -1) ?? '';
    return use === 'take' ? { location, line, bytes } : undefined;
  }

  private invalid(cause: string): InputError {
    return new InputError({
      where: `${this.path}:${this.line}`,
      problem: `this isn't valid JSON, or is cut off (${cause}). The rest of the file can't be read.`,
    });
  }
}
