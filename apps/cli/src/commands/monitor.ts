import { MonitorDocument } from '@credence/client';
import { parseModelReference, type Period } from '@credence/contracts';

import { connect } from '../connect.ts';
import { parseMoment, parseStart } from '../moments.ts';
import { inProject, periodOption, type CommonOptions } from '../options.ts';
import { print, table, when } from '../terminal/output.ts';
import { departureText, seriesText } from '../terminal/traffic.ts';

interface MonitorOptions extends CommonOptions {
  period?: Period;
  from?: string;
  to?: string;
}

export const monitor = inProject(
  'monitor',
  'show the verdicts and scores of what an alias has answered, and its alerts',
)
  .argument('<model>', 'NAME, or NAME@alias')
  .argument('[alias]', 'by default, production')
  .addOption(periodOption)
  .option('--from <time>', 'such as 2027-01-31 or 2027-01-31T14:00Z', parseStart)
  .option('--to <time>', 'by default, now', parseMoment)
  .action(async (reference: string, given: string | undefined, options: MonitorOptions) => {
    const { project, period, from, to } = options;
    const { name: model, number, alias = given ?? 'production' } = parseModelReference(reference);
    if (number !== undefined)
      throw new Error(`Only aliases are monitored. Name one, such as ${model}@production.`);
    if (given !== undefined && given !== alias)
      throw new Error(`Name one alias: ${model}@${alias} or ${model}@${given}.`);
    const { monitor: found } = await connect().request(MonitorDocument, {
      project,
      model,
      alias,
      period,
      from,
      to,
    });
    print(options, found, () => {
      if (found.series.length === 0)
        return `${model}@${alias} answered nothing online in that time.`;
      const alerts = found.alerts.map((each) => [
        when(each.at),
        each.version,
        each.departure ? 'alert' : 'ended',
        departureText(each),
      ]);
      return `${seriesText(found.period, found.series)}\n\n${table(alerts) || 'There were no alerts.'}`;
    });
  });
