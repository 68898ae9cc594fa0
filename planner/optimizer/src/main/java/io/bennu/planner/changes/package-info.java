/**
 * Binds the change feed: CHANGES, CHANGE_POSITION, and Phoenix's CDC objects. Start with
 * {@link io.bennu.planner.changes.ChangeRows}, which they all select from.
 */
package io.bennu.planner.changes;
