import type { ReactNode } from 'react';

import { Checks, Entry, Fields, Select, type Choice, type Values } from '../ui/form.tsx';
import { count, setting, taskName } from '../ui/text.ts';
import { useDatasets, type DatasetChoice } from './choices.ts';

// The parts that the forms for training, importing and evaluating share.

export const datasetChoices = (datasets: DatasetChoice[]): Choice[] =>
  datasets.map(({ reference, profile }) => [
    reference,
    `${reference} (${taskName(profile.task)}, ${count(profile.rows)})`,
  ]);

export const versionChoices = (versions: { reference: string; method: string }[]): Choice[] =>
  versions.map(({ reference, method }) => [reference, `${reference} (${method})`]);

export function OodSets({ beside }: { beside: string | undefined }): ReactNode {
  const datasets = useDatasets();
  const isImages = ({ profile }: DatasetChoice): boolean => profile.images !== null;
  const own = datasets.find(({ reference }) => reference === beside);
  const others = datasets.filter(
    (each) =>
      own &&
      each.reference.split('@')[0] !== beside?.split('@')[0] &&
      isImages(each) === isImages(own),
  );
  return (
    <Checks
      label="OOD sets"
      hint="Data that the version should find unfamiliar. It is only ever tested on them."
      name="ood"
      of={others.map(({ reference }) => reference)}
    />
  );
}

export function Rates({
  given,
}: {
  given?: { falseAlarmRate: number; alpha: number } | undefined;
}): ReactNode {
  const share = { type: 'number', min: 0, max: 1, placeholder: '0.05' };
  return (
    <>
      <Entry
        label="False-alarm rate"
        name="falseAlarmRate"
        defaultValue={given?.falseAlarmRate}
        hint="The share of familiar rows that may be called unfamiliar."
        {...share}
      />
      <Entry
        label="Alpha"
        name="alpha"
        defaultValue={given?.alpha}
        hint="How often a conformal set or interval may miss the truth."
        {...share}
      />
    </>
  );
}

export const ratesOf = ({
  number,
}: Values): { falseAlarmRate?: number | undefined; alpha?: number | undefined } => ({
  falseAlarmRate: number('falseAlarmRate'),
  alpha: number('alpha'),
});

interface Option {
  description: string;
  default: unknown;
  type?: string;
  enum?: string[];
  minimum?: number;
  maximum?: number;
}

export const OPTION = 'option:';

/** A field for each option's JSON Schema. One that is left empty keeps its default, which it shows. */
export function OptionFields({
  of,
  preset = {},
}: {
  of: Record<string, unknown>;
  preset?: Record<string, unknown> | undefined;
}): ReactNode {
  const field = ([name, option]: [string, Option]): ReactNode => {
    const usual = setting(preset[name] ?? option.default);
    const common = { label: name, name: OPTION + name, hint: option.description };
    const choices = option.type === 'boolean' ? ['true', 'false'] : option.enum;
    if (choices)
      return <Select key={name} {...common} of={[['', `${usual} (default)`], ...choices]} />;
    const numeric = ['integer', 'number'].includes(option.type ?? '') && {
      type: 'number',
      min: option.minimum,
      max: option.maximum,
    };
    return <Entry key={name} {...common} placeholder={usual} {...numeric} />;
  };
  return <Fields>{Object.entries(of as Record<string, Option>).map(field)}</Fields>;
}
