/**
 * The operators that stream their rows, and the compiler from plans to operators. Start with
 * {@link io.bennu.exec.operator.NodeCompiler}.
 */
package io.bennu.exec.operator;
