/**
 * The one place that orders and decides commits, and keeps the catalog. Start with
 * {@link io.bennu.cluster.oracle.Oracle}, which {@link io.bennu.cluster.oracle.OracleClient} gives
 * a front.
 *
 * <p>In the server, {@code Arbiter} answers each request under one lock, and tells nothing before
 * {@code SystemLog} has stored it and {@code Tenure} has proved that no other oracle runs.
 */
package io.bennu.cluster.oracle;
