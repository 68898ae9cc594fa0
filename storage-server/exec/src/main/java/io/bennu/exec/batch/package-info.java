/**
 * Selecting, gathering and copying the rows of batches. Start with
 * {@link io.bennu.exec.batch.Batches}.
 */
package io.bennu.exec.batch;
