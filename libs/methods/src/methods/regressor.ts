import { defineMethod } from '../method.ts';
import { backbone } from '../networks/backbones.ts';
import { regressorOptions } from '../options.ts';
import { fitRegression, meanLayer, predictRegression } from '../regression.ts';

export const regressor = defineMethod({
  name: 'regressor',
  description: 'A plain network that predicts a number, and the variance of its error.',
  tasks: ['regression'],
  options: regressorOptions,
  scores: { variance: 'The expected squared error.' },
  errorScore: 'variance',
  oodScore: 'variance',

  fit(context) {
    const features = backbone(context.input, context.options).named('features');
    features.dense(1).named('mean');
    return fitRegression(context, features, meanLayer);
  },

  predict: (output, _, unit) => predictRegression(output, meanLayer, unit),
});
