import { manifest as manifestSchema } from '@credence/contracts';

import { referenceOf } from '../models/versions.ts';
import type { Registry } from '../registry.ts';
import { decisions } from './decisions.ts';
import { data, facts } from './facts.ts';
import { asHtml, plain, section } from './markdown.ts';
import { evaluations } from './results.ts';

export const CardFormat = { MARKDOWN: 'MARKDOWN', HTML: 'HTML' } as const;

/** All that the record says of a version that the caller has already been given. */
export async function modelCard(
  { db }: Registry,
  id: string,
  format: keyof typeof CardFormat,
): Promise<string> {
  const version = await db.modelVersion.findUniqueOrThrow({
    where: { id },
    include: { model: true },
  });
  const manifest = manifestSchema.parse(version.manifest);
  const title = `Model card: ${referenceOf(version)}`;
  const markdown = section(
    1,
    title,
    ...[version.model.description, version.description]
      .flatMap((text) => text.split(/\n\s*\n/))
      .map(plain),
    await facts(db, version, manifest),
    await data(db, version),
    await evaluations(db, version, manifest),
    await decisions(db, version),
  );
  return format === 'HTML' ? asHtml(title, markdown) : `${markdown}\n`;
}
