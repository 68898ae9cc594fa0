/**
 * Reads the HBase tables that views map and Bennu did not create. Start with
 * {@link io.bennu.cluster.foreign.ForeignViews}.
 */
package io.bennu.cluster.foreign;
