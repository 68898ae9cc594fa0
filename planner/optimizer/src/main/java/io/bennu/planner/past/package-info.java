/**
 * Binds reads of the past: FOR SYSTEM_TIME, and the timestamps that a scan can give with each row.
 * Start with {@link io.bennu.planner.past.PastTables}.
 */
package io.bennu.planner.past;
