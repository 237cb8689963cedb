import { badInput, DEFAULT_OPERATING_POINT, type OperatingPoint } from '@credence/contracts';

export type Rates = Partial<OperatingPoint>;

export function checkShare(name: string, share: number): number {
  if (share > 0 && share < 1) return share;
  throw badInput(`${name} is a share between 0 and 1, such as 0.05, but got ${share}.`);
}

export function checkRates(given: Rates): OperatingPoint {
  const { falseAlarmRate, alpha } = { ...DEFAULT_OPERATING_POINT, ...given };
  return {
    falseAlarmRate: checkShare('The false-alarm rate', falseAlarmRate),
    alpha: checkShare('Alpha', alpha),
  };
}
