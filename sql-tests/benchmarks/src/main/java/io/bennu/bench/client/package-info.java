/**
 * What runs and times operations in each contestant's own JVM. Start with
 * {@link io.bennu.bench.client.Timing}. The operations themselves are in {@code workload}.
 */
package io.bennu.bench.client;
