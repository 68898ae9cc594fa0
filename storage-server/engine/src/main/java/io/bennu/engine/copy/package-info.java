/**
 * The two ends of a copy between databases, {@link io.bennu.engine.copy.Export} and
 * {@link io.bennu.engine.copy.Import}. Definitions and versions keep their commit numbers, from
 * which retention and expiry read their age.
 */
package io.bennu.engine.copy;
