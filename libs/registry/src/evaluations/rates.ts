import { badInput, DEFAULT_OPERATING_POINT, type OperatingPoint } from '@credence/contracts';

export type Rates = Partial<OperatingPoint>;

export function checkRates(given: Rates): OperatingPoint {
  const { falseAlarmRate, alpha } = { ...DEFAULT_OPERATING_POINT, ...given };
  for (const [name, rate] of Object.entries({
    'The false-alarm rate': falseAlarmRate,
    Alpha: alpha,
  })) {
    if (!(rate > 0 && rate < 1))
      throw badInput(`${name} is a share between 0 and 1, such as 0.05, but got ${rate}.`);
  }
  return { falseAlarmRate, alpha };
}
