/**
 * Columns of values in memory, and as bytes. Start with {@link io.bennu.api.vector.Batch}.
 *
 * <p>Vectors expose their arrays so that kernels can loop over them. Only the maker of an array may
 * write to it.
 */
package io.bennu.api.vector;
