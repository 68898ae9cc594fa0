/**
 * Builds typed expressions under Phoenix's rules. Start with
 * {@link io.bennu.planner.expr.Operators}.
 *
 * <p>Types go from the operands up. A question mark or NULL starts
 * {@link io.bennu.planner.expr.Types#OPEN open}, and takes a type from the operator that uses it.
 */
package io.bennu.planner.expr;
