/**
 * The {@code java.sql} interfaces, implemented directly. Start with
 * {@link io.bennu.jdbc.BennuDriver}.
 *
 * <p>These classes convert between JDBC's values and errors and Bennu's own, and leave running SQL
 * to {@link io.bennu.jdbc.session}. What Bennu does not do is refused in the {@code Base} classes.
 */
package io.bennu.jdbc;
