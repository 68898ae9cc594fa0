package io.bennu.api.admin;

/**
 * What one operator of a plan did, for EXPLAIN ANALYZE.
 *
 * @param runs how often it was started; 0 if never, or not as an operator of its own
 * @param nanos with its inputs, and summed over threads
 * @param readBytes of the values that were loaded, as they are in a batch
 * @param skippedRows those of the blocks that a scan passed over for their bounds
 * @param skippedBytes what their values would have taken
 */
public record Measures(
    long runs,
    long rows,
    long nanos,
    long readRows,
    long readBytes,
    long skippedRows,
    long skippedBytes,
    long spilledBytes) {
  public static final Measures NONE = new Measures(0, 0, 0, 0, 0, 0, 0, 0);
}
