/**
 * The tables and the 22 queries of TPC-H, for any JDBC database. Start with
 * {@link io.bennu.bench.tpch.TpchTables}.
 */
package io.bennu.bench.tpch;
