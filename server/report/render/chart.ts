// A chart as one SVG element, for the page and the bundle alike. One hue, and marks that differ in shape, keep it
// readable in greyscale and to colour-blind readers.
import * as Plot from '@observablehq/plot';
import type { Figure } from '../../core/figure.js';
import {
  shortened,
  type Axis,
  type Chart,
  type Grid,
  type Intervals,
  type Scatter,
  type Series,
  type Behind,
  type Costs,
} from '../document.js';
import { percent, decimal, withInterval, plain, whole } from '../numbers.js';

const BLUE = '#3b82c4';
const WIDTH = 720;
/** A letter's width in pixels, at the charts' type size. It allows for wide fonts, as the reader's is not known. */
const LETTER = 7.5;
const LONGEST_ROW_NAME = 60;
const KEY_LINE = 17;
/** From the frame down to the axis's title, and to the first line of the key. */
const [TO_AXIS_TITLE, TO_KEY] = [36, 56];

/** In a chart narrower than this, a row's name goes above its line. */
const NARROW = 560;

export type LinkTo = (behind: Behind) => string | undefined;

interface Canvas {
  /** The DOM to draw in on the server, which has no global one. */
  document?: Document;
  /** The width available on the page, in pixels. */
  width?: number;
  /** Makes marks links to what lies behind them. */
  linkTo?: LinkTo;
}

export function drawChart(chart: Chart, canvas: Canvas = {}): Element {
  const svg = Plot.plot({ ...optionsFor(chart, canvas), ariaLabel: chart.title, document: canvas.document });
  // The page's content security policy allows no inline style sheet.
  svg.querySelector('style')?.remove();
  svg.setAttribute('font-size', '12');
  return svg;
}

function optionsFor(chart: Chart, canvas: Canvas): Plot.PlotOptions {
  switch (chart.kind) {
    case 'intervals':
      return intervals(chart, canvas);
    case 'grid':
      return grid(chart, canvas);
    case 'scatter':
      return scatter(chart, canvas);
    case 'costs':
      return costs(chart, canvas);
    case 'series':
      return series(chart);
  }
}

const roomFor = (names: string[], longest?: number): number =>
  20 + LETTER * Math.max(3, ...names.map((name) => shortened(name, longest).length));

const TITLED = { labelAnchor: 'center', labelArrow: 'none' } as const;

function valueAxis({ title, range, isPercent }: Axis): Plot.ScaleOptions {
  return {
    ...TITLED,
    label: title,
    domain: range,
    grid: true,
    ticks: 5,
    inset: 8,
    tickFormat: isPercent ? '%' : undefined,
  };
}

function nameAxis(names: string[], label: string | null = null): Plot.ScaleOptions {
  return {
    ...TITLED,
    type: 'band',
    domain: names,
    label,
    tickSize: 0,
    tickFormat: (name: string) => shortened(name),
  };
}

interface KeyLine {
  text: string;
  dot?: Plot.DotOptions;
}

/** A line for each entry, from the picture's left edge, so that none is cut off. Its dots are drawn, as a font may lack them. */
function key(lines: KeyLine[], marginLeft: number): Plot.Markish[] {
  return lines.flatMap(({ text, dot }, index) => {
    const position = { frameAnchor: 'bottom-left', facet: 'super', dy: TO_KEY + index * KEY_LINE } as const;
    return [
      dot && Plot.dot([0], { ...position, ...dot, x: null, y: null, dx: 12 - marginLeft }),
      Plot.text([text], { ...position, lineAnchor: 'middle', dx: (dot ? 22 : 8) - marginLeft }),
    ];
  });
}

const FULL = { r: 4, fill: BLUE, stroke: BLUE };
const HOLLOW = { r: 4, fill: 'none', stroke: 'currentColor' };

