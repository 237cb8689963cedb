import { plot, type PlotOptions } from '@observablehq/plot';

import { save } from '../ui/save.ts';
import type { Key } from './colours.ts';

const WIDTH = 720;
const LINE = 18;
const PNG_SCALE = 2;

function element(name: string, attributes: Record<string, string | number>, text = ''): SVGElement {
  const made = document.createElementNS('http://www.w3.org/2000/svg', name);
  for (const [attribute, value] of Object.entries(attributes))
    made.setAttribute(attribute, String(value));
  made.textContent = text;
  return made;
}

/** On white, with its title above and its legend below, whatever the page's theme. */
function standalone(
  title: string,
  options: PlotOptions,
  legend: Key[],
): { text: string; height: number } {
  const drawn = plot({ ...options, width: WIDTH, style: { fontSize: '12px', color: '#3f3f46' } });
  const top = 2 * LINE;
  drawn.setAttribute('y', String(top));
  const below = top + Number(drawn.getAttribute('height'));
  const height = below + LINE * (legend.length + 1);
  const svg = element('svg', {
    width: WIDTH,
    height,
    'font-family': 'system-ui, sans-serif',
    'font-size': 12,
  });
  svg.append(
    element('rect', { width: WIDTH, height, fill: 'white' }),
    element('text', { x: 12, y: 22, 'font-size': 15, 'font-weight': 600 }, title),
    drawn,
    ...legend.flatMap(({ label, colour, dash = '' }, i) => {
      const y = below + LINE * (i + 1);
      const line = {
        x1: 48,
        x2: 72,
        y1: y - 4,
        y2: y - 4,
        stroke: colour,
        'stroke-width': 3,
        'stroke-dasharray': dash,
      };
      return [element('line', line), element('text', { x: 80, y }, label)];
    }),
  );
  return { text: new XMLSerializer().serializeToString(svg), height };
}

export async function exportChart(
  format: 'svg' | 'png',
  title: string,
  options: PlotOptions,
  legend: Key[],
): Promise<void> {
  const { text, height } = standalone(title, options, legend);
  const name = `${title.toLowerCase().replaceAll(/[^a-z\d]+/g, '-')}.${format}`;
  if (format === 'svg') return save(new Blob([text], { type: 'image/svg+xml' }), name);
  const image = Object.assign(new Image(), {
    src: `data:image/svg+xml,${encodeURIComponent(text)}`,
  });
  await image.decode();
  const canvas = new OffscreenCanvas(PNG_SCALE * WIDTH, PNG_SCALE * height);
  canvas.getContext('2d')!.drawImage(image, 0, 0, canvas.width, canvas.height);
  save(await canvas.convertToBlob(), name);
}
