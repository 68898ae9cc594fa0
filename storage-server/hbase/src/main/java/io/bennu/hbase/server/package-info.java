/** What runs in a region server. Start with {@link io.bennu.hbase.server.RegionHooks}. */
package io.bennu.hbase.server;
