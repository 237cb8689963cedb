import { departureText, MonitorDocument, type Period } from '@credence/client';
import type { ReactNode } from 'react';

import { useAddress } from '../shell/address.ts';
import { useQuery } from '../shell/api.ts';
import { Badge } from '../ui/badge.tsx';
import { Picker, type Choice } from '../ui/form.tsx';
import { Card } from '../ui/layout.tsx';
import { VersionLink } from '../ui/links.tsx';
import { Loaded } from '../ui/states.tsx';
import { Prose, Table } from '../ui/table.tsx';
import { when } from '../ui/text.ts';
import { Traffic } from './traffic.tsx';

const PERIODS: Choice[] = [['', 'automatic'], 'minute', 'hour', 'day', 'week', 'month'];

export function Monitor({ model, aliases }: { model: string; aliases: string[] }): ReactNode {
  const { project, query, set } = useAddress();
  const alias =
    [query.get('alias'), 'production', aliases[0]].find((each) => aliases.includes(each ?? '')) ??
    undefined;
  const period = query.get('period') as Period | null;
  const found = useQuery(MonitorDocument, alias ? { project, model, alias, period } : null, {
    refreshInterval: 10_000,
  });
  if (!alias)
    return (
      <Card
        title="Monitoring"
        hint="What an alias answers online is shown here. No version holds one yet."
      />
    );
  const alerting = found.data?.monitor.departure && <Badge tone="bad">alert</Badge>;
  return (
    <Card
      title={<>Monitoring {alerting}</>}
      hint="What the alias has answered online. No input is kept."
      actions={
        <>
          <Picker
            label="Alias"
            of={aliases}
            value={alias}
            onPick={(value) => set({ alias: value })}
          />
          <Picker
            label="Period"
            of={PERIODS}
            value={period ?? ''}
            onPick={(value) => set({ period: value })}
          />
        </>
      }
    >
      <Loaded of={found}>
        {({ monitor }) =>
          monitor.series.length === 0 ? (
            <p className="text-muted">
              Nothing yet. Have a program send the query “predict” for {model}@{alias}.
            </p>
          ) : (
            <>
              <Traffic period={monitor.period} series={monitor.series} />
              <Table
                label="Alerts"
                rows={monitor.alerts}
                empty="There were no alerts."
                columns={[
                  ['When', ({ at }) => when(at)],
                  [
                    'Alert',
                    ({ departure }) =>
                      departure ? (
                        <Badge tone="bad">raised</Badge>
                      ) : (
                        <Badge tone="good">ended</Badge>
                      ),
                  ],
                  ['Version', ({ version }) => <VersionLink to={version} />],
                  ['Finding', (alert) => <Prose>{departureText(alert)}</Prose>],
                ]}
              />
            </>
          )
        }
      </Loaded>
    </Card>
  );
}
