package io.bennu.bench.results;

/** Whether an operation gave a figure, and if not, why. */
public enum Status {
  MEASURED,
  /** It was stopped. The figure is the limit, which the true time exceeds. */
  OVER_LIMIT,
  /** The contestant lacks what the operation needs. */
  UNABLE,
  /** It is outside the subset that the contestant runs. */
  LEFT_OUT,
  /** An error, or a wrong answer. */
  FAILED
}
