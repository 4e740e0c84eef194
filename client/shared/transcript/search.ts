// Finding text in a transcript, also inside its folds.
const MOST_MATCHES = 1000;

/** In each text, in the order of the page. A match may run across the elements within one. */
export function findMatches(transcript: Element, query: string): Range[] {
  if (query.trim() === '') return [];
  const pattern = new RegExp(query.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'), 'giu');
  const ranges: Range[] = [];
  for (const text of transcript.querySelectorAll('.text, .argument')) {
    const walker = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
    let [node, start] = [walker.nextNode(), 0];
    const placeOf = (offset: number): [Node, number] => {
      while (node && offset > start + (node.nodeValue?.length ?? 0))
        [start, node] = [start + (node.nodeValue?.length ?? 0), walker.nextNode()];
      return [node ?? text, offset - start];
    };
    for (const { index, 0: found } of text.textContent.matchAll(pattern)) {
      const range = new Range();
      range.setStart(...placeOf(index));
      range.setEnd(...placeOf(index + found.length));
      if (ranges.push(range) === MOST_MATCHES) return ranges;
    }
  }
  return ranges;
}

export function highlight(name: 'match' | 'current', ranges: Range[]): void {
  if ('highlights' in CSS) CSS.highlights.set(name, new Highlight(...ranges));
}

/** Opens the folds around something, and scrolls it to the upper part of the screen, clear of the answers. */
export function reveal(target: Range | Element): void {
  const inner = target instanceof Range ? target.endContainer.parentElement : target;
  for (let fold = inner?.closest('details'); fold; fold = fold.parentElement?.closest('details'))
    fold.open = true;
  scrollBy(0, target.getBoundingClientRect().top - innerHeight / 4);
}
