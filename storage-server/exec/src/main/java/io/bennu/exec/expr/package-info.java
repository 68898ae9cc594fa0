/**
 * Evaluates expressions. {@link io.bennu.exec.expr.RowExpr} defines every operator on boxed values.
 * {@link io.bennu.exec.expr.Kernel} and {@link io.bennu.exec.expr.Condition} work on whole batches
 * in stored form, must give the same answers, and fall back on it where they have no loop. Start
 * with {@link io.bennu.exec.expr.Kernels}, which chooses among them.
 */
package io.bennu.exec.expr;
