import Link from 'next/link';
import type { ComponentProps, ReactNode } from 'react';

import { colourOf } from '../charts/colours.ts';
import { useAddress, type Address } from '../shell/address.ts';

interface Props extends Omit<ComponentProps<'a'>, 'href'> {
  page: string;
  with?: Parameters<Address['to']>[1];
}

export function To({ page, with: parameters, className = 'link', ...rest }: Props): ReactNode {
  return (
    <Link
      href={useAddress().to(page, parameters)}
      prefetch={false}
      className={className}
      {...rest}
    />
  );
}

export const Dot = ({ version }: { version: string }): ReactNode => (
  <span
    aria-hidden
    className="mr-[0.45em] inline-block size-[0.7em] rounded-full"
    style={{ background: colourOf(version) }}
  />
);

export const VersionLink = ({ to }: { to: string }): ReactNode => (
  <span className="whitespace-nowrap">
    <Dot version={to} />
    <To page="version" with={{ v: to }}>
      {to}
    </To>
  </span>
);

export const DatasetLink = ({ to }: { to: string }): ReactNode => (
  <To page="dataset" with={{ d: to }}>
    {to}
  </To>
);

export const modelOf = (reference: string): string => reference.split('@')[0]!;
