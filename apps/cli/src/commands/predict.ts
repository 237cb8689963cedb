import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { basename, extname } from 'node:path';
import { pipeline } from 'node:stream/promises';

import { VersionDocument } from '@credence/client';
import {
  plural,
  quote,
  resultFormat,
  scoringOptions,
  servedPoint,
  type Period,
  type ResultFormat,
  type ServedPoint,
} from '@credence/contracts';
import { Option } from 'commander';

import { connect } from '../connect.ts';
import { checkWritable, save } from '../download.ts';
import {
  inProject,
  periodOption,
  share,
  signedNumber,
  VERSION,
  type RunOptions,
} from '../options.ts';
import { rowsOf, savePictures, type ResultRow } from '../scoring/rows.ts';
import {
  isBundle,
  scoreHere,
  scoreOnServer,
  submit,
  type Scored,
  type Scoring,
} from '../scoring/scorers.ts';
import { answersText } from '../terminal/answers.ts';
import { paragraphs, print, table, warn } from '../terminal/output.ts';
import { departureText, seriesText, verdictsText } from '../terminal/traffic.ts';

const SHOWN_ROWS = 20;
const SOME_ROWS_FAILED = 2;

interface PredictOptions extends RunOptions, Partial<ServedPoint> {
  out?: string;
  pictures?: string;
  explain?: true;
  time?: string;
  period?: Period;
}

export const predict = inProject(
  'predict',
  'give every row of a file a prediction, scores and a verdict',
)
  .argument('<version>', `${VERSION}; or a bundle's file, which needs no server`)
  .argument('<file>', 'a file or folder that "dataset add" would take, or one image')
  .option('--out <file>', 'save the results as .csv, .parquet or .json')
  .option('--explain', "add each column's share of the blame, or a heat map")
  .option(
    '--pictures <folder>',
    'save heat maps and enlarged images as PNG files in an empty folder',
  )
  .option('--id <column>', 'copied to the results; by default, one that is named like an id')
  .option('--time <column>', 'show the verdicts and scores over time')
  .addOption(periodOption)
  .option('--sheet <name>', 'of a workbook with several tables')
  .addOption(
    new Option('--detach', "print the run's id without waiting; its results are CSV").conflicts([
      'out',
      'pictures',
    ]),
  )
  .optionsGroup(
    "In place of a version's own operating point, or a bundle's 0.05, but not of an alias's:",
  )
  .option('--false-alarm-rate <share>', 'of familiar rows that may be called unfamiliar', share)
  .option('--alpha <share>', 'of conformal sets or intervals that may miss the label', share)
  .option(
    '--abstention-threshold <score>',
    'the error score above which a row is ambiguous',
    signedNumber,
  )
  .addHelpText(
    'after',
    `\nExits with ${SOME_ROWS_FAILED} if some rows could not be scored. Each has an "error" in the results.`,
  )
  .action(async (version: string, file: string, options: PredictOptions) => {
    const scoring = plan(version, file, options);
    const client = isBundle(version) ? undefined : connect();
    // Before the upload, which may be long.
    await client?.request(VersionDocument, { project: options.project, reference: version });
    if (options.detach) {
      if (!client) throw new Error('--detach needs a server, and a bundle is run here.');
      const run = await submit(client, scoring);
      return print(options, { run }, () => run);
    }
    await using scored = await (client ? scoreOnServer(client, scoring) : scoreHere(scoring));
    await deliver(scored, options);
    conclude(scored);
  });

function plan(version: string, file: string, options: PredictOptions): Scoring {
  const { project, out, pictures, time, period, detach } = options;
  if (period && !time) throw new Error('--period needs --time.');
  const format = out === undefined ? (detach ? 'csv' : 'json') : formatOf(out, [version, file]);
  if (pictures !== undefined) {
    if (format !== 'json')
      throw new Error(
        '--pictures needs results in JSON. Leave --out out, or end its name in .json.',
      );
    if (existsSync(pictures) && readdirSync(pictures).length > 0)
      throw new Error(`${quote(pictures)} is not empty. Name a new folder for the pictures.`);
  }
  const given = servedPoint.keyof().options.filter((name) => name in options);
  return {
    project,
    version,
    file,
    options: scoringOptions.parse({ ...options, format, name: basename(file) }),
    rates: Object.fromEntries(given.map((name) => [name, options[name]])),
  };
}

function formatOf(out: string, inputs: string[]): ResultFormat {
  checkWritable(out);
  if (
    existsSync(out) &&
    inputs.some((input) => existsSync(input) && realpathSync(input) === realpathSync(out))
  )
    throw new Error(`--out would replace ${quote(out)}, which is being read. Name another file.`);
  const { data } = resultFormat.safeParse(extname(out).slice(1).toLowerCase());
  if (data) return data;
  throw new Error(
    `Cannot tell the format of ${quote(out)}. End its name in .csv, .parquet or .json.`,
  );
}

async function deliver(scored: Scored, options: PredictOptions): Promise<void> {
  const { version, run, summary } = scored;
  const { out, pictures } = options;
  if (pictures !== undefined)
    console.error(
      `Saved ${plural(await savePictures(rowsOf(scored.results()), pictures), 'picture')} in ${pictures}.`,
    );
  if (out !== undefined) await save(scored.results(), out);
  else if (options.json) return pipeline(scored.results(), process.stdout, { end: false });

  const shown: ResultRow[] = [];
  if (out === undefined && !summary.period)
    for await (const row of rowsOf(scored.results())) if (shown.push(row) === SHOWN_ROWS) break;
  const where =
    out === undefined
      ? shown.length < summary.rows
        ? '--out or --json gives every row.'
        : ''
      : `Saved as ${out}.`;
  print(options, { version, file: out, run, ...summary }, () =>
    paragraphs([
      summary.period
        ? seriesText(summary.period, summary.series)
        : shown.length > 0 && answersText(shown),
      table([
        [
          [
            `${version} scored ${plural(summary.overall.rows, 'row')}.`,
            verdictsText(summary.overall),
            where,
          ]
            .filter(Boolean)
            .join(' '),
        ],
      ]),
    ]),
  );
}

function conclude({ summary: { warnings, overall, badRows, rows, faults } }: Scored): void {
  warn([...warnings, ...(overall.departure === 'above' ? [departureText(overall)] : [])]);
  if (badRows === 0) return;
  const heading = `error: ${badRows.toLocaleString('en-US')} of ${plural(rows, 'row')} could not be scored. The others were.`;
  console.error(
    table([[heading], ...faults.map(({ row, message }) => [`  Row ${row}: ${message}`])]),
  );
  process.exitCode = SOME_ROWS_FAILED;
}
