/**
 * Turns calls into expressions: of built-in functions, of Java functions and of sequences. Start
 * with {@link io.bennu.planner.function.Functions}.
 */
package io.bennu.planner.function;
