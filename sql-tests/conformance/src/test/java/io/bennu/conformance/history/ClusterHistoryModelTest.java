package io.bennu.conformance.history;

/** The model, on a simulated cluster. */
class ClusterHistoryModelTest extends HistoryModelTest {
  @Override
  protected Subject subject(long seed) {
    return new Simulation(seed);
  }

  @Override
  protected int usualSeeds() {
    return 4;
  }
}
