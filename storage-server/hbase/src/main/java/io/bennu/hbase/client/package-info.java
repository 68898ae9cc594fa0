/** Opens {@code jdbc:bennu:hbase:} URLs. Start with {@link io.bennu.hbase.client.HBaseProvider}. */
package io.bennu.hbase.client;
