import { HolderDocument, PromotionDocument, type Client } from '@credence/client';
import { DEFAULT_OPERATING_POINT, parseModelReference } from '@credence/contracts';

/** The options of `predict` with which a bundle gives the verdicts of the alias that `reference` names, if its promotion pinned any. */
export async function pinnedOptions(
  client: Client,
  project: string,
  reference: string,
): Promise<string[]> {
  const { name: model, alias } = parseModelReference(reference);
  if (!alias) return [];
  const { holder } = await client.request(HolderDocument, { project, model, alias });
  if (!holder?.promotion) return [];
  const { number } = holder.promotion;
  const { rules, abstentionThreshold } = (
    await client.request(PromotionDocument, { project, number })
  ).promotion;
  const { falseAlarmRate, alpha } = rules.operatingPoint;
  return [
    falseAlarmRate !== DEFAULT_OPERATING_POINT.falseAlarmRate &&
      `--false-alarm-rate ${falseAlarmRate}`,
    alpha !== DEFAULT_OPERATING_POINT.alpha && `--alpha ${alpha}`,
    abstentionThreshold !== null && `--abstention-threshold ${abstentionThreshold}`,
  ].filter((option) => option !== false);
}
