package io.bennu.bench.client;

import java.io.Serializable;
import java.util.List;

/**
 * How one contestant did at one operation.
 *
 * @param nanos the time for one call, or for one row of a load
 * @param answers for each client, what it had read at fixed points of the sequence of calls; a
 *     faster contestant has a longer list, with the same start
 */
public record Measurement(double nanos, List<List<Answer>> answers) implements Serializable {}
