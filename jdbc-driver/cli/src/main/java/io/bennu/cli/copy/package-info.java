/**
 * bennu copy. {@link io.bennu.cli.copy.StoreCopy} relays between two stores, and
 * {@link io.bennu.cli.copy.PhoenixCopy} rebuilds what Phoenix holds through JDBC.
 */
package io.bennu.cli.copy;
