/**
 * Runs plans on batches of columns, beside the data or in the driver. Start with
 * {@link io.bennu.exec.CompiledPlan}. Nothing here knows the planner, the disk or the network.
 */
package io.bennu.exec;
