/**
 * Describes the catalog to users: SHOW, the system tables, and the rows of JDBC's metadata. Start
 * with {@link io.bennu.planner.describe.Listing}, which all of them read. Nothing here is stored,
 * and hidden columns never show.
 */
package io.bennu.planner.describe;
