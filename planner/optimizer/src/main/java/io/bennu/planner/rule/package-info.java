/**
 * Improves a typed plan without changing its answer. Start with
 * {@link io.bennu.planner.rule.Optimizer}, which lists the passes in order.
 *
 * <p>The first passes need no statistics: they move filters, limits and projections.
 * {@code PlanChooser} then decides by cost, with {@code AccessPaths} for each table,
 * {@code JoinPlanner} for each tree of joins, and {@code Estimates} for both.
 */
package io.bennu.planner.rule;