function intervals({ axis, rows, keys, bar }: Intervals, { width, linkTo }: Canvas): Plot.PlotOptions {
  const isNarrow = width !== undefined && width < NARROW;
  const longest =
    width === undefined
      ? LONGEST_ROW_NAME
      : Math.min(LONGEST_ROW_NAME, Math.floor((width - (isNarrow ? 0 : 280)) / (LETTER - 1)));
  const names = rows.map(({ name }) => shortened(name, longest));
  const marginLeft = isNarrow ? 12 : roomFor(names, longest) * (width === undefined ? 1 : 0.88);
  const underName = isNarrow ? 8 : 0;
  const format = axis.isPercent ? percent : decimal;
  const hasBoth = keys.full !== undefined && keys.hollow !== undefined;
  const marks = (kind: 'full' | 'hollow', dot: Plot.DotOptions, dy: number): Plot.Markish[] => {
    // Rows go by number, as shortened names may look alike.
    const figures = rows.flatMap((row, index): (Figure & { row: number })[] =>
      row[kind]?.value == null ? [] : [{ ...row[kind], row: index }],
    );
    return [
      Plot.ruleY(figures, {
        y: 'row',
        x1: 'low',
        x2: 'high',
        dy,
        stroke: dot.stroke,
        strokeWidth: kind === 'full' ? 2.5 : 1,
      }),
      Plot.dot(figures, { ...dot, y: 'row', x: 'value', dy }),
    ];
  };
  const lines: KeyLine[] = [
    ...(keys.hollow ? [{ text: shortened(keys.hollow), dot: HOLLOW }] : []),
    ...(keys.full ? [{ text: keys.full, dot: FULL }] : []),
    ...keyToLines(bar, isNarrow),
  ];
  const byRow = rows.map((row, index) => ({ ...row, row: index }));
  const marginBottom = TO_KEY + lines.length * KEY_LINE;
  return {
    width: width ?? Math.max(WIDTH, marginLeft + 460),
    height: 6 + marginBottom + (isNarrow ? 44 : 30) * rows.length,
    marginTop: 6,
    marginLeft,
    marginRight: 24,
    marginBottom,
    x: { ...valueAxis(axis), labelOffset: TO_AXIS_TITLE },
    y: {
      type: 'band',
      domain: rows.map((_, index) => index),
      label: null,
      tickSize: 0,
      tickFormat: (row: number) => (isNarrow ? '' : names[row]),
    },
    marks: [
      bar === undefined ? null : Plot.ruleX([bar], { strokeDasharray: '4 4' }),
      marks('hollow', HOLLOW, underName + (hasBoth ? -4 : 0)),
      marks('full', FULL, underName + (hasBoth ? 4 : 0)),
      isNarrow
        ? Plot.text(byRow, { y: 'row', text: ({ row }) => names[row], frameAnchor: 'left', dy: -10 })
        : null,
      key(lines, marginLeft),
      // The whole row is the link.
      linkTo &&
        Plot.cellY(byRow.filter(linkTo), {
          y: 'row',
          fill: 'transparent',
          insetLeft: -marginLeft,
          href: linkTo,
          title: ({ name, full, hollow }) => `${name}: ${withInterval(full ?? hollow, format)}`,
        }),
    ],
  };
}

function keyToLines(bar: number | undefined, isNarrow: boolean): KeyLine[] {
  const sentences = [
    'Lines are 95% intervals.',
    ...(bar === undefined ? [] : [`The dashed line is the usual bar of ${bar}.`]),
  ];
  return (isNarrow ? sentences : [sentences.join(' ')]).map((text) => ({ text }));
}

function grid({ across, down, cells }: Grid, { linkTo }: Canvas): Plot.PlotOptions {
  type Cell = (typeof cells)[number];
  const marginLeft = 20 + roomFor(down.names);
  const position = { x: 'across', y: 'down' };

  return {
    width:
      marginLeft +
      Math.max(across.names.length > 3 ? 48 : 76, roomFor(across.names)) * across.names.length +
      10,
    height: 56 + Math.max(96, 44 * down.names.length),
    marginLeft,
    marginTop: 48,
    marginBottom: 8,
    x: { ...nameAxis(across.names, across.title), axis: 'top' },
    y: nameAxis(down.names, down.title),
    opacity: { type: 'identity' },
    marks: [
      Plot.cell(cells, {
        ...position,
        fill: BLUE,
        fillOpacity: ({ strength }: Cell) => 0.06 + 0.5 * strength,
        href: linkTo,
        title: 'description',
      }),
      Plot.text(cells, { ...position, text: 'text', fontSize: 15, pointerEvents: 'none' }),
    ],
  };
}

