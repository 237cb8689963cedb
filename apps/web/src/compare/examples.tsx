import type { ReactNode } from 'react';

import { colourAt, Swatch, type Entry } from './versions.tsx';

type Example = Entry['evaluation']['examples'][number];

const VERDICTS = {
  accept: 'bg-emerald-600/15 text-emerald-800 dark:text-emerald-300',
  ambiguous: 'bg-amber-500/20 text-amber-800 dark:text-amber-300',
  unfamiliar: 'bg-red-600/15 text-red-800 dark:text-red-300',
};

/** A section for each version that can explain itself, or has intervals or maps. */
export function Examples({ entries }: { entries: Entry[] }): ReactNode {
  return entries.map(({ version, evaluation: { examples, mapsPath } }, i) => {
    const [first] = examples;
    if (!first || !(first.explanation || first.interval || mapsPath)) return null;
    return (
      <section key={version.reference} className="card p-4">
        <h2 className="font-semibold">
          <Swatch colour={colourAt(i)}>
            What {version.reference} doubts{first.explanation && ', and why'}
          </Swatch>
        </h2>
        <p className="mb-4 text-sm text-muted">
          {first.explanation &&
            `${first.picture ? 'Red marks the pixels most to blame' : 'The columns most to blame'} for each row's doubt, however small that doubt is, by the ${first.explanation} explanation.`}
          {first.interval && ' The conformal interval widens with the doubt.'}
          {mapsPath && (
            <>
              Brighter is larger, and a good score is bright where the error is.{' '}
              <a href={mapsPath} className="link">
                Download the maps
              </a>
            </>
          )}
          {first.reconstructions.length > 0 &&
            ' Beside them is the image as each of the likeliest classes rebuilds it.'}
        </p>
        <div
          className={`grid gap-x-8 gap-y-6 ${mapsPath ? '' : 'grid-cols-[repeat(auto-fill,minmax(min(19rem,100%),1fr))]'}`}
        >
          {examples.map((example, position) => (
            <ExampleCard key={position} example={example} />
          ))}
        </div>
      </section>
    );
  });
}

const rounded = (value: number): number => Number(value.toPrecision(4));

function answerText({ prediction, probability, interval, label }: Example): string {
  if (prediction === null) return '';
  return [
    `Predicts ${probability === null ? rounded(Number(prediction)) : prediction}`,
    probability !== null && ` at ${(100 * probability).toFixed(0)}%`,
    interval && `, from ${rounded(interval.low)} to ${rounded(interval.high)}`,
    label !== null && `; the label is ${label}`,
  ]
    .filter(Boolean)
    .join('');
}

function ExampleCard({ example }: { example: Example }): ReactNode {
  const { title, verdict, maps, picture, heatMap, reconstructions, columns } = example;
  return (
    <figure className="min-w-0 text-sm">
      <figcaption className="mb-2 break-words">
        <span className="mr-2 font-medium">{title}</span>
        {verdict && (
          <span className={`rounded px-1.5 py-0.5 text-xs ${VERDICTS[verdict]}`}>{verdict}</span>
        )}
        <span className="block text-muted">{answerText(example)}</span>
      </figcaption>
      {picture && (
        <div
          className={`grid gap-1.5 ${maps.length > 0 ? 'grid-cols-3 sm:grid-cols-6' : 'grid-cols-5'}`}
        >
          <Picture source={picture} caption="input" />
          {heatMap && <Picture source={heatMap} caption="doubt" />}
          {maps.map((each) => (
            <Picture key={each.name} source={each.picture} caption={each.name} />
          ))}
          {reconstructions.map((each) => (
            <Picture key={each.class} source={each.picture} caption={`as ${each.class}`} />
          ))}
        </div>
      )}
      {columns.map(({ name, value, share }) => (
        <div key={name} className="grid grid-cols-[1fr_5rem_2.5rem] items-center gap-2">
          <span className="truncate" title={name}>
            {name} <span className="text-muted">{value ?? 'missing'}</span>
          </span>
          <span className="h-2 rounded-sm bg-accent" style={{ width: `${100 * share}%` }} />
          <span className="text-right text-muted tabular-nums">{(100 * share).toFixed(0)}%</span>
        </div>
      ))}
    </figure>
  );
}

function Picture({ source, caption }: { source: string; caption: string }): ReactNode {
  return (
    <div className="min-w-0">
      <img src={source} alt={caption} className="w-full rounded [image-rendering:pixelated]" />
      <div aria-hidden className="truncate text-center text-xs text-muted" title={caption}>
        {caption}
      </div>
    </div>
  );
}
