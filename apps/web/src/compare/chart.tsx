import { plot, type PlotOptions } from '@observablehq/plot';
import { useEffect, useRef, type ReactNode } from 'react';

/** Draws a plot at the width of its container. */
export function Chart({ label, options }: { label: string; options: PlotOptions }): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = container.current!;
    const style = { fontFamily: 'inherit', fontSize: '12px', color: 'var(--color-muted)' };
    const observer = new ResizeObserver(() => {
      // A page that is being left is reported as having no width.
      if (element.clientWidth === 0) return;
      element.replaceChildren(
        plot({
          width: element.clientWidth,
          marginLeft: 48,
          marginTop: 28,
          marginBottom: 40,
          ariaLabel: label,
          style,
          ...options,
        }),
      );
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, [label, options]);
  return <div ref={container} style={{ height: options.height }} />;
}
