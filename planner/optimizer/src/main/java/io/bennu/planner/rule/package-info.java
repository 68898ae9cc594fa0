/**
 * Improves a typed plan without changing its answer. Start with
 * {@link io.bennu.planner.rule.Optimizer}, which lists the passes in order.
 */
package io.bennu.planner.rule;
