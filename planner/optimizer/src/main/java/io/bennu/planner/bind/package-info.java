/**
 * Turns a parsed query into a typed plan that has not been improved yet. Start with {@link
 * io.bennu.planner.bind.Binder}.
 *
 * <p>The query is first rewritten so that Calcite sees its structure alone: flat tables, and opaque
 * values and operators. Calcite resolves names, checks grouping, builds relational operators and
 * turns subqueries into joins. Types are worked out as those operators are translated.
 */
package io.bennu.planner.bind;
