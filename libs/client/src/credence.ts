// The entry point of `credence/client`.
import { Client, type RunState, type Uploadable } from './client.ts';
import * as api from './generated/operations.ts';

export { ApiError, Client, type RunState, type Uploadable } from './client.ts';

export interface Connection {
  /** By default, that of `credence up`. */
  url?: string | undefined;
  /** With none, a browser's session is used. */
  apiKey?: string | undefined;
  project?: string | undefined;
}

/** A job that the server has queued. It goes on whether or not anyone waits. */
export interface Run<Result> {
  id: string;
  /** Throws an `ApiError` unless the run succeeds. */
  wait(onProgress?: (state: RunState) => void): Promise<Result>;
  cancel(): Promise<void>;
}

export type DatasetVersion = api.DatasetFactsFragment;
export type Evaluation = NonNullable<api.EvaluatedQuery['run']['evaluation']>;
export type Scoring = api.ScoringFactsFragment;
export type Comparison = api.ComparisonQuery['comparison'];
export type Promotion = api.PromotionFactsFragment;
export type AliasMove = api.MoveFactsFragment;
export type Predictions = api.PredictQuery['predict'];
export type Monitor = api.MonitorQuery['monitor'];

/** An operation's input, less what the method supplies. */
type Options<Input, Given extends string = never> = Omit<Input, 'project' | 'uploadId' | Given>;

/** One project of a server. For anything else, `client.request` takes GraphQL. */
export class Credence {
  readonly client: Client;
  readonly project: string;

  constructor({ url = 'http://127.0.0.1:4000', apiKey, project = 'default' }: Connection = {}) {
    this.client = new Client(url, apiKey);
    this.project = project;
  }

  /** @param file A file, or a zip of a folder. In Node, `fs.openAsBlob` streams one. */
  async addDataset(
    file: Uploadable,
    options: Options<api.DatasetAddInput>,
  ): Promise<Run<DatasetVersion>> {
    const submitted = await this.client.mutate(
      api.DatasetAddDocument,
      await this.#withUpload(file, options),
    );
    return this.#run(
      submitted,
      async (id) => (await this.client.request(api.IngestedDocument, { id })).run.datasetVersion!,
    );
  }

  async train(options: Options<api.ModelTrainInput>): Promise<Run<Evaluation>> {
    return this.#measuring(await this.client.mutate(api.ModelTrainDocument, this.#input(options)));
  }

  async importModel(
    file: Uploadable,
    options: Options<api.ModelImportInput>,
  ): Promise<Run<Evaluation>> {
    return this.#measuring(
      await this.client.mutate(api.ModelImportDocument, await this.#withUpload(file, options)),
    );
  }

  async evaluate(options: Options<api.VersionEvaluateInput>): Promise<Run<Evaluation>> {
    return this.#measuring(
      await this.client.mutate(api.VersionEvaluateDocument, this.#input(options)),
    );
  }

  async compare(
    versions: string[],
    options: Options<api.ComparisonQueryVariables, 'versions'> = {},
  ): Promise<Comparison> {
    return (
      await this.client.request(api.ComparisonDocument, {
        ...options,
        versions,
        project: this.project,
      })
    ).comparison;
  }

  /** It does not throw if a gate fails: read the `status`. */
  async promote(
    version: string,
    alias: string,
    options: Options<api.PromotionRequestInput, 'version' | 'alias'> = {},
  ): Promise<Promotion> {
    return (
      await this.client.mutate(
        api.PromotionRequestDocument,
        this.#input({ ...options, version, alias }),
      )
    ).promotion!;
  }

  async approve(number: number, comment?: string): Promise<Promotion> {
    return (
      await this.client.mutate(api.PromotionApproveDocument, this.#input({ number, comment }))
    ).promotion!;
  }

  /** For an alias that is not protected. */
  async setAlias(version: string, alias: string): Promise<AliasMove> {
    return (await this.client.mutate(api.AliasSetDocument, this.#input({ version, alias }))).move!;
  }

  async rollBack(model: string, alias: string, reason?: string): Promise<AliasMove> {
    return (
      await this.client.mutate(api.AliasRollBackDocument, this.#input({ model, alias, reason }))
    ).move!;
  }

  /** Takes `rows`, or `images` in base64. */
  async predict(
    version: string,
    request: Options<api.PredictQueryVariables, 'version'>,
  ): Promise<Predictions> {
    return (
      await this.client.request(api.PredictDocument, { ...request, version, project: this.project })
    ).predict;
  }

  /** `client.download` streams the result's `resultsPath`. */
  async scoreFile(
    version: string,
    file: Uploadable,
    options: Options<api.FileScoreInput, 'version'> = {},
  ): Promise<Run<Scoring>> {
    const submitted = await this.client.mutate(
      api.FileScoreDocument,
      await this.#withUpload(file, { ...options, version }),
    );
    return this.#run(
      submitted,
      async (id) => (await this.client.request(api.ScoredDocument, { id })).run.scoring!,
    );
  }

  async monitor(
    model: string,
    alias: string,
    options: Options<api.MonitorQueryVariables, 'model' | 'alias'> = {},
  ): Promise<Monitor> {
    return (
      await this.client.request(api.MonitorDocument, {
        ...options,
        model,
        alias,
        project: this.project,
      })
    ).monitor;
  }

  #input<Given>(given: Given): { input: Given & { project: string } } {
    return { input: { ...given, project: this.project } };
  }

  async #withUpload<Given>(
    file: Uploadable,
    given: Given,
  ): Promise<{ input: Given & { project: string; uploadId: string } }> {
    return this.#input({ ...given, uploadId: await this.client.upload(this.project, file) });
  }

  #measuring(submitted: api.SubmittedFragment): Run<Evaluation> {
    return this.#run(
      submitted,
      async (id) => (await this.client.request(api.EvaluatedDocument, { id })).run.evaluation!,
    );
  }

  #run<Result>(
    { run }: api.SubmittedFragment,
    resultOf: (id: string) => Promise<Result>,
  ): Run<Result> {
    const { client } = this;
    const { id } = run!;
    return {
      id,
      async wait(onProgress) {
        await client.waitForRun(id, onProgress);
        return resultOf(id);
      },
      async cancel() {
        await client.mutate(api.RunCancelDocument, { id });
      },
    };
  }
}
