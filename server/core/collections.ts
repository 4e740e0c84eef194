/** Map.groupBy, which Node 20 lacks. */
export function groupBy<Value, Key>(
  values: Iterable<Value>,
  toKey: (value: Value) => Key,
): Map<Key, Value[]> {
  const groups = new Map<Key, Value[]>();
  for (const value of values) {
    const key = toKey(value);
    const group = groups.get(key);
    if (group) group.push(value);
    else groups.set(key, [value]);
  }
  return groups;
}

export function countBy<Value, Key>(values: Iterable<Value>, toKey: (value: Value) => Key): Map<Key, number> {
  const counts = new Map<Key, number>();
  for (const value of values) {
    const key = toKey(value);
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return counts;
}

export function sumBy<Value>(values: Iterable<Value>, amount: (value: Value) => number): number {
  let total = 0;
  for (const value of values) total += amount(value);
  return total;
}

export function unique<Value>(values: Iterable<Value>): Value[] {
  return [...new Set(values)];
}

/** Object.keys, which TypeScript can't type without being told. */
export function typedKeys<Shape extends object>(record: Shape): (keyof Shape & string)[] {
  return Object.keys(record) as (keyof Shape & string)[];
}

export function mapValues<Key extends string, From, To>(
  record: Record<Key, From>,
  change: (value: From, key: Key) => To,
): Record<Key, To> {
  const entries = typedKeys(record).map((key) => [key, change(record[key], key)]);
  return Object.fromEntries(entries);
}

/** Like `mapValues`, for an object that may lack some of its keys. The result lacks those too. */
export function mapProperties<Shape extends object, To>(
  object: Shape,
  change: (value: NonNullable<Shape[keyof Shape]>, key: keyof Shape) => To,
): { [Key in keyof Shape]: To } {
  const entries = typedKeys(object).flatMap((key) =>
    object[key] == null ? [] : [[key, change(object[key], key)]],
  );
  return Object.fromEntries(entries);
}

/** Each two values, in the order that they come. */
export function allPairs<Value>(values: readonly Value[]): [Value, Value][] {
  return values.flatMap((a, index) => values.slice(index + 1).map((b): [Value, Value] => [a, b]));
}

/** The same function, which computes the value for each key only once. */
export function remembered<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    const value = known.get(key) ?? compute(key);
    known.set(key, value);
    return value;
  };
}

/** Adds properties to an object, each of which is computed when it is first read. A spread or JSON reads them all. */
export function withLazy<Known extends object, Later extends object>(
  known: Known,
  makers: { [Key in keyof Later]: () => Later[Key] },
): Known & Later {
  for (const key of typedKeys(makers)) {
    const settle = (): unknown => {
      const value = makers[key]();
      Object.defineProperty(known, key, { value, writable: true });
      return value;
    };
    Object.defineProperty(known, key, { get: settle, enumerable: true, configurable: true });
  }
  return known as Known & Later;
}

/** The same function, which computes its value only once for each object and name. */
export function rememberedFor<Owner extends object, Value>(
  compute: (owner: Owner, name: string) => Value,
): (owner: Owner, name?: string) => Value {
  const known = new WeakMap<Owner, (name: string) => Value>();
  return (owner, name = '') => {
    const find = known.get(owner) ?? remembered((key: string) => compute(owner, key));
    known.set(owner, find);
    return find(name);
  };
}

/** Leaves out the entries that a condition has turned into false or nothing. */
export function present<Value>(values: readonly (Value | false | null | undefined)[]): Value[] {
  return values.filter((value): value is Value => value !== false && value !== null && value !== undefined);
}

const MOST_SHARED = 50_000;

/** Gives one copy for all equal values, to save memory. None of them may be changed afterwards. */
export function sharing(): <Value extends object>(value: Value) => Value {
  const known = new Map<string, object>();
  return <Value extends object>(value: Value): Value => {
    const key = value instanceof Map ? `map ${JSON.stringify([...value])}` : JSON.stringify(value);
    if (!known.has(key) && known.size < MOST_SHARED) known.set(key, value);
    return (known.get(key) ?? value) as Value;
  };
}
