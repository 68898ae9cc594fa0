/**
 * Turns a condition on the primary key, and its parameters, into the keys to read. Start with
 * {@link io.bennu.exec.keys.KeySelector}; {@code KeyTree} is the set of keys that it works on.
 */
package io.bennu.exec.keys;
