package io.bennu.bench.client;

import java.util.SplittableRandom;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.distribution.RejectionInversionZipfSampler;

/** Ranks from 0, of which the lowest are drawn most, with YCSB's exponent. */
public final class Zipf {
  private static final double EXPONENT = 0.99;
  private static final int MIN_SAMPLES = 1 << 12;
  private static final int MAX_SAMPLES = 1 << 21;

  private final Draws draws;

  /** Drawn beforehand, as a draw takes as long as a tenth of the quickest get. */
  private final int[] samples;

  public Zipf(int ranks, Draws draws) {
    this.draws = draws;
    UniformRandomProvider random = new SplittableRandom(draws.seed() + ranks)::nextLong;
    samples = RejectionInversionZipfSampler.of(random, ranks, EXPONENT)
        .samples(Math.min(MAX_SAMPLES, Math.max(MIN_SAMPLES, 8L * ranks)))
        .toArray();
  }

  public int rank(long counter, int stream) {
    return samples[draws.below(samples.length, counter, stream)] - 1;
  }
}
