/** The hash join. Start with {@link io.bennu.exec.join.JoinNode}. */
package io.bennu.exec.join;
