/**
 * Applies the rules for constraints and indexes to tablets, under the commit lock. Start with
 * {@link io.bennu.engine.constraint.Upkeep}.
 */
package io.bennu.engine.constraint;
