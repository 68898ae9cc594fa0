/**
 * What a server needs before it listens on a network: a user, and a key with its certificate. Start
 * with {@link io.bennu.cli.secure.SecureCommand}.
 *
 * <p>Bouncy Castle only reads and writes the formats. The JDK does the cryptography, and no
 * provider is registered.
 */
package io.bennu.cli.secure;
