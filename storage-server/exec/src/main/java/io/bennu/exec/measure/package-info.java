/**
 * Counts what each operator of a plan does, for EXPLAIN ANALYZE. Start with
 * {@link io.bennu.exec.measure.Meters}. A plan is compiled anew to be measured, so other runs pay
 * nothing.
 */
package io.bennu.exec.measure;
