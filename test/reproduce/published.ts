// The means that the two papers report, in the order of each table's columns here.

type Means = Record<string, number[]>;

export const PAPER: Record<
  'diabetes' | 'covid',
  Record<'prediction' | 'uncertainty' | 'explanation', Means>
> & { oct: Record<'prediction' | 'ood', Means> } = {
  diabetes: {
    prediction: {
      'reconstruction-net': [0.97, 0.92],
      softmax: [0.98, 0.93],
      'mc-dropout': [0.98, 0.93],
      'deep-ensemble': [0.98, 0.93],
      'posterior-network': [0.97, 0.92],
      bnn: [0.97, 0.91],
      evidential: [0.87, 0.95],
    },
    uncertainty: {
      'reconstruction-net aleatoric': [0.902, 0.008, 0, 0.001, 0.001, 0.001],
      'softmax entropy': [0.864, 0.007, 0, 0, 0.001, 0.001],
      'mc-dropout spread': [0.845, 0.008, 0, 0, 0.001, 0.002],
      'deep-ensemble spread': [0.733, 0.011, 0, 0.001, 0.005, 0.011],
      'posterior-network epistemic': [0.525, 0.02, 0.006, 0.016, 0.023, 0.028],
      'posterior-network aleatoric': [0.812, 0.009, 0.001, 0.001, 0.002, 0.003],
      'bnn spread': [-0.619, 0.214, 0.262, 0.222, 0.185, 0.136],
      'evidential vacuity': [0.942, 0.046, 0, 0.001, 0.006, 0.011],
    },
    explanation: {
      weighted: [0.272, 0.509, 0.599],
      integrated_gradients: [0.065, 0.221, 0.446],
      kernel_shap: [0.093, 0.247, 0.387],
    },
  },
  covid: {
    prediction: {
      'reconstruction-net': [0.95, 0.88],
      softmax: [0.95, 0.89],
      'mc-dropout': [0.95, 0.89],
      'deep-ensemble': [0.95, 0.89],
      'posterior-network': [0.96, 0.88],
      bnn: [0.91, 0.85],
      evidential: [0.92, 0.79],
    },
    uncertainty: {
      'reconstruction-net aleatoric': [0.823, 0.028, 0.005, 0.006, 0.007, 0.012],
      'softmax entropy': [0.664, 0.03, 0.003, 0.016, 0.022, 0.032],
      'mc-dropout spread': [0.639, 0.032, 0.004, 0.018, 0.029, 0.042],
      'deep-ensemble spread': [0.603, 0.03, 0.011, 0.02, 0.032, 0.04],
      'posterior-network epistemic': [0.313, 0.038, 0.021, 0.034, 0.041, 0.051],
      'posterior-network aleatoric': [0.69, 0.029, 0.016, 0.022, 0.032, 0.039],
      'bnn spread': [0.03, 0.132, 0.104, 0.159, 0.161, 0.132],
      'evidential vacuity': [0.674, 0.115, 0.238, 0.073, 0.058, 0.045],
    },
    explanation: {
      weighted: [0.437, 0.604, 0.646],
      integrated_gradients: [0.163, 0.355, 0.436],
      kernel_shap: [0.102, 0.193, 0.262],
    },
  },
  // OCTMNIST, against OCTDL-IN, OCTDL-OUT and ChestMNIST.
  oct: {
    prediction: {
      'reconstruction-net': [0.99, 0.91],
      softmax: [0.99, 0.88],
      'mc-dropout': [0.99, 0.88],
      'deep-ensemble': [0.99, 0.89],
      'posterior-network': [0.94, 0.8],
      bnn: [0.99, 0.87],
      evidential: [0.96, 0.83],
    },
    ood: {
      'reconstruction-net distributional': [0.783, 0.866, 1],
      'softmax entropy': [0.674, 0.386, 0.826],
      'mc-dropout spread': [0.661, 0.392, 0.844],
      'deep-ensemble spread': [0.739, 0.497, 0.9],
      'posterior-network epistemic': [0.565, 0.483, 0.47],
      'posterior-network aleatoric': [0.625, 0.492, 0.5],
      'bnn spread': [0.742, 0.734, 0.896],
      'evidential vacuity': [0.633, 0.669, 0.76],
    },
  },
};