function scatter({ range, points }: Scatter, { linkTo }: Canvas): Plot.PlotOptions {
  // It fits a phone's page without scrolling.
  const side = 316;
  const marginLeft = 56;
  const lines = [{ text: 'A dot’s area counts its items.' }, { text: 'On the dashed line they agree.' }];
  const marginBottom = TO_KEY + lines.length * KEY_LINE;
  return {
    width: side,
    height: side - marginLeft + marginBottom,
    marginLeft,
    marginBottom,
    x: { ...valueAxis({ title: 'People say', range }), inset: 12, labelOffset: TO_AXIS_TITLE },
    y: { ...valueAxis({ title: 'The judge says', range }), inset: 12 },
    r: { range: [0, points.length > 100 ? 7 : 11] },
    marks: [
      Plot.line(
        range.map((end) => [end, end]),
        { strokeOpacity: 0.5, strokeDasharray: '4 4' },
      ),
      Plot.dot(points, {
        x: 'reference',
        y: 'verdict',
        r: 'amount',
        fill: BLUE,
        fillOpacity: 0.45,
        href: linkTo,
        title: ({ reference, verdict, amount }) =>
          `People say about ${plain(reference)}, the judge ${plain(verdict)}: ${whole(amount)}`,
        stroke: BLUE,
      }),
      key(lines, marginLeft),
    ],
  };
}

function series({ axis, panels }: Series): Plot.PlotOptions {
  const names = panels.map(({ name }) => name);
  const points = panels.flatMap(({ name, figures }) =>
    figures.map((figure, turn) => ({ panel: name, turn: turn + 1, ...figure })),
  );
  const position = { fx: 'panel', x: 'turn' };
  const marginLeft = 68;
  return {
    width: Math.max(WIDTH, marginLeft + roomFor(names) * names.length),
    height: 290,
    marginLeft,
    marginBottom: TO_KEY + KEY_LINE,
    x: {
      ...TITLED,
      type: 'point',
      label: 'Turn',
      labelOffset: TO_AXIS_TITLE,
      tickFormat: (turn: number) => `${turn}`,
    },
    y: valueAxis(axis),
    fx: { ...nameAxis(names), axis: 'top' },
    marks: [
      Plot.frame({ strokeOpacity: 0.2 }),
      Plot.ruleX(points, { ...position, y1: 'low', y2: 'high', stroke: BLUE }),
      Plot.line(points, { ...position, y: 'value', stroke: BLUE, strokeWidth: 2 }),
      Plot.dot(points, { ...position, ...FULL, y: 'value' }),
      key([{ text: 'Upright lines are 95% intervals.' }], marginLeft),
    ],
  };
}

function costs({ axis, bar, points }: Costs, { width = WIDTH }: Canvas): Plot.PlotOptions {
  const marginLeft = 56;
  const dearest = Math.max(...points.map(({ cost }) => cost)) || 1;
  // Versions of one judge cost much the same, so each dot has a number, and the key has its name.
  const rows = points.map(({ figure, ...point }, index) => ({ ...point, ...figure, number: `${index + 1}` }));
  const position = { x: 'cost', y: 'value' };
  const lines = [
    ...rows.map(({ number, name, holds }) => ({
      text: `${number}: ${shortened(name)}${holds ? ', holds' : ''}`,
      dot: holds ? FULL : HOLLOW,
    })),
    ...keyToLines(bar, width < NARROW),
  ];
  const marginBottom = TO_KEY + lines.length * KEY_LINE;
  return {
    width: Math.min(width, WIDTH),
    height: 240 + marginBottom,
    marginLeft,
    marginBottom,
    x: {
      ...valueAxis({ title: 'Dollars for 1,000 items', range: [0, 1.1 * dearest] }),
      labelOffset: TO_AXIS_TITLE,
    },
    y: valueAxis(axis),
    marks: [
      Plot.ruleY([bar], { strokeDasharray: '4 4' }),
      Plot.ruleX(rows, { x: 'cost', y1: 'low', y2: 'high', stroke: BLUE, strokeWidth: 2 }),
      Plot.dot(
        rows.filter(({ holds }) => holds),
        { ...position, ...FULL },
      ),
      Plot.dot(
        rows.filter(({ holds }) => !holds),
        { ...position, ...HOLLOW },
      ),
      Plot.text(rows, { ...position, text: 'number', dx: 11 }),
      key(lines, marginLeft),
    ],
  };
}
