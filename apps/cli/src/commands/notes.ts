import { writeFile } from 'node:fs/promises';

import {
  CardDocument,
  CommentAddDocument,
  ModelUpdateDocument,
  VersionUpdateDocument,
  type VersionUpdateInput,
} from '@credence/client';

import { connect } from '../connect.ts';
import { parseTag } from '../criteria.ts';
import { checkWritable } from '../download.ts';
import { inProject, repeatable, VERSION, type CommonOptions } from '../options.ts';
import { factsTable, print } from '../terminal/output.ts';
import { tagsText, tagValues } from '../terminal/version.ts';

async function update(
  options: CommonOptions,
  changes: Omit<VersionUpdateInput, 'project'>,
): Promise<void> {
  const { version } = await connect().mutate(VersionUpdateDocument, {
    input: { project: options.project, ...changes },
  });
  const { reference, description, tags } = version!;
  print(options, { version: reference, description, tags: tagValues(tags) }, () =>
    factsTable(reference, { Description: description, Tags: tagsText(tags) }),
  );
}

const tag = inProject('tag', "set or remove a version's tags")
  .argument('<version>', VERSION)
  .argument('[tags...]', 'each KEY or KEY=VALUE')
  .addOption(repeatable('--remove <key>', 'a tag to remove'))
  .action((version: string, tags: string[], options: CommonOptions & { remove: string[] }) =>
    update(options, { version, setTags: tags.map(parseTag), removeTags: options.remove }),
  );

const describe = inProject('describe', 'set the description of a model, or of one version')
  .argument('<name>', 'NAME for the model, or NAME@N')
  .argument('<text>')
  .action(async (name: string, description: string, options: CommonOptions) => {
    if (name.includes('@')) return update(options, { version: name, description });
    const { model } = await connect().mutate(ModelUpdateDocument, {
      input: { project: options.project, model: name, description },
    });
    print(options, model, () => factsTable(name, { Description: model!.description }));
  });

const comment = inProject('comment', 'comment on a version')
  .argument('<version>', VERSION)
  .argument('<text>')
  .action(async (version: string, text: string, options: CommonOptions) => {
    const made = await connect().mutate(CommentAddDocument, {
      input: { project: options.project, version, text },
    });
    print(
      options,
      made.comment,
      () => `Commented. "credence model show ${version}" has every comment.`,
    );
  });

const card = inProject('card', "print a version's model card, as Markdown")
  .argument('<version>', VERSION)
  .option('--html', 'as one HTML file that loads nothing')
  .option('--out <file>', 'save it; a name that ends in .html implies --html')
  .action(async (reference: string, options: CommonOptions & { html?: true; out?: string }) => {
    const { project, out } = options;
    if (out) checkWritable(out);
    const format = options.html || /\.html?$/i.test(out ?? '') ? 'HTML' : 'MARKDOWN';
    const { version } = await connect().request(CardDocument, { project, reference, format });
    if (out) await writeFile(out, version.card);
    print(options, { version: version.reference, card: version.card }, () =>
      out ? `Saved ${out}.` : version.card.trimEnd(),
    );
  });

export const noteCommands = [tag, describe, comment, card];