export const POSTER: Record<'glv2' | 'ham' | 'ood', Means> & {
  upscaling: Record<'Set5' | 'Set14' | 'BSD100' | 'brain-mri', Means>;
} = {
  glv2: {
    'cupid aleatoric': [0.87, 0.018, 0.941],
    'cupid epistemic': [0.769, 0.034, 0.701],
    'mc-dropout spread': [0.768, 0.027, 0.888],
    'rate-in rate_in': [0.815, 0.024, 0.816],
    'igrue igrue': [0.642, 0.058, 0.199],
    'posterior-network aleatoric': [0.671, 0.182, 0.641],
    'posterior-network epistemic': [0.559, 0.238, 0.284],
    'bnn spread': [0.829, 0.025, 0.954],
    'evidential vacuity': [0.503, 0.192, 0.803],
  },
  ham: {
    'cupid aleatoric': [0.769, 0.067, 0.722],
    'cupid epistemic': [0.855, 0.047, 0.907],
    'mc-dropout spread': [0.829, 0.076, 0.861],
    'rate-in rate_in': [0.846, 0.048, 0.915],
    'igrue igrue': [0.548, 0.157, 0.027],
    'posterior-network aleatoric': [0.793, 0.142, 0.764],
    'posterior-network epistemic': [0.751, 0.158, 0.698],
    'bnn spread': [0.793, 0.096, 0.821],
    'evidential vacuity': [0.837, 0.082, 0.874],
  },
  // GLV2, against ACRIMA and CIFAR-10.
  ood: {
    'cupid aleatoric': [0.717, 0.661, 0.983, 0.998],
    'cupid epistemic': [0.978, 0.984, 0.898, 0.991],
    'mc-dropout spread': [0.869, 0.816, 0.887, 0.986],
    'rate-in rate_in': [0.363, 0.39, 0.62, 0.927],
    'igrue igrue': [0.941, 0.944, 0.978, 0.998],
    'posterior-network aleatoric': [0.549, 0.487, 0.657, 0.952],
    'posterior-network epistemic': [0.685, 0.654, 0.773, 0.976],
    'bnn spread': [0.708, 0.699, 0.643, 0.959],
    'evidential vacuity': [0.68, 0.685, 0.66, 0.963],
  },
  // Its UCE is on another scale, and so is left out. The last set is IXI there.
  upscaling: {
    Set5: {
      aleatoric: [0.528, 0.01],
      epistemic: [0.416, 0.018],
      bayescap: [0.485, 0.01],
      in_rotate: [0.493, 0.01],
      in_noise: [0.37, 0.019],
      med_dropout: [0.219, 0.03],
      med_noise: [0.312, 0.022],
    },
    Set14: {
      aleatoric: [0.527, 0.012],
      epistemic: [0.449, 0.019],
      bayescap: [0.422, 0.012],
      in_rotate: [0.49, 0.013],
      in_noise: [0.354, 0.022],
      med_dropout: [0.271, 0.024],
      med_noise: [0.293, 0.022],
    },
    BSD100: {
      aleatoric: [0.536, 0.012],
      epistemic: [0.464, 0.018],
      bayescap: [0.427, 0.011],
      in_rotate: [0.465, 0.012],
      in_noise: [0.353, 0.022],
      med_dropout: [0.397, 0.02],
      med_noise: [0.293, 0.024],
    },
    'brain-mri': {
      aleatoric: [0.677, 0.004],
      epistemic: [0.734, 0.004],
      bayescap: [0.447, 0.004],
      in_rotate: [0.598, 0.004],
      in_noise: [0.461, 0.005],
      med_dropout: [0.57, 0.007],
      med_noise: [0.439, 0.006],
    },
  },
};
