/**
 * Hash tables that number distinct keys from 0, for grouping, DISTINCT and joins. Start with
 * {@link io.bennu.exec.hash.KeyTable}.
 */
package io.bennu.exec.hash;
