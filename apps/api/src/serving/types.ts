import { verdict, type Period, type ResultFormat, type Verdict } from '@credence/contracts';
import type { Row } from '@credence/registry';
import { GraphQLScalarType } from 'graphql';
import { GraphQLJSONObject } from 'graphql-scalars';
import { ArgsType, Float, ID, InputType, Int, ObjectType, registerEnumType } from 'type-graphql';

import { Interval, Reconstruction } from '../evaluations/examples.ts';
import { Thresholds } from '../evaluations/types.ts';
import { MODEL_REFERENCE } from '../graphql/common.ts';
import { Has, MayHave } from '../graphql/fields.ts';
import { ModelVersion } from '../models/types.ts';
import { Periods, TrafficPeriod, TrafficSummary } from '../monitoring/types.ts';

const NumbersByName = new GraphQLScalarType({
  name: 'NumbersByName',
  description: 'A JSON object whose values are numbers.',
});
const Prediction = new GraphQLScalarType({
  name: 'Prediction',
  description: 'A class as a string, a number, or an enlarged image as a PNG data URL.',
});

export const ResultFormats = { CSV: 'csv', PARQUET: 'parquet', JSON: 'json' } satisfies Record<
  string,
  ResultFormat
>;
registerEnumType(ResultFormats, {
  name: 'ResultFormat',
  description: 'How the results of scoring a file are written.',
});

@ObjectType({ description: 'What a version says of one row or image.', simpleResolvers: true })
class Answer {
  @Has(() => Prediction, 'Read its verdict before acting on it.') prediction!: string | number;
  @MayHave(() => NumbersByName, 'Of each class.') probabilities!: object | null;
  @Has(() => NumbersByName, 'Every score of the version. Higher means less certain.')
  scores!: object;
  @MayHave(() => verdict.enum, 'Null with too few calibration rows, which is not an accept.')
  verdict!: Verdict | null;
  @MayHave(
    () => [String],
    'Classes that hold the true one, but for a share `alpha` of familiar rows.',
  )
  conformalSet!: string[] | null;
  @MayHave(() => Interval, 'The same for a number.') interval!: Interval | null;
  @MayHave(() => NumbersByName, "With `explain`, for a row: each column's share of the blame.")
  explanation!: object | null;
  @MayHave(() => String, 'With `explain`, for an image: a PNG data URL.') heatMap!: string | null;
  @MayHave(
    () => [Reconstruction],
    'With `explain`, if the method rebuilds images: by the most probable classes.',
  )
  reconstructions!: object[] | null;
}

@ObjectType({ description: 'The rates at which a version answers.' })
class ServedPoint {
  @Has(() => Float, 'The share of familiar rows that may be called unfamiliar.')
  falseAlarmRate!: number;
  @Has(() => Float, 'How often a conformal set or interval may miss the label.') alpha!: number;
  @MayHave(() => Float, 'The error score above which a row is ambiguous, if a target error set it.')
  abstentionThreshold!: number | null;
}

@ObjectType({ description: "What holds for all of a version's answers." })
class Standing {
  @MayHave(() => Thresholds, 'Null with too few calibration rows for the rate.')
  thresholds!: Thresholds | null;
  @MayHave(() => String, 'The kind that `explain` gives. Null if there is none.') explanation!:
    | string
    | null;
  @Has(() => [String], 'Reasons to doubt the answers.') warnings!: string[];
}

@ObjectType({ description: "One version's answers to a request." })
export class Predictions extends Standing {
  @Has(() => [Answer], 'In the order of the rows or images.') answers!: object[];
  @Has(() => ModelVersion, 'The one that answered.') version!: Row.ModelVersion;
  @Has(() => ServedPoint, 'From which the thresholds follow.') operatingPoint!: ServedPoint;
}

@ObjectType({ description: 'A row that could not be scored.' })
class RowFault {
  @Has(() => Int, 'Counted from 1, without the header or blank lines.') row!: number;
  @Has(() => String, 'The cause.') message!: string;
}

@ObjectType({ description: 'A file that has been scored.' })
export class Scoring extends Standing {
  @Has(() => String, 'From which to GET the results, for 7 days.') resultsPath!: string;
  @Has(() => Int, 'Those that could not be scored too.') rows!: number;
  @Has(() => Int, 'Each has an `error` in the results, and no answer.') badRows!: number;
  @Has(() => [RowFault], 'The first 10 of those.') faults!: RowFault[];
  @Has(() => TrafficSummary, 'Of the whole file.') overall!: object;
  @MayHave(() => Periods, 'Of the series. Null with no time column.') period!: Period | null;
  @Has(() => [TrafficPeriod], 'The periods that have rows, from the earliest.') series!: object[];
}

const UNLESS_ALIAS = "Not with an alias. By default, the version's own.";

@ArgsType()
@InputType({ description: 'Who is to answer, and how.' })
export class Serving {
  @Has(() => String, "The project's name.", 'default') project!: string;
  @Has(() => String, MODEL_REFERENCE) version!: string;
  @Has(() => Boolean, 'Adds an explanation to each answer.', false) explain!: boolean;
  @MayHave(() => Float, `The share of familiar rows that may be called unfamiliar. ${UNLESS_ALIAS}`)
  falseAlarmRate?: number | null;
  @MayHave(() => Float, `How often a conformal set or interval may miss the label. ${UNLESS_ALIAS}`)
  alpha?: number | null;
  @MayHave(() => Float, 'The error score above which a row is ambiguous. Not with an alias.')
  abstentionThreshold?: number | null;
}

@ArgsType()
export class PredictArgs extends Serving {
  @MayHave(
    () => [GraphQLJSONObject],
    'Up to 1,000, each with every column that the model reads. Null is a missing value.',
  )
  rows?: Record<string, unknown>[] | null;
  @MayHave(() => [String], 'Up to 32 image files, each in base64 or as a data URL.') images?:
    | string[]
    | null;
}

@InputType({
  description: 'A file to score. A column is a name or, failing that, a position counted from 1.',
})
export class FileScoreInput extends Serving {
  @Has(
    () => ID,
    'From `PUT /projects/PROJECT/uploads`: anything that `datasetAdd` takes, or one image.',
  )
  uploadId!: string;
  @Has(() => ResultFormats, 'Of the results.', 'csv') format!: ResultFormat;
  @MayHave(
    () => String,
    'The column to copy to the results. By default, one that is named like an id.',
  )
  id?: string | null;
  @MayHave(() => String, 'A column of dates or times, by which to make a series.') time?:
    | string
    | null;
  @MayHave(() => Periods, 'Of that series. By default, the shortest of which there are at most 60.')
  period?: Period | null;
  @MayHave(() => String, 'Of a workbook with several tables.') sheet?: string | null;
  @Has(() => String, 'What messages call the file, and the id of a single image.', 'The file')
  name!: string;
}
