/**
 * Turns a parsed query into a typed plan that has not been improved yet. Start with
 * {@link io.bennu.planner.bind.Binder}.
 *
 * <p>The query is first rewritten so that Calcite sees its structure alone: flat tables, and opaque
 * values, operators, aggregates, windows and subqueries ({@code QueryRewriter}). Calcite resolves
 * names, checks grouping and builds relational operators. As those are translated
 * ({@code RelTranslator}), types are worked out and subqueries become joins. For a single SELECT
 * whose names leave no doubt, {@code DirectQuery} takes the same steps without Calcite.
 */
package io.bennu.planner.bind;
