/**
 * What a query does, as a value: a tree of {@link io.bennu.api.plan.Plan} nodes over a closed set
 * of typed expressions. The planner makes it, and it runs beside the data.
 */
package io.bennu.api.plan;
