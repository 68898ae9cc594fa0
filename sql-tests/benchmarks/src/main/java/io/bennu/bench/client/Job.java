package io.bennu.bench.client;

import java.io.Serializable;
import java.time.Duration;
import java.util.Set;

/**
 * What every contestant is asked to do.
 *
 * @param scale of TPC-H
 * @param box how long one operation is repeated for; loads and the warm-up get multiples of it
 * @param forced whether a commit must reach the disk, and not only the operating system
 */
public record Job(
    int rows, double scale, long seed, Duration box, boolean forced, Set<Operation> operations)
    implements Serializable {}
