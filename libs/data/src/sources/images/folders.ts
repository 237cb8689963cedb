import { badInput, quote, quoteAll } from '@credence/contracts';

import type { Member } from '../archives.ts';
import { SPLIT_COLUMN, type Intake, type Source } from '../source.ts';
import { isTable } from '../tables/open.ts';
import { readLabelTable } from './label-table.ts';
import { hasSmallVersions, pairSizes } from './pairs.ts';
import { decodeImage } from './pixels.ts';
import { storeImages } from './store.ts';
import { classFolders, withoutWrappers, withSplits } from './tree.ts';

/** Formats that cannot be decoded are here too, so that they are refused and not passed over. */
export const isImage = ({ name }: Pick<Member, 'name'>): boolean =>
  /\.(jpe?g|jfif|png|webp|tiff?|gif|avif|bmp|hei[cf]|p[pgb]m|dcm)$/i.test(name);

/** Each image by its name alone. */
export const openImages = (
  intake: Intake,
  images: Pick<Member, 'name' | 'read'>[],
  warnings: string[] = [],
): Promise<Source> =>
  storeImages(
    intake,
    { names: ['image'], verbatim: [0], warnings },
    images.map((image) => ({
      cells: [image.name],
      load: async () => [
        await decodeImage(
          image.name,
          await image.read(),
          intake.options.task === 'super-resolution',
        ),
      ],
    })),
  );

const warnOfSkipped = (members: Member[]): string[] =>
  members.length > 0
    ? [
        `Skipped what is not an image: ${quoteAll(
          members.map(({ name }) => name),
          5,
        )}.`,
      ]
    : [];

export async function openImageFolder(intake: Intake, members: Member[]): Promise<Source> {
  const { options } = intake;
  if (intake.unlabelled)
    return openImages(
      intake,
      members.filter(isImage),
      warnOfSkipped(members.filter((each) => !isImage(each))),
    );
  const all = members
    .filter(isImage)
    .map((member) => ({ member, folders: member.name.split('/').slice(0, -1) }));
  const superResolution =
    options.task === 'super-resolution' || (options.task === null && hasSmallVersions(all));
  const pictures = withSplits(withoutWrappers(superResolution ? pairSizes(all) : all));

  // JSON beside images is nearly always something other than a table.
  const tables = superResolution
    ? []
    : members.filter((member) => isTable(member) && !/\.json$/i.test(member.name));
  // Class folders are the labels, unless the user asks for a table's columns.
  const byFolder =
    new Set(pictures.map(({ folders }) => folders[0])).size > 1 &&
    !(options.label ?? options.group ?? options.time);
  const fromTable = byFolder ? undefined : await readLabelTable(intake, tables, pictures);
  const annotation = fromTable ?? (superResolution ? undefined : classFolders(pictures));
  if (!annotation && tables[0]) {
    throw badInput(
      `There are images, and a table that does not name them: ${quote(tables[0].name)}. Add the table by itself, or take it out.`,
    );
  }
  const isSplit = pictures[0]!.split !== undefined && !annotation?.names.includes(SPLIT_COLUMN);

  const names = ['image', ...(annotation?.names ?? []), ...(isSplit ? [SPLIT_COLUMN] : [])];
  const label = annotation?.label === undefined ? undefined : annotation.label + 1;
  const task = superResolution ? 'super-resolution' : undefined;
  const skipped = members.filter(
    (member) => !isImage(member) && !(fromTable && tables.includes(member)),
  );
  const warnings = [...(annotation?.warnings ?? []), ...warnOfSkipped(skipped)];

  const items = pictures.map((picture) => ({
    cells: [
      picture.member.name,
      ...(annotation?.cellsOf(picture) ?? []),
      ...(isSplit ? [picture.split!] : []),
    ],
    load: () =>
      Promise.all(
        [picture.member, picture.small]
          .filter((each) => each !== undefined)
          .map(async (each) => decodeImage(each.name, await each.read(), superResolution)),
      ),
  }));
  return storeImages(
    intake,
    { names, verbatim: fromTable ? [0] : [...names.keys()], implied: { label, task }, warnings },
    items,
  );
}
