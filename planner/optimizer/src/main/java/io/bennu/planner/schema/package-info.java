/**
 * The SQL side of the catalog. {@link io.bennu.planner.schema.Relations} finds what a name stands
 * for, and {@link io.bennu.planner.schema.Definitions} turns DDL into the records that a store
 * takes. The store enforces the rules; this package binds the expressions and queries in them.
 */
package io.bennu.planner.schema;
