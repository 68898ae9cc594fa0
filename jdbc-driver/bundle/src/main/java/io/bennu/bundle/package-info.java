/**
 * The all-in-one jar. Start with {@link io.bennu.bundle.PrivateClasses}.
 *
 * <p>An application sees that class, its helper and two stand-ins,
 * {@code io.bennu.jdbc.BennuDriver} and {@code io.bennu.cli.Main}, which pass every call to the
 * real classes of the same names. So the same names work with this jar and with the Maven
 * artifacts.
 */
package io.bennu.bundle;
