/** How any process reaches regions. Start with {@link io.bennu.hbase.link.HBaseRegions}. */
package io.bennu.hbase.link;
