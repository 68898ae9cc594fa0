/**
 * Turns SQL into plans. Start with {@link io.bennu.planner.Planner}.
 *
 * <p>A query is parsed, bound by Calcite's validator and converter ({@code bind}), given Bennu's
 * types as it becomes a plan ({@code expr} and {@code function}), rid of its subqueries
 * ({@code unnest}), and improved ({@code rule}).
 */
package io.bennu.planner;
