/**
 * Brings a table's existing rows under a new index or constraint while writes go on. Start with
 * {@link io.bennu.engine.index.ExistingRows}.
 */
package io.bennu.engine.index;
