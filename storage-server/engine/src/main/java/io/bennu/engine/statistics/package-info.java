/**
 * Estimates what tables hold, for the planner, from samples of bounded size. Nothing here is
 * stored, and no answer depends on it. Start with {@link io.bennu.engine.statistics.Statistics}.
 */
package io.bennu.engine.statistics;
