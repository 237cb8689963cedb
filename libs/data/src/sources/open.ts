import { badInput, quoteAll } from '@credence/contracts';

import { openZip, type Member } from './archives.ts';
import { unwrap } from './formats.ts';
import { isImage, openImageFolder } from './images/folders.ts';
import { isIdx, openIdxFile, openIdxFolder } from './images/idx.ts';
import { openNpz } from './images/npz.ts';
import type { Intake, Source } from './source.ts';
import { isTable, openTable, openTableFolder } from './tables/open.ts';
import { isWorkbook } from './tables/workbook.ts';

/** Opens whatever a user uploaded. A folder arrives as a zip. */
export async function openSource(intake: Intake, path: string): Promise<Source> {
  const file = await unwrap(intake.db, path);
  if (file.format === 'idx') return openIdxFile(intake, file.path);
  if (file.format !== 'zip') return openTable(intake, file);

  using archive = await openZip(file.path);
  const { members } = archive;
  const those = (test: (member: Member) => boolean): Member[] => members.filter(test);
  if (isWorkbook(members)) return await openTable(intake, file);
  if (members.some(isIdx)) return await openIdxFolder(intake, those(isIdx));
  if (members.some(isImage)) return await openImageFolder(intake, members);
  if (members.some(isArray)) return await openNpz(intake, those(isArray));
  if (members.some(isTable)) return await openTableFolder(intake, those(isTable));
  throw badInput(
    members.length === 0
      ? 'The folder or archive is empty.'
      : `Found no table and no images among ${quoteAll(
          members.map(({ name }) => name),
          5,
        )}. If one of these is your data, add that file itself.`,
  );
}

const isArray = ({ name }: Member): boolean => name.endsWith('.npy');
