/** Plans as text for people. Start with {@link io.bennu.exec.explain.PlanWriter}. */
package io.bennu.exec.explain;
