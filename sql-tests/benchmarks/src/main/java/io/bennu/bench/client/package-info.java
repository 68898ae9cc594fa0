/**
 * What runs in each contestant's own JVM: the data, the operations and their timing. Start with
 * {@link io.bennu.bench.client.Schedule}.
 *
 * <p>Rows and parameters are pure functions of a seed and a counter, so every contestant gets the
 * same ones however many calls it manages. This package needs nothing but the JDK and a driver.
 */
package io.bennu.bench.client;
