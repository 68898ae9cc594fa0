/**
 * Works out the writes that take a table back to an earlier state, and guards the rows of one that
 * comes back after a drop. Start with {@link io.bennu.engine.flashback.Rewind}.
 */
package io.bennu.engine.flashback;
