package io.bennu.engine.heat;

/** Each has samples and hot spots of its own, so that a load cannot drown a hot row. */
enum Operation {
  WRITE,
  /** A row that is written together with many others. */
  BATCHED_WRITE,
  READ;

  private static final int BATCH_ROWS = 100;

  static Operation writing(int rows) {
    return rows < BATCH_ROWS ? WRITE : BATCHED_WRITE;
  }

  boolean writes() {
    return this != READ;
  }
}
