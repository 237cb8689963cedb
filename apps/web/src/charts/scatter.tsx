import type { Markish, Scale } from '@observablehq/plot';
import { useEffect, useMemo, useRef, useState, type PointerEvent, type ReactNode } from 'react';

import { draw, useWidth } from './chart.tsx';

export interface Layer {
  label: string;
  colour: string;
  x: number[];
  y: number[];
  /** The positions in those that it shows. */
  points: number[];
}

export interface Axis {
  type: 'log' | 'linear' | 'sqrt';
  domain: [number, number];
}

export type Box = Record<'x1' | 'x2' | 'y1' | 'y2', number>;

const HEIGHT = 420;
/** A click selects what is within this many pixels. */
const REACH = 5;

/** Scores are often heaped near 0 with a long tail, so the scale is the one that puts their median nearest its middle. */
function axisOf(layers: Layer[], name: 'x' | 'y'): Axis {
  const sorted = Float64Array.from(
    layers.flatMap((layer) => layer.points.map((point) => layer[name][point]!)),
  ).toSorted();
  const [low = 0, middle = 0, high = 1] = [sorted[0], sorted[sorted.length >>> 1], sorted.at(-1)];
  if (low < 0 || middle > high / 5 || low === high)
    return { type: 'linear', domain: [low, high > low ? high : low + 1] };
  return low > high / 1e6 && middle < high / 25
    ? { type: 'log', domain: [low, high] }
    : { type: 'sqrt', domain: [0, high] };
}

function paint(
  canvas: HTMLCanvasElement,
  width: number,
  layers: Layer[],
  [x, y]: [Scale, Scale],
): void {
  Object.assign(canvas, { width: width * devicePixelRatio, height: HEIGHT * devicePixelRatio });
  const context = canvas.getContext('2d')!;
  context.scale(devicePixelRatio, devicePixelRatio);
  for (const layer of layers) {
    const { length } = layer.points;
    const side = length > 20_000 ? 2 : length > 2000 ? 3 : 4;
    Object.assign(context, {
      fillStyle: layer.colour,
      globalAlpha: length > 20_000 ? 0.3 : length > 2000 ? 0.45 : 0.75,
    });
    for (const point of layer.points)
      context.fillRect(
        (x.apply(layer.x[point]) as number) - side / 2,
        (y.apply(layer.y[point]) as number) - side / 2,
        side,
        side,
      );
  }
}

interface Props {
  label: string;
  x: string;
  y: string;
  layers: Layer[];
  under: (x: Axis, y: Axis) => Markish[];
  box: Box | undefined;
  onBox: (box: Box) => void;
}

/** The points are painted once, on a canvas over the axes. A drag moves only the frame above them. */
export function Scatter({ label, x, y, layers, under, box, onBox }: Props): ReactNode {
  const [frame, setFrame] = useState<HTMLDivElement | null>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const [drag, setDrag] = useState<Box>();
  const width = useWidth(frame);
  const axes = useMemo(() => [axisOf(layers, 'x'), axisOf(layers, 'y')] as const, [layers]);
  const plot = useMemo(() => {
    const along = (axis: Axis, name: string): object => ({
      ...axis,
      label: `${name}${axis.type === 'linear' ? '' : ` (${axis.type === 'log' ? 'logarithmic' : 'square-root'} scale)`}`,
      tickFormat: '~r',
      grid: false,
      inset: 3,
    });
    return width > 0
      ? draw(
          label,
          { height: HEIGHT, x: along(axes[0], x), y: along(axes[1], y), marks: under(...axes) },
          width,
        )
      : undefined;
  }, [axes, label, under, width, x, y]);
  const scales = useMemo(
    () => plot && ([plot.scale('x')!, plot.scale('y')!] as [Scale, Scale]),
    [plot],
  );
  useEffect(() => {
    if (!plot) return;
    frame!.replaceChildren(plot);
    paint(canvas.current!, width, layers, scales!);
  }, [frame, layers, plot, scales, width]);

  const at = ({ nativeEvent }: PointerEvent): { x2: number; y2: number } => ({
    x2: nativeEvent.offsetX,
    y2: nativeEvent.offsetY,
  });
  function begin(event: PointerEvent): void {
    event.currentTarget.setPointerCapture(event.pointerId);
    const { x2, y2 } = at(event);
    setDrag({ x1: x2, y1: y2, x2, y2 });
  }
  function end(): void {
    if (!drag || !scales) return;
    const span = (scale: Scale, a: number, b: number): number[] =>
      [Math.min(a, b, (a + b) / 2 - REACH), Math.max(a, b, (a + b) / 2 + REACH)]
        .map((pixel) => scale.invert!(pixel) as number)
        .toSorted((p, q) => p - q);
    const [[x1, x2], [y1, y2]] = [
      span(scales[0], drag.x1, drag.x2),
      span(scales[1], drag.y1, drag.y2),
    ];
    onBox({ x1, x2, y1, y2 } as Box);
    setDrag(undefined);
  }
  const shown: Box | undefined =
    drag ??
    (box &&
      scales && {
        x1: scales[0].apply(box.x1),
        x2: scales[0].apply(box.x2),
        y1: scales[1].apply(box.y1),
        y2: scales[1].apply(box.y2),
      });
  return (
    <div className="relative overflow-hidden select-none" style={{ height: HEIGHT }}>
      <div ref={setFrame} className="h-full" />
      <canvas
        ref={canvas}
        className="absolute inset-0 size-full cursor-crosshair touch-pan-y"
        onPointerDown={begin}
        onPointerMove={(event) => drag && setDrag({ ...drag, ...at(event) })}
        onPointerUp={end}
        onPointerCancel={() => setDrag(undefined)}
      />
      {shown && (
        <div
          className="pointer-events-none absolute border border-ink bg-ink/5"
          style={{
            left: Math.min(shown.x1, shown.x2),
            top: Math.min(shown.y1, shown.y2),
            width: Math.abs(shown.x2 - shown.x1),
            height: Math.abs(shown.y2 - shown.y1),
          }}
        />
      )}
    </div>
  );
}
