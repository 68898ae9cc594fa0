/**
 * Plans the statements that write or lock rows. Each becomes a query and a list of
 * {@link io.bennu.api.Change.Action}s on its rows. Start with
 * {@link io.bennu.planner.write.ChangePlanner}.
 */
package io.bennu.planner.write;
